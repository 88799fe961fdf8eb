#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "builtins/builtin.h"
#include "value/catalog.h"

namespace trawl::builtins {

/// A type in a signature.
struct TypePattern {
  /// A scalar (`Set<IpAddress>` is one) or data model type; a variable, which is one capital
  /// letter; `List`, `Bag`, `Coll`, `Regex`, `Pattern` or `PatternBlocks`, with one part; or `{}`,
  /// with a part for each field.
  std::string_view name;
  std::vector<TypePattern> parts;
  std::string_view field;  ///< Its name, if this is a field of a record.
  /// Written with `?`. On a parameter: null is no error. In a result: it may be null.
  bool nullable = false;
};

struct Parameter {
  std::string_view name;
  TypePattern type;
  /// Written `key: T -> K`: the caller names a function, and the kernel gets a `List<K>` of its
  /// results for the elements of the first argument. `type` is K.
  bool key_function = false;
};

/// Builtin::signature, parsed.
///
/// Operators are named by their symbols: `+(a: Integer, b: Integer) -> Integer`, `-(a: Float) ->
/// Float`, `!`, `in`, and `[]` for indexing. All uses of a variable stand for the common type of
/// the arguments there. A `Coll` result is a List if every `Coll` argument is, and otherwise a Bag.
/// A variable that only the result has is the call's type argument.
struct Signature {
  std::vector<Parameter> parameters;
  TypePattern result;
};

/// Parsed on first use. Safe on any thread.
const Signature& signature_of(const Builtin& builtin);

}  // namespace trawl::builtins
