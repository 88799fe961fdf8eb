#include "output/cell_text.h"

#include "value/text_form.h"

namespace trawl::output {

void append_cell_text(const View& view, TypeRef type, Word word, ByteBuffer& out) {
  if (!type->is(TypeKind::kOneOf) || word == kNull) return append_text(view, type, word, out);
  const Field& alternative = type->fields[alternative_of(word)];
  out.append(alternative.name);
  if (is_inline(word)) return;
  out.push_back('(');
  append_cell_text(view, alternative.type, carried_by(word), out);
  out.push_back(')');
}

}  // namespace trawl::output
