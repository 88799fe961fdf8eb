#include "value/retain.h"

namespace trawl {
namespace {

Word copy_list(TypeRef element, Word list, Arena& arena) {
  const std::span<const Word> items = boxed_items(list);
  const NewWords copy = allocate_list(arena, items.size());
  for (size_t i = 0; i < items.size(); ++i) copy.parts[i] = retain(element, items[i], arena);
  return copy.word;
}

Word copy_record(TypeRef type, Word record, Arena& arena) {
  const NewWords copy = allocate_record(arena, type->fields.size(), origin_of(record));
  for (size_t i = 0; i < copy.parts.size(); ++i) {
    copy.parts[i] = retain(type->fields[i].type, boxed_fields(record)[i], arena);
  }
  return copy.word;
}

}  // namespace

Word copy_value(TypeRef type, Word boxed, Arena& arena) {
  switch (type->kind) {
    case TypeKind::kList:
    case TypeKind::kBag: return copy_list(type->element, boxed, arena);
    case TypeKind::kMatchBlocks: return copy_list(scalar_type(TypeKind::kString), boxed, arena);
    case TypeKind::kRecord: return copy_record(type, boxed, arena);
    case TypeKind::kOneOf: {
      const size_t index = alternative_of(boxed);
      return make_alternative(arena, index,
                              retain(type->fields[index].type, carried_by(boxed), arena));
    }
    case TypeKind::kRegex:
    case TypeKind::kPattern:
    case TypeKind::kPatternBlocks:
      return make_matcher(arena, unbox<Matcher>(boxed)->shared_from_this());
    default: return make_bytes(arena, bytes_of(boxed), known_plain(boxed));
  }
}

Word convert(const View& view, TypeRef from, TypeRef to, Word word, Arena& arena) {
  if (word == kNull || same_layout(from, to)) return word;
  if (to->is_collection()) {
    const std::span<const Word> items = elements_of(view, word, arena);
    const NewWords list = allocate_list(arena, items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      list.parts[i] = convert(view, from->element, to->element, items[i], arena);
    }
    return list.word;
  }
  const NewWords record = allocate_record(arena, to->fields.size(), origin_of(word));
  for (size_t i = 0; i < record.parts.size(); ++i) {
    const size_t source = *from->find(to->fields[i].name);
    record.parts[i] = convert(view, from->fields[source].type, to->fields[i].type,
                              field_of(view, word, source, arena), arena);
  }
  return record.word;
}

}  // namespace trawl
