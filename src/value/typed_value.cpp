#include "value/typed_value.h"

#include "value/json_reader.h"
#include "value/text_form.h"

namespace trawl {

Word read_as_typed(std::string_view text, TypeRef type, Arena& arena) {
  JsonReader reader(JsonReader::Rules::kArgument);
  try {
    return reader.read(text, type, arena);
  } catch (const JsonMismatch&) {
    const bool is_text = type->kind >= TypeKind::kString && type->kind <= TypeKind::kDuration;
    if (!is_text && !type->is(TypeKind::kOneOf)) throw;
  }
  return reader.read(json_string(text), type, arena);
}

}  // namespace trawl
