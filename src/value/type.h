#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

enum class TypeKind : uint8_t {
  kError,    ///< Of a mistake already reported. Fits anywhere, and never reaches a plan that runs.
  kNothing,  ///< Of the elements of `[]`. It has no values.
  kBool,
  kInteger,
  kFloat,
  kString,
  kIpAddress,
  kIpSubnet,
  kMacAddress,
  kDate,
  kTimestamp,
  kDuration,
  kJson,
  kMatchBlocks,
  kSet,  ///< Always `Set<IpAddress>`.
  kList,
  kBag,
  kRegex,
  kPattern,
  kPatternBlocks,
  kRecord,
  kOneOf,  ///< Enums too.
};

struct Type;

/// Lives as long as its TypePool. Compare with the functions below, not by address.
using TypeRef = const Type*;

/// A field of a record, or an alternative of a OneOf.
struct Field {
  std::string name;
  TypeRef type = nullptr;  ///< Null for an alternative that carries nothing.
  /// Whether the data model, or the builtin that makes the record, may put null here. It is no
  /// part of the type: a query can build the same record with null anywhere.
  bool nullable = false;
  bool key = false;      ///< Identifies an element within its list in the data model.
  std::string_view doc;  ///< From the data model.
};

struct Type {
  TypeKind kind = TypeKind::kError;
  std::string name;           ///< Of a record or OneOf in the data model.
  TypeRef element = nullptr;  ///< Of a collection; for a matcher, the type of its captures.
  /// Whether a pattern that captures this list may put null in it. Like Field::nullable, it is no
  /// part of the type.
  bool nullable_elements = false;
  /// A record's fields as written, which is how they are laid out and printed. A OneOf's
  /// alternatives in alphabetical order, so that indexes compare as values do.
  std::vector<Field> fields;
  std::vector<uint32_t> by_name;  ///< Indexes of `fields`, in the order that compares records.
  /// Stored after `fields`, for Trawl's own use: queries, comparisons and output never see them.
  std::vector<Field> hidden;
  /// How many types it takes to write this one out; it stops growing at UINT32_MAX.
  uint32_t weight = 1;

  bool is(TypeKind wanted) const { return kind == wanted; }
  bool is_collection() const { return is(TypeKind::kList) || is(TypeKind::kBag); }
  bool is_enum() const;

  /// Whether inline and null words of this type compare as integers. See Word.
  bool orders_as_words() const { return kind < TypeKind::kMatchBlocks || is(TypeKind::kOneOf); }

  std::optional<size_t> find(std::string_view field) const;

  /// Sets `by_name` from `fields`.
  void sort_fields();
};

/// Any kind up to kSet.
TypeRef scalar_type(TypeKind kind);

/// The scalar that a query or the schema calls `name`, such as "Integer"; otherwise null.
TypeRef scalar_type_named(std::string_view name);

/// Owns composite types.
class TypePool {
 public:
  /// A collection or a matcher.
  TypeRef generic(TypeKind kind, TypeRef element);
  TypeRef list(TypeRef element) { return generic(TypeKind::kList, element); }
  TypeRef bag(TypeRef element) { return generic(TypeKind::kBag, element); }

  /// The names must differ.
  TypeRef record(std::vector<Field> fields);

  /// For the caller to fill in, so that it can refer to itself.
  Type& blank() { return types_.emplace_front(); }

 private:
  std::forward_list<Type> types_;
};

/// The same in every way, the order of fields included.
bool identical(TypeRef a, TypeRef b);

/// Whether a word of type `from` is, unchanged, the same value as a word of type `to`.
bool same_layout(TypeRef from, TypeRef to);

/// Whether `kind` occurs anywhere in `type`.
bool mentions(TypeRef type, TypeKind kind);

/// As a query would write it.
std::string to_string(TypeRef type);

/// Bare if it is an identifier, otherwise quoted.
std::string field_name_text(std::string_view name);

}  // namespace trawl
