#include "store/restricted_view.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "store/column_tree.h"
#include "value/forwarding_view.h"

namespace trawl::store {
namespace {

/// Where the rows that are shown lie in a table. Each run of adjacent devices has a run of rows in
/// every table beneath them, perhaps an empty one.
struct Runs {
  std::vector<uint32_t> real = {};    ///< Where each starts.
  std::vector<uint32_t> shown = {0};  ///< Where each starts in the view; then the number of rows.

  void add(uint32_t begin, uint32_t end) {
    real.push_back(begin);
    shown.push_back(shown.back() + end - begin);
  }

  /// The run that has a row of the view. `guess` is tried first.
  size_t holding(uint32_t row, size_t guess = 0) const {
    if (shown[guess] <= row && row < shown[guess + 1]) return guess;
    return std::ranges::upper_bound(shown, row) - shown.begin() - 1;
  }

  uint32_t to_real(size_t run, uint32_t row) const { return row - shown[run] + real[run]; }
  uint32_t to_shown(size_t run, uint32_t row) const { return row - real[run] + shown[run]; }
};

/// A value read from a row, with what it refers to moved to the row's number in the view.
Word renumbered(TypeRef type, Word word, uint32_t row, Arena& arena) {
  if (word == kNull) return word;
  if (type->is(TypeKind::kRecord) || type->is_collection()) return stored_row(column_of(word), row);
  if (!type->is(TypeKind::kOneOf) || is_inline(word)) return word;
  const size_t index = alternative_of(word);
  return make_alternative(arena, index,
                          renumbered(type->fields[index].type, carried_by(word), row, arena));
}

class SomeDevices final : public ForwardingView {
 public:
  SomeDevices(std::shared_ptr<const View> whole, const std::vector<bool>& shown)
      : ForwardingView(std::move(whole)), tables_(tree_.size()) {
    Runs& devices = owned_[device_column()];
    for (auto end = shown.begin(); end != shown.end();) {
      const auto begin = std::find(end, shown.end(), true);
      end = std::find(begin, shown.end(), false);
      devices.add(begin - shown.begin(), end - shown.begin());
    }
    tables_[device_column()] = &devices;
    tables_[kNetworkColumn] = &kWhole;
  }

  ColumnInfo info(ColumnId column) const override {
    ColumnInfo about = inner().info(column);
    if (const Runs* runs = runs_of(column)) about.rows = runs->shown.back();
    return about;
  }

  Word parent(Word stored) const override {
    const Runs* runs = runs_of(column_of(stored));
    if (runs == nullptr) return inner().parent(stored);
    const size_t run = runs->holding(row_of(stored));
    const Word above =
        inner().parent(stored_row(column_of(stored), runs->to_real(run, row_of(stored))));
    const Runs* outer = runs_of(column_of(above));
    return outer == nullptr ? above
                            : stored_row(column_of(above), outer->to_shown(run, row_of(above)));
  }

  void read_run(ColumnId column, uint32_t first, std::span<Word> out, Arena& arena) const override {
    const Runs* runs = runs_of(column);
    if (runs == nullptr) return inner().read_run(column, first, out, arena);
    for_each_piece(*runs, first, out, [&](size_t /*run*/, uint32_t real, std::span<Word> piece) {
      inner().read_run(column, real, piece, arena);
    });
    if (!has_references(column)) return;
    for (Word& word : out) word = renumbered(tree_[column].type, word, first++, arena);
  }

  void read_at(ColumnId column, std::span<const Word> rows, Word* out,
               Arena& arena) const override {
    const Runs* runs = runs_of(column);
    if (runs == nullptr) return inner().read_at(column, rows, out, arena);
    for_each_block(*runs, rows, [&](size_t done, const Block& block) {
      inner().read_at(column, block.real_rows(), out + done, arena);
      if (!has_references(column)) return;
      for (size_t i = 0; i < block.size; ++i) {
        const uint32_t row = runs->to_shown(block.runs[i], row_of(block.real[i]));
        out[done + i] = renumbered(tree_[column].type, out[done + i], row, arena);
      }
    });
  }

  void bounds_run(ColumnId list, uint32_t first, std::span<Word> out) const override {
    const Runs* elements = runs_of(element_column(list));
    if (elements == nullptr) return inner().bounds_run(list, first, out);
    const Runs* runs = runs_of(list);
    const uint32_t rows = runs != nullptr ? runs->shown.back() : 1;
    // The bound past the last row belongs to no run.
    const std::span<Word> starts = out.first(std::min<size_t>(out.size(), rows - first));
    std::ranges::fill(out.subspan(starts.size()), elements->shown.back());
    if (runs == nullptr) return static_cast<void>(std::ranges::fill(starts, 0));
    for_each_piece(*runs, first, starts, [&](size_t run, uint32_t real, std::span<Word> piece) {
      inner().bounds_run(list, real, piece);
      for (Word& bound : piece) bound = elements->to_shown(run, bound);
    });
  }

  void bounds_at(ColumnId list, std::span<const Word> rows, Word* begins,
                 Word* ends) const override {
    const Runs* elements = runs_of(element_column(list));
    if (elements == nullptr) return inner().bounds_at(list, rows, begins, ends);
    const Runs* runs = runs_of(list);
    if (runs == nullptr) {
      std::fill_n(begins, rows.size(), 0);
      std::fill_n(ends, rows.size(), elements->shown.back());
      return;
    }
    for_each_block(*runs, rows, [&](size_t done, const Block& block) {
      inner().bounds_at(list, block.real_rows(), begins + done, ends + done);
      for (size_t i = 0; i < block.size; ++i) {
        begins[done + i] = elements->to_shown(block.runs[i], begins[done + i]);
        ends[done + i] = elements->to_shown(block.runs[i], ends[done + i]);
      }
    });
  }

