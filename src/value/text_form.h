#pragma once

#include <string>

#include "base/byte_buffer.h"
#include "value/view.h"

namespace trawl {

// Each accepts null, and throws a Fault for a Set that is too large to print.

/// What `toString` gives; `null` for null.
void append_text(const View& view, TypeRef type, Word word, ByteBuffer& out);
std::string to_text(const View& view, TypeRef type, Word word);

/// The form that a value has in JSON results.
void append_json(const View& view, TypeRef type, Word word, ByteBuffer& out);

/// `text` as a JSON string, quotes included.
void append_json_string(std::string_view text, ByteBuffer& out);
std::string json_string(std::string_view text);

}  // namespace trawl
