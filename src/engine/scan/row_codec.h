#pragma once

#include <string_view>

#include "base/byte_buffer.h"
#include "value/view.h"

// Values as bytes, for another process of the same build that has the same dataset. A stored record
// or list goes as its row, and so costs 9 bytes.

namespace trawl::engine {

/// Whether it has no regex or pattern in it.
bool can_encode(TypeRef type);

void encode_value(TypeRef type, Word word, ByteBuffer& out);

/// Takes one value off `bytes`, which must be what `encode_value` gave.
Word decode_value(TypeRef type, std::string_view& bytes, Arena& arena);

}  // namespace trawl::engine
