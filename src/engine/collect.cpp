#include "engine/collect.h"

#include <deque>
#include <mutex>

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

  /// `name` is that of the nearest field around the value.
  Word copy(TypeRef type, Word word, std::string_view name) const {
    if (word == kNull) return word;
    switch (type->kind) {
      case TypeKind::kString:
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

/// What a table's type and values live in.
struct Storage {
  explicit Storage(size_t limit) : budget(limit) {}

  MemoryBudget budget;
  TypePool types;
  std::deque<Arena> arenas;
};

/// Encodes a row as one word: the boxed record of its copy.
class Collector final : public RowSink {
 public:
  Collector(const CollectOptions& options, size_t memory)
      : options_(options), storage_(std::make_shared<Storage>(memory)) {}

  output::Table& table() { return table_; }

  void begin(TypeRef row_type) override {
    std::vector<Field> kept;
    for (size_t i = 0; i < row_type->fields.size(); ++i) {
      if (i == options_.filter) continue;
      sources_.push_back(i);
      kept.push_back(row_type->fields[i]);
    }
    table_ = output::Table(storage_->types.record(std::move(kept)));
    table_.keep(storage_);
    fields_ = table_.fields();
  }

  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    Arena& arena = borrow_arena();
    const Copier copier{batch.view, options_.mask, arena};
    for (size_t row = 0; row < batch.rows; ++row) {
      if (options_.filter && batch.columns[*options_.filter][row] != 1) continue;
      const NewWords made = allocate_record(arena, sources_.size());
      for (size_t i = 0; i < sources_.size(); ++i) {
        made.parts[i] =
            copier.copy(fields_[i].type, batch.columns[sources_[i]][row], fields_[i].name);
      }
      out.append({reinterpret_cast<const char*>(&made.word), sizeof(Word)});
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(&arena);
  }

  void write(std::string_view encoded, size_t /*rows*/) override {
    for (Word record = 0; !encoded.empty(); encoded.remove_prefix(sizeof record)) {
      std::memcpy(&record, encoded.data(), sizeof record);
      table_.add({boxed_fields(record), sources_.size()});
    }
  }

  void finish() override {}

 private:
  Arena& borrow_arena() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return storage_->arenas.emplace_back(&storage_->budget);
    Arena& arena = *idle_.back();
    idle_.pop_back();
    return arena;
  }

  CollectOptions options_;
  std::shared_ptr<Storage> storage_;
  std::vector<size_t> sources_;  ///< For each column of the table, that of the query.
  std::span<const Field> fields_;
  output::Table table_;
  mutable std::mutex mutex_;  ///< For the arenas.
  mutable std::vector<Arena*> idle_;
};

}  // namespace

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