  std::optional<std::vector<uint32_t>> find_rows(ColumnId column,
                                                 std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    std::optional<std::vector<uint32_t>> rows = inner().find_rows(column, ranges, most);
    const Runs* runs = runs_of(column);
    if (!rows || runs == nullptr) return rows;
    std::vector<uint32_t> shown;
    for (const uint32_t row : *rows) {
      const size_t after = std::ranges::upper_bound(runs->real, row) - runs->real.begin();
      if (after > 0 && runs->to_shown(after - 1, row) < runs->shown[after])
        shown.push_back(runs->to_shown(after - 1, row));
    }
    return shown;
  }

  std::optional<RecordFacts> facts(Word stored) const override {
    const Runs* runs = runs_of(column_of(stored));
    if (runs == nullptr) return inner().facts(stored);
    return inner().facts(stored_row(column_of(stored),
                                    runs->to_real(runs->holding(row_of(stored)), row_of(stored))));
  }

 private:
  /// Some rows of the view, as the rows that they really are.
  struct Block {
    size_t size = 0;
    std::array<Word, 256> real;
    std::array<uint32_t, 256> runs;

    std::span<const Word> real_rows() const { return {real.data(), size}; }
  };

  /// Stands for a table that is not beneath the devices.
  static inline const Runs kWhole;

  /// Splits the words for adjacent rows of the view, from `first`, by run.
  template <class Visit>
  static void for_each_piece(const Runs& runs, uint32_t first, std::span<Word> words, Visit visit) {
    if (words.empty()) return;
    for (size_t run = runs.holding(first); !words.empty(); ++run) {
      const size_t count = std::min<size_t>(words.size(), runs.shown[run + 1] - first);
      if (count > 0) visit(run, runs.to_real(run, first), words.first(count));
      first += count;
      words = words.subspan(count);
    }
  }

  /// Each block is read before it is visited, so the visitor may write over those rows.
  template <class Visit>
  static void for_each_block(const Runs& runs, std::span<const Word> rows, Visit visit) {
    Block block;
    size_t run = 0;
    for (size_t done = 0; done < rows.size(); done += block.size) {
      block.size = std::min(block.real.size(), rows.size() - done);
      for (size_t i = 0; i < block.size; ++i) {
        const uint32_t row = row_of(rows[done + i]);
        block.runs[i] = run = runs.holding(row, run);
        block.real[i] = runs.to_real(run, row);
      }
      visit(done, block);
    }
  }

  bool has_references(ColumnId column) const {
    return tree_[column].role != Role::kScalar && tree_[column].role != Role::kBody;
  }

  /// Null for a column that is shown whole.
  const Runs* runs_of(ColumnId column) const {
    if (column >= tree_.size()) return nullptr;
    const ColumnId table = tree_[column].table;
    const Runs* runs = tables_[table].load(std::memory_order_acquire);
    if (runs == nullptr) tables_[table] = runs = find_runs(table);
    return runs == &kWhole ? nullptr : runs;
  }

  const Runs* find_runs(ColumnId table) const {
    const ColumnId list = tree_[table].parent;
    const Runs* above = runs_of(list);
    if (above == nullptr) return &kWhole;
    const auto bound = [&](uint32_t row) {
      Word start = 0;
      inner().bounds_run(list, row, {&start, 1});
      return static_cast<uint32_t>(start);
    };
    Runs runs;
    for (size_t run = 0; run < above->real.size(); ++run) {
      runs.add(bound(above->real[run]), bound(above->to_real(run, above->shown[run + 1])));
    }
    const std::scoped_lock lock(mutex_);
    return &owned_.emplace(table, std::move(runs)).first->second;
  }

  std::span<const ColumnSpec> tree_ = column_tree();
  mutable std::vector<std::atomic<const Runs*>> tables_;  ///< Null until first used.
  mutable std::unordered_map<ColumnId, Runs> owned_;
  mutable std::mutex mutex_;  ///< For that.
};

class WithoutRawText final : public ForwardingView {
 public:
  using ForwardingView::ForwardingView;

  void read_run(ColumnId column, uint32_t first, std::span<Word> out, Arena& arena) const override {
    refuse_raw_text(column);
    inner().read_run(column, first, out, arena);
  }

  void read_at(ColumnId column, std::span<const Word> rows, Word* out,
               Arena& arena) const override {
    refuse_raw_text(column);
    inner().read_at(column, rows, out, arena);
  }

  std::optional<std::vector<uint32_t>> find_rows(ColumnId column,
                                                 std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    refuse_raw_text(column);
    return inner().find_rows(column, ranges, most);
  }

 private:
  static void refuse_raw_text(ColumnId column) {
    if (column >= column_tree().size()) return;
    const ColumnSpec& spec = column_tree()[column];
    if (spec.field == nullptr || !spec.type->is(TypeKind::kString)) return;
    const std::string& owner = column_tree()[spec.parent].type->name;
    if (spec.role == Role::kBody || owner == "ConfigLine" || spec.field->name == "rawValue") {
      throw Error(Error::Kind::kUsage,
                  "the query reads `" + owner + "." + spec.field->name +
                      "`, and your role may not read configurations or command output");
    }
  }
};

}  // namespace

std::shared_ptr<const View> with_devices(std::shared_ptr<const View> whole,
                                         const std::vector<bool>& shown) {
  expect(shown.size() == whole->info(device_column()).rows, "a flag for each device");
  return std::make_shared<SomeDevices>(std::move(whole), shown);
}

std::shared_ptr<const View> without_raw_text(std::shared_ptr<const View> whole) {
  return std::make_shared<WithoutRawText>(std::move(whole));
}

}  // namespace trawl::store
