#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/place.h"

namespace trawl::syntax {

/// Beside each kind: its children, and what its `text` and `flag` hold.
enum class NodeKind : uint8_t {
  kInteger,        ///< text: the digits.
  kFloat,          ///< text: as written.
  kString,         ///< text: the value. Text blocks too.
  kCsv,            ///< text: the body.
  kJson,           ///< text: the body.
  kRegex,          ///< text: the body.
  kPattern,        ///< text: the body.
  kBlockPattern,   ///< text: the body.
  kBool,           ///< flag: the value.
  kNull,           ///< type.
  kName,           ///< text.
  kCall,           ///< The arguments; text: the function; flag: a type argument comes first.
  kParentheses,    ///< value.
  kList,           ///< The elements.
  kRecord,         ///< Each kEntry.
  kPath,           ///< start, then each step.
  kUnary,          ///< operand; text: the operator.
  kBinary,         ///< left, right; text: the operator; flag: it is `not in`, and the text is `in`.
  kIf,             ///< condition, then, else.
  kWhen,           ///< subject, then each kArm.
  kComprehension,  ///< The qualifiers, one kSelect, then perhaps a kLimit.

  // The steps of a path.
  kField,      ///< text: the name; flag: it follows `?.`.
  kIndex,      ///< index.
  kArguments,  ///< The arguments, as in `Type.alternative(x)`.

  // Parts of the expressions above.
  kEntry,    ///< value, or a type in a kRecordType; text: the field; flag: written without a name.
  kArm,      ///< result, kName of the type or null, kName of the binding or null; text: the
             ///< alternative; flag: it is `otherwise`.
  kForeach,  ///< collection; text: the variable.
  kWhere,    ///< condition.
  kLet,      ///< value; text: the variable.
  kGroup,    ///< value, kName of the values, key, kName of the key.
  kSelect,   ///< value, then each kSortKey; flag: `distinct`.
  kSortKey,  ///< key; flag: descending.
  kLimit,    ///< count.

  kTypeName,    ///< The type argument, if it has one; text.
  kRecordType,  ///< Each kEntry.
};

/// An expression, a type, or a part of one. It lives in the parser's arena, and may point into the
/// text of its file.
struct Node {
  NodeKind kind;
  bool flag = false;
  uint16_t height = 1;  ///< Each step of a path and each qualifier counts as a level.
  uint32_t token = 0;   ///< The one that `text` comes from.
  Place place;
  std::string_view text;
  std::span<const Node* const> children;

  bool is(NodeKind wanted) const { return kind == wanted; }
  const Node& operator[](size_t child) const { return *children[child]; }
  Place text_place() const { return {place.file, token, token}; }
};

/// An identifier or a quoted name, and where it is written.
struct Name {
  std::string_view text;
  Place place;
};

struct Annotation {
  enum class Kind { kQuery, kPrimaryKey };

  Kind kind;
  Place place;
  std::vector<Name> columns;
};

struct Parameter {
  Name name;
  const Node* type = nullptr;  ///< Null if it has none.
};

struct Declaration {
  std::vector<Annotation> annotations;
  bool exported = false;
  Name name;
  std::vector<Parameter> parameters;
  const Node* type = nullptr;  ///< Of the result; null if it has none.
  const Node* body = nullptr;
};

/// A whole file. After a syntax error it holds the parts that could be read.
struct Tree {
  std::vector<Name> imports;
  std::vector<Declaration> declarations;
  std::vector<Annotation> main_annotations;
  const Node* main = nullptr;
};

}  // namespace trawl::syntax
