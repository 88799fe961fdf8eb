#include "engine/collect.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <ranges>

#include "base/counted_memory.h"
#include "value/compare.h"
#include "value/retain.h"
#include "value/text_form.h"

namespace trawl::engine {
namespace {

/// Copies values out of a snapshot and a run.
struct Copier {
  const View& view;
  const SecretMask* mask;
  Arena& arena;
  bool shares_strings;

  /// `name` is that of the nearest field around the value.
  Word copy(TypeRef type, Word word, std::string_view name) const {
    if (word == kNull) return word;
    switch (type->kind) {
      case TypeKind::kString:
        if (shares_strings && is_inline(word)) return output::boxed_bytes(word);
        [[fallthrough]];
      case TypeKind::kJson: return text(bytes_of(word), name);
      case TypeKind::kMatchBlocks:
        return make_list(arena, {arena.make<Word>(text(match_blocks_text(word), name)), 1});
      case TypeKind::kList:
      case TypeKind::kBag: return list(type->element, word, name);
      case TypeKind::kRecord: return record(type, word);
      case TypeKind::kOneOf: return is_inline(word) ? word : alternative(type, word, name);
      case TypeKind::kSet:
        // One that is too large to print fails here, as it does in any other result.
        to_text(view, type, word);
        [[fallthrough]];
      default: return is_inline(word) ? word : copy_value(type, word, arena);
    }
  }

  Word text(std::string_view bytes, std::string_view name) const {
    return mask == nullptr ? make_bytes(arena, bytes) : make_bytes(arena, mask->apply(bytes, name));
  }

  Word list(TypeRef element, Word word, std::string_view name) const {
    const std::span<const Word> items = elements_of(view, word, arena);
    const NewWords made = allocate_list(arena, items.size());
    for (size_t i = 0; i < items.size(); ++i) made.parts[i] = copy(element, items[i], name);
    return made.word;
  }

  Word record(TypeRef type, Word word) const {
    const NewWords made = allocate_record(arena, type->fields.size());
    for (size_t i = 0; i < made.parts.size(); ++i) {
      const Field& field = type->fields[i];
      made.parts[i] = copy(field.type, field_of(view, word, i, arena), field.name);
    }
    return made.word;
  }

  Word alternative(TypeRef type, Word word, std::string_view name) const {
    const size_t index = alternative_of(word);
    return make_alternative(arena, index, copy(type->fields[index].type, carried_by(word), name));
  }
};

}  // namespace

/// What a table's type and values live in.
struct Collector::Storage {
  explicit Storage(size_t limit) : budget(limit) {}

  Arena& borrow_arena() {
    const std::scoped_lock lock(mutex);
    if (idle.empty()) return arenas.emplace_back(&memory);
    Arena& arena = *idle.back();
    idle.pop_back();
    return arena;
  }

  void return_arena(Arena& arena) {
    const std::scoped_lock lock(mutex);
    idle.push_back(&arena);
  }

  MemoryBudget budget;
  CountedMemory memory{&budget};
  TypePool types;
  std::mutex mutex;  ///< For the arenas.
  std::deque<Arena> arenas;
  std::vector<Arena*> idle;
};

Collector::Collector(CollectOptions options, size_t memory)
    : options_(std::move(options)), memory_(memory), storage_(std::make_shared<Storage>(memory)) {}

size_t Collector::bytes() const {
  return sizeof(Storage) + storage_->memory.bytes() + table_.bytes();
}

void Collector::begin(TypeRef row_type) {
  std::vector<Field> kept;
  for (size_t i = 0; i < row_type->fields.size(); ++i) {
    if (i == options_.filter) continue;
    sources_.push_back(i);
    kept.push_back(row_type->fields[i]);
  }
  row_type_ = storage_->types.record(std::move(kept));
  table_ = output::Table(row_type_);
  table_.keep(storage_);
  if (options_.shared_view != nullptr) table_.keep(options_.shared_view);
}

/// A batch becomes words: how many rows are kept, then their copies, a column at a time.
void Collector::encode(const RowBatch& batch, ByteBuffer& out) const {
  const auto is_kept = [&](size_t row) {
    return !options_.filter || batch.columns[*options_.filter][row] == 1;
  };
  const size_t room = (1 + batch.rows * sources_.size()) * sizeof(Word);
  auto* words = reinterpret_cast<Word*>(out.reserve(room));
  *words++ = std::ranges::count_if(std::views::iota(size_t{0}, batch.rows), is_kept);

  Arena& arena = storage_->borrow_arena();
  const Copier copier{batch.view, options_.mask, arena, options_.shared_view != nullptr};
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Field& field = row_type_->fields[i];
    const bool is_text = field.type->is(TypeKind::kString) || field.type->is(TypeKind::kJson);
    const bool whole_if_inline = is_text
                                     ? copier.shares_strings && field.type->is(TypeKind::kString)
                                     : field.type->orders_as_words();
    const Vector column = batch.columns[sources_[i]];
    for (size_t row = 0; row < batch.rows; ++row) {
      if (!is_kept(row)) continue;
      const Word word = column[row];
      *words++ =
          whole_if_inline && is_inline(word) ? word : copier.copy(field.type, word, field.name);
    }
  }
  storage_->return_arena(arena);
  out.commit(reinterpret_cast<const char*>(words));
}

void Collector::write(std::string_view encoded, size_t /*rows*/) {
  const auto* words = reinterpret_cast<const Word*>(encoded.data());
  for (const Word* end = words + encoded.size() / sizeof(Word); words != end;) {
    const auto rows = static_cast<size_t>(*words++);
    table_.add_columns(words, rows);
    words += rows * sources_.size();
  }
  if (bytes() > memory_) {
    throw Error(Error::Kind::kRun, fmt::format("the result needs more than its {:.1f} MB of memory",
                                               static_cast<double>(memory_) / 1e6));
  }
}

output::Table collect_rows(std::shared_ptr<const Query> query, const View& view,
                           const exec::RunOptions& run, const CollectOptions& options) {
  Collector collector(options, run.memory);
  for (const auto running = query->start(view, collector, run); running->advance();) {
  }
  collector.table().keep(std::move(query));
  return std::move(collector.table());
}

output::Table collect_rows(QueryText text, const QueryOptions& query, const View& view,
                           const exec::RunOptions& run, const CollectOptions& options) {
  auto prepared = std::make_shared<const Query>(Query::prepare(std::move(text), query));
  expect(prepared->compiled(), "a query of Trawl's own that compiles");
  return collect_rows(std::move(prepared), view, run, options);
}

}  // namespace trawl::engine
