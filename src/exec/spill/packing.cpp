#include "exec/spill/packing.h"

#include "value/retain.h"

namespace trawl::exec {
namespace {

/// Stands for a value whose parts follow. Nothing is at address 1.
constexpr Word kFollows = kNull + 1;

constexpr size_t kMostItems = 512;
constexpr size_t kMostBytes = 4096;

void put(Word word, ByteBuffer& out) {
  out.append({reinterpret_cast<const char*>(&word), sizeof word});
}

Word take(const char*& at) {
  Word word = 0;
  std::memcpy(&word, std::exchange(at, at + sizeof word), sizeof word);
  return word;
}

TypeRef item_type(TypeRef list) {
  return list->is(TypeKind::kMatchBlocks) ? scalar_type(TypeKind::kString) : list->element;
}

bool travels(TypeRef type, Word boxed, const Arena& lasting) {
  switch (type->kind) {
    case TypeKind::kList:
    case TypeKind::kBag:
    case TypeKind::kMatchBlocks:
      // One that lasts already may be shared by every row.
      return depth_of(boxed) > lasting.depth() && boxed_items(boxed).size() <= kMostItems;
    case TypeKind::kRecord:
    case TypeKind::kOneOf: return true;
    case TypeKind::kRegex:
    case TypeKind::kPattern:
    case TypeKind::kPatternBlocks: return false;
    default: return bytes_of(boxed).size() <= kMostBytes;
  }
}

Word stand_in(TypeRef type, Word word, Arena& lasting) {
  if (!is_boxed(word)) return word;
  return travels(type, word, lasting) ? kFollows : retain(type, word, lasting);
}

void pack_parts(TypeRef type, Word boxed, Arena& lasting, ByteBuffer& out) {
  if (type->is_collection() || type->is(TypeKind::kMatchBlocks)) {
    put(std::ssize(boxed_items(boxed)), out);
    for (const Word item : boxed_items(boxed)) pack(item_type(type), item, lasting, out);
  } else if (type->is(TypeKind::kRecord)) {
    put(origin_of(boxed), out);
    const Word* field = boxed_fields(boxed);
    for (const Field& declared : type->fields) pack(declared.type, *field++, lasting, out);
  } else if (type->is(TypeKind::kOneOf)) {
    put(static_cast<Word>(alternative_of(boxed)), out);
    pack(type->fields[alternative_of(boxed)].type, carried_by(boxed), lasting, out);
  } else {
    out.append({unbox<char>(boxed), sizeof(uint32_t) + bytes_of(boxed).size()});
  }
}

Word unpack_parts(TypeRef type, const char*& at, Arena& arena) {
  if (type->is_collection() || type->is(TypeKind::kMatchBlocks)) {
    const NewWords list = allocate_list(arena, take(at));
    for (Word& item : list.parts) item = unpack(item_type(type), at, arena);
    return list.word;
  }
  if (type->is(TypeKind::kRecord)) {
    const NewWords record = allocate_record(arena, type->fields.size(), take(at));
    const Field* declared = type->fields.data();
    for (Word& field : record.parts) field = unpack(declared++->type, at, arena);
    return record.word;
  }
  if (type->is(TypeKind::kOneOf)) {
    const auto index = static_cast<size_t>(take(at));
    return make_alternative(arena, index, unpack(type->fields[index].type, at, arena));
  }
  const Word bytes = box(at, arena.depth());
  at += sizeof(uint32_t) + bytes_of(bytes).size();
  return bytes;
}

}  // namespace

void pack(TypeRef type, Word word, Arena& lasting, ByteBuffer& out) {
  const Word head = stand_in(type, word, lasting);
  put(head, out);
  if (head == kFollows) pack_parts(type, word, lasting, out);
}

Word unpack(TypeRef type, const char*& at, Arena& arena) {
  const Word head = take(at);
  return head == kFollows ? unpack_parts(type, at, arena) : head;
}

/// `cell(row, column)` gives each word.
template <class Cell>
void Page::add_rows(size_t count, Cell cell) {
  const size_t width = types_.size();
  char* at = cells_.reserve(count * width * sizeof(Word));
  for (size_t row = 0; row < count; ++row) {
    for (size_t column = 0; column < width; ++column, at += sizeof(Word)) {
      const Word word = cell(row, column);
      const Word head = is_boxed(word) ? stand_in(types_[column], word, lasting_) : word;
      std::memcpy(at, &head, sizeof head);
      if (head == kFollows) pack_parts(types_[column], word, lasting_, parts_);
    }
  }
  cells_.commit(at);
  rows_ += count;
}

void Page::add(const Word* row) {
  add_rows(1, [&](size_t, size_t column) { return row[column]; });
}

void Page::add(std::span<const Vector> columns, Selection rows) {
  add_rows(rows.size(), [&](size_t i, size_t column) { return columns[column][rows[i]]; });
}

std::span<char> Page::seal() {
  cells_.append(parts_.view());
  return {cells_.reserve(Arena::kPadding) - cells_.size(), cells_.size()};
}

void Page::clear() {
  rows_ = 0;
  cells_.clear();
  parts_.clear();
}

std::span<const Word> unpack_page(std::span<const TypeRef> types, size_t rows, std::span<char> page,
                                  Arena& arena) {
  const std::span<Word> cells(reinterpret_cast<Word*>(page.data()), rows * types.size());
  const char* at = page.data() + cells.size_bytes();
  for (Word* cell = cells.data(); at != page.data() + page.size();) {
    for (const TypeRef type : types) {
      if (*cell == kFollows) *cell = unpack_parts(type, at, arena);
      ++cell;
    }
  }
  return cells;
}

}  // namespace trawl::exec
