#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "value/type.h"
#include "value/word.h"

namespace trawl {

/// JSON that is malformed, or does not fit the type asked for.
struct JsonMismatch {
  std::string path;  ///< Such as `interfaces[2].mtu`; empty for the whole text.
  std::string reason;
};

/// Whether `text` is one JSON value.
bool is_json(std::string_view text);

/// Reads JSON, in the forms that results use, as values of a given type. For one thread.
///
/// Records are made with their hidden fields, which JSON cannot set, after the others.
class JsonReader {
 public:
  enum class Rules {
    kSnapshot,  ///< What is missing follows the data model. Unknown fields are reported.
    kArgument,  ///< Of `@query`: a missing or unknown field is a mismatch; `null` fits anywhere.
    kExtract,   ///< Of `extractJson`: what is missing is null, and unknown fields are ignored.
  };

  /// Told of each field that kSnapshot skips: the record's type, and the field's name.
  using UnknownField = std::function<void(TypeRef, std::string_view)>;

  explicit JsonReader(Rules rules, UnknownField unknown_field = {});
  ~JsonReader();

  /// Throws JsonMismatch. `type` must last as long as the reader, which remembers it.
  Word read(std::string_view json, TypeRef type, Arena& arena);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace trawl
