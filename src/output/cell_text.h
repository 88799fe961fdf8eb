#pragma once

#include "base/byte_buffer.h"
#include "value/view.h"

namespace trawl::output {

inline bool is_number(TypeRef type) {
  return type->is(TypeKind::kInteger) || type->is(TypeKind::kFloat);
}

/// A value as people read it in a cell: its `toString`, but an enum goes without its type.
void append_cell_text(const View& view, TypeRef type, Word word, ByteBuffer& out);

}  // namespace trawl::output
