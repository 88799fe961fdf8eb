#include "engine/scan/row_codec.h"

#include "base/error.h"

// Each value starts with a byte that says what follows: a word as it is, bytes after their header,
// or the parts of a composite.

namespace trawl::engine {
namespace {

enum Form : char { kWord, kBytes, kParts };

template <class T>
void put(T number, ByteBuffer& out) {
  out.append({reinterpret_cast<const char*>(&number), sizeof number});
}

std::string_view take(std::string_view& bytes, size_t count) {
  expect(count <= bytes.size(), "whole values");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class T>
T take(std::string_view& bytes) {
  T number;
  std::memcpy(&number, take(bytes, sizeof number).begin(), sizeof number);
  return number;
}

bool is_list(TypeRef type) { return type->is_collection() || type->is(TypeKind::kMatchBlocks); }
TypeRef element_of(TypeRef list) {
  return list->is_collection() ? list->element : scalar_type(TypeKind::kString);
}

}  // namespace

bool can_encode(TypeRef type) {
  return !mentions(type, TypeKind::kRegex) && !mentions(type, TypeKind::kPattern) &&
         !mentions(type, TypeKind::kPatternBlocks);
}

void encode_value(TypeRef type, Word word, ByteBuffer& out) {
  // An inline string is an address in this process.
  const bool is_text = type->is(TypeKind::kString) || type->is(TypeKind::kJson);
  if (word == kNull || (is_inline(word) && !is_text)) {
    out.push_back(kWord);
    put(word, out);
  } else if (is_list(type)) {
    out.push_back(kParts);
    put(boxed_items(word).size(), out);
    for (const Word item : boxed_items(word)) encode_value(element_of(type), item, out);
  } else if (type->is(TypeKind::kRecord)) {
    out.push_back(kParts);
    put(origin_of(word), out);
    for (size_t i = 0; i < type->fields.size(); ++i)
      encode_value(type->fields[i].type, boxed_fields(word)[i], out);
  } else if (type->is(TypeKind::kOneOf)) {
    out.push_back(kParts);
    put(alternative_of(word), out);
    encode_value(type->fields[alternative_of(word)].type, carried_by(word), out);
  } else {
    out.push_back(kBytes);
    put(header_of(word), out);
    out.append(bytes_of(word));
  }
}

Word decode_value(TypeRef type, std::string_view& bytes, Arena& arena) {
  const auto form = take<Form>(bytes);
  if (form == kWord) return take<Word>(bytes);
  if (form == kBytes) {
    const auto header = take<uint32_t>(bytes);
    return make_bytes(arena, take(bytes, header & ~kPlainText), (header & kPlainText) != 0);
  }
  const auto first = take<Word>(bytes);
  if (type->is(TypeKind::kOneOf))
    return make_alternative(arena, first, decode_value(type->fields[first].type, bytes, arena));
  const NewWords made = is_list(type) ? allocate_list(arena, first)
                                      : allocate_record(arena, type->fields.size(), first);
  for (size_t i = 0; i < made.parts.size(); ++i) {
    made.parts[i] =
        decode_value(is_list(type) ? element_of(type) : type->fields[i].type, bytes, arena);
  }
  return made.word;
}

}  // namespace trawl::engine
