#include "value/view.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace trawl {
namespace {

class NoSnapshot final : public View {
 public:
  Word network() const override { absent(); }
  ColumnInfo info(ColumnId) const override { absent(); }
  ColumnId field_column(ColumnId, size_t) const override { absent(); }
  ColumnId element_column(ColumnId) const override { absent(); }
  Word parent(Word) const override { absent(); }
  void read_run(ColumnId, uint32_t, std::span<Word>, Arena&) const override { absent(); }
  void read_at(ColumnId, std::span<const Word>, Word*, Arena&) const override { absent(); }
  void bounds_run(ColumnId, uint32_t, std::span<Word>) const override { absent(); }
  void bounds_at(ColumnId, std::span<const Word>, Word*, Word*) const override { absent(); }
  std::optional<Word> find_text(std::string_view) const override { return std::nullopt; }
  TextRange texts_starting(std::string_view) const override { return {}; }

 private:
  [[noreturn]] static void absent() {
    throw Error(Error::Kind::kUsage, "the query reads `network`, but has no snapshot");
  }
};

std::array<Word, 2> bounds_of(const View& view, Word list) {
  std::array<Word, 2> bounds{};
  view.bounds_run(column_of(list), row_of(list), bounds);
  return bounds;
}

Word read_one(const View& view, ColumnId column, uint32_t row, Arena& arena) {
  Word word = kNull;
  view.read_run(column, row, {&word, 1}, arena);
  return word;
}

}  // namespace

const View& no_snapshot() {
  static const NoSnapshot kView;
  return kView;
}

Word field_of(const View& view, Word record, size_t field, Arena& arena) {
  if (!is_inline(record)) return boxed_fields(record)[field];
  return read_one(view, view.field_column(column_of(record), field), row_of(record), arena);
}

size_t length_of(const View& view, Word list) {
  if (!is_inline(list)) return boxed_items(list).size();
  const auto [begin, end] = bounds_of(view, list);
  return end - begin;
}

Word element_at(const View& view, Word list, size_t index, Arena& arena) {
  if (!is_inline(list)) return boxed_items(list)[index];
  const auto row = static_cast<uint32_t>(bounds_of(view, list)[0] + index);
  return read_one(view, view.element_column(column_of(list)), row, arena);
}

std::span<const Word> elements_of(const View& view, Word list, Arena& arena) {
  if (!is_inline(list)) return boxed_items(list);
  const auto [begin, end] = bounds_of(view, list);
  if (begin == end) return {};
  const std::span<Word> items(arena.allocate<Word>(end - begin), end - begin);
  view.read_run(view.element_column(column_of(list)), static_cast<uint32_t>(begin), items, arena);
  return items;
}

std::optional<ColumnId> find_column(const View& view, std::string_view path) {
  ColumnId column = column_of(view.network());
  for (size_t start = 0; start <= path.size();) {
    const size_t end = std::min(path.find('.', start), path.size());
    const TypeRef owner = view.info(column).type;
    const auto field =
        owner->is(TypeKind::kRecord) ? owner->find(path.substr(start, end - start)) : std::nullopt;
    if (!field) return std::nullopt;
    column = view.field_column(column, *field);
    while (view.info(column).type->is_collection()) column = view.element_column(column);
    start = end + 1;
  }
  return column;
}

Word enclosing(const View& view, Word stored, std::string_view type_name) {
  while (stored != kNull && view.info(column_of(stored)).type->name != type_name) {
    stored = view.parent(stored);
  }
  return stored;
}

}  // namespace trawl
