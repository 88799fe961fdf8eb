#include "exec/loop.h"

#include <algorithm>

#include "base/vectorize.h"
#include "exec/worker.h"

namespace trawl::exec {
namespace {

/// How many elements a loop under a demand starts with.
constexpr Word kFirstQuota = 8;

/// A stretch this long gets batches of its own, which are read without a gather.
constexpr Word kLongStretch = 256;

constexpr size_t kBulkyBatchRows = 16;

/// Keeps the sum of a batch's lengths within a word. No run lives to see the end of so many.
constexpr uint64_t kLongestStretch = uint64_t{1} << 50;

/// Room for the begins and bounds of every row of a frame, to be filled in order.
class StretchesBuilder {
 public:
  explicit StretchesBuilder(Frame& input)
      : begins_(input.new_words().data()),
        bounds_(input.arena().allocate_aligned<Word>(input.rows() + 1)) {
    bounds_[0] = 0;
  }

  void add(Word begin, Word length) {
    begins_[count_] = begin;
    bounds_[++count_] = total_ += length;
  }

  Stretches finish(Stretches::Kind kind, ColumnId column = 0) const {
    return {kind, column, begins_, bounds_};
  }

 private:
  Word* begins_;
  Word* bounds_;
  size_t count_ = 0;
  Word total_ = 0;
};

Stretches adjacent_stored_lists(Frame& input, Word first) {
  const std::span<Word> bounds(input.arena().allocate_aligned<Word>(input.rows() + 1),
                               input.rows() + 1);
  input.view().bounds_run(column_of(first), row_of(first), bounds);
  const ColumnId elements = input.view().element_column(column_of(first));
  return {Stretches::Kind::kStored, elements, bounds.data(), bounds.data()};
}

/// `bounds` holds the end of each stretch from its second word on, and becomes their bounds.
Stretches stored_stretches(ColumnId elements, std::span<const Word> begins, Word* bounds) {
  bounds[0] = begins[0];
  if (std::equal(begins.begin(), begins.end(), bounds)) {
    return {Stretches::Kind::kStored, elements, bounds, bounds};
  }
  Word total = bounds[0];
  for (size_t i = 0; i < begins.size(); ++i) bounds[i + 1] = total += bounds[i + 1] - begins[i];
  return {Stretches::Kind::kStored, elements, begins.data(), bounds};
}

Stretches stored_lists(Frame& input, std::span<const Word> lists) {
  const std::span<Word> begins = input.new_words();
  Word* bounds = input.arena().allocate<Word>(lists.size() + 1);
  input.view().bounds_at(column_of(lists[0]), lists, begins.data(), bounds + 1);
  return stored_stretches(input.view().element_column(column_of(lists[0])), begins, bounds);
}

Word begin_at(const Word* words) {
  return static_cast<Word>(reinterpret_cast<uintptr_t>(words) / sizeof(Word));
}
const Word* words_at(Word begin) { return reinterpret_cast<const Word*>(begin * sizeof(Word)); }

/// Gives each row of a batch the place of its element.
TRAWL_VECTORIZE void list_places(const Word* begins, Word tag, const Expansion expansion,
                                 size_t rows, Word* out) noexcept {
  size_t row = 0;
  for (size_t source = expansion.first_source; source <= expansion.last_source; ++source) {
    const size_t end = std::min<size_t>(expansion.bounds[source + 1] - expansion.first, rows);
    // Unsigned, because the overhang of a stretch of numbers may pass the greatest Integer.
    const uint64_t at_row_0 =
        static_cast<uint64_t>(tag + begins[source]) + (expansion.first - expansion.bounds[source]);
    // Even for an empty stretch, which is then overwritten: that is hard to predict.
    do {
      for (size_t i = 0; i < kRunOverhang; ++i)
        out[row + i] = static_cast<Word>(at_row_0 + row + i);
      row += kRunOverhang;
    } while (row < end);
    row = end;
  }
}

TRAWL_VECTORIZE Word longest_stretch(std::span<const Word> bounds) noexcept {
  Word longest = 0;
  for (size_t i = 1; i < bounds.size(); ++i) longest = std::max(longest, bounds[i] - bounds[i - 1]);
  return longest;
}

TRAWL_VECTORIZE void add_to_each(Word tag, const Word* words, std::span<Word> out) noexcept {
  for (size_t i = 0; i < out.size(); ++i) out[i] = tag + words[i];
}

}  // namespace

Stretches list_stretches(Frame& input, Column lists, Place place) {
  if (lists.is_consecutive()) return adjacent_stored_lists(input, lists[0]);
  const std::span<const Word> words = lists.words(input.rows(), input.arena());
  if (lists.is_stored()) return stored_lists(input, words);
  const auto [least, greatest] = input.require_present(lists, "this collection is null", place);
  if (is_inline(least) && column_of(least) == column_of(greatest))
    return stored_lists(input, words);
  StretchesBuilder builder(input);
  Word stored = kNull;
  std::span<const Word> stored_items;
  for (const Word list : words) {
    if (is_inline(list) && std::exchange(stored, list) != list) {
      stored_items = elements_of(input.view(), list, input.arena());
    }
    const std::span<const Word> items = is_inline(list) ? stored_items : boxed_items(list);
    builder.add(begin_at(items.data()), static_cast<Word>(items.size()));
  }
  return builder.finish(Stretches::Kind::kWords);
}

bool descend(Frame& input, std::span<const size_t> fields, Stretches& stretches) {
  const View& view = input.view();
  // Finding a stretch's two ends costs more than going through a few rows.
  constexpr Word kLeastAverage = 16;
  const Word elements = stretches.bounds[input.rows()] - stretches.bounds[0];
  if (stretches.kind != Stretches::Kind::kStored ||
      (input.rows() > 4 && elements < kLeastAverage * static_cast<Word>(input.rows())))
    return false;
  ColumnId column = stretches.column;
  if (!view.info(column).only_references) return false;
  for (const size_t field : fields) {
    column = view.field_column(column, field);
    if (!view.info(column).only_references) return false;
  }
  const std::span<Word> begins = input.new_words();
  Word* bounds = input.arena().allocate<Word>(input.rows() + 1);
  for (size_t row = 0; row < input.rows(); ++row) {
    const Word first = stretches.begins[row];
    const Word last = first + (stretches.bounds[row + 1] - stretches.bounds[row]);
    view.bounds_run(column, static_cast<uint32_t>(first), {&begins[row], 1});
    view.bounds_run(column, static_cast<uint32_t>(last), {&bounds[row + 1], 1});
  }
  stretches = stored_stretches(view.element_column(column), begins, bounds);
  return true;
}

Stretches among(Frame& input, const Stretches& stretches, std::span<const Word> found) {
  StretchesBuilder builder(input);
  for (size_t row = 0; row < input.rows(); ++row) {
    const Word first = stored_row(stretches.column, stretches.begins[row]);
    const Word size = stretches.bounds[row + 1] - stretches.bounds[row];
    const auto begin = std::ranges::lower_bound(found, first);
    builder.add(begin_at(std::to_address(begin)),
                std::lower_bound(begin, found.end(), first + size) - begin);
  }
  return builder.finish(Stretches::Kind::kWords);
}

Stretches number_stretches(Frame& input, Column first, Column last, Place place) {
  StretchesBuilder builder(input);
  for (size_t row = 0; row < input.rows(); ++row) {
    if (first[row] == kNull || last[row] == kNull) input.raise(row, place, "a bound is null");
    const int64_t from = integer_of(first[row]);
    const int64_t to = integer_of(last[row]);
    const uint64_t span = static_cast<uint64_t>(to) - static_cast<uint64_t>(from);
    builder.add(from, to < from ? 0 : static_cast<Word>(std::min(span, kLongestStretch) + 1));
  }
  return builder.finish(Stretches::Kind::kNumbers);
}

Loop::Loop(Frame& input, const Stretches& stretches, const plan::Variable* variable,
           const Demand* demand, Arena& arena)
    : input_(input),
      all_(stretches),
      variable_(variable),
      demand_(demand),
      arena_(arena),
      round_(stretches),
      position_(stretches.bounds[0]),
      batch_rows_(demand != nullptr && !demand->any_order ? kFirstQuota : SIZE_MAX) {
  if (all_.kind == Stretches::Kind::kStored && size() > 0) stored_ = input.view().info(all_.column);
  if (demand == nullptr) return;
  base_rows_ = input.sources_in(*demand->base).data();
  if (demand->any_order && size() > 4 * kFirstQuota * static_cast<Word>(input.rows())) {
    quota_ = kFirstQuota / 2;
    start_round();
  }
}

double Loop::progress(double of_last_batch) const {
  const double left = static_cast<double>(last_rows_) * (1 - of_last_batch);
  return std::max(static_cast<double>(position_ - round_.bounds[0]) - left, 0.0) /
         static_cast<double>(std::max<Word>(size(), 1));
}

bool Loop::satisfied(size_t source) const {
  return demand_ != nullptr && demand_->wanted[base_rows_[source]] == 0;
}

bool Loop::more() {
  do {
    while (position_ < round_.bounds[input_.rows()]) {
      seek();
      if (!satisfied(source_)) return true;
      position_ = round_.bounds[source_ + 1];
    }
  } while (quota_ != 0 && start_round());
  return false;
}

/// Finds the input row that gives the element at `position_`.
void Loop::seek() {
  const Word* ends = round_.bounds + 1;
  if (ends[source_] > position_) return;
  if (ends[++source_] > position_) return;
  source_ = std::upper_bound(ends + source_, ends + input_.rows(), position_) - ends;
}

bool Loop::start_round() {
  quota_ *= 2;
  StretchesBuilder builder(input_);
  for (size_t row = 0; row < input_.rows(); ++row) {
    const Word left = satisfied(row) ? 0 : all_.bounds[row + 1] - all_.bounds[row] - taken_;
    builder.add(left > 0 ? all_.begins[row] + taken_ : 0, std::clamp<Word>(left, 0, quota_));
  }
  taken_ += quota_;
  round_ = builder.finish(all_.kind, all_.column);
  position_ = 0;
  source_ = 0;
  if (round_.bounds[input_.rows()] == 0) quota_ = 0;
  return quota_ != 0;
}

Word Loop::skip(Word count) {
  count = std::min(count, round_.bounds[input_.rows()] - position_);
  position_ += count;
  return count;
}

Frame& Loop::next(size_t most) {
  most = std::min({most, batch_rows_, stored_.bulky ? kBulkyBatchRows : SIZE_MAX});
  if (most == batch_rows_) batch_rows_ *= 2;
  if (quota_ == 0 && position_ == all_.bounds[0] && size() <= static_cast<Word>(most)) {
    if (Frame* frame = singles()) return *frame;
  }
  const Word* ends = round_.bounds + 1;
  const bool alone = !round_.adjacent() && ends[source_] - position_ >= kLongStretch;
  const Word end =
      std::min(position_ + static_cast<Word>(most), ends[alone ? source_ : input_.rows() - 1]);
  const auto last = std::lower_bound(ends + source_, ends + input_.rows(), end) - ends;
  const Expansion expansion{round_.bounds, position_, source_, static_cast<uint32_t>(last)};
  const auto rows = static_cast<size_t>(end - position_);
  position_ = end;
  last_rows_ = rows;
  source_ = expansion.last_source;

  arena_.reset();
  Frame& frame = input_.expand(expansion, rows, arena_);
  frame.bind(variable_, elements(expansion, rows));
  return frame;
}

/// The whole loop as one batch, if no input row has two elements, as is usual after a lookup. Its
/// rows then need no runs to lead back to those of the input.
Frame* Loop::singles() {
  const auto rows = static_cast<size_t>(size());
  const std::span<const Word> bounds(all_.bounds, input_.rows() + 1);
  if (rows > input_.rows() || longest_stretch(bounds) > 1) return nullptr;
  position_ = bounds.back();
  last_rows_ = rows;
  arena_.reset();
  Selection sources = input_.worker().run().every_row(rows);
  if (rows < input_.rows()) {
    auto* some = arena_.allocate<uint32_t>(rows + 1);
    for (uint32_t row = 0; row < input_.rows(); ++row) some[bounds[row] - bounds[0]] = row;
    sources = {some, rows};
  }
  Frame& frame = input_.expand(sources, arena_);
  if (all_.adjacent()) {
    frame.bind(variable_, run_of_elements(bounds[0], rows));
    return &frame;
  }
  const std::span<Word> places = frame.new_words();
  const Column begins = Column::flat(all_.begins).take(sources, arena_);
  add_to_each(stored_row(all_.column, 0), begins.words(rows, arena_).data(), places);
  frame.bind(variable_, read_places(places));
  return &frame;
}

Column Loop::elements(const Expansion& expansion, size_t rows) {
  const size_t source = expansion.first_source;
  if (!round_.adjacent() && source != expansion.last_source) {
    return scattered_elements(expansion, rows);
  }
  const Word first = round_.begins[source] + (expansion.first - round_.bounds[source]);
  if (round_.kind == Stretches::Kind::kNumbers && !is_inline(first)) {
    return scattered_elements(expansion, rows);
  }
  return run_of_elements(first, rows);
}

Column Loop::run_of_elements(Word first, size_t rows) {
  if (round_.kind == Stretches::Kind::kNumbers) return Column::consecutive(first);
  if (round_.kind == Stretches::Kind::kWords) return Column::flat(words_at(first));
  const auto row = static_cast<uint32_t>(first);
  if (stored_.only_references) return Column::consecutive(stored_row(round_.column, row));
  const std::span<Word> out(arena_.allocate_aligned<Word>(rows), rows);
  input_.view().read_run(round_.column, row, out, arena_);
  return Column::flat(out.data());
}

Column Loop::scattered_elements(const Expansion& expansion, size_t rows) {
  const std::span<Word> out(arena_.allocate_aligned<Word>(rows + kRunOverhang), rows);
  list_places(round_.begins, stored_row(round_.column, 0), expansion, rows, out.data());
  return read_places(out);
}

/// Replaces each place by its element.
Column Loop::read_places(std::span<Word> out) {
  if (round_.kind == Stretches::Kind::kWords) {
    for (Word& word : out) word = *words_at(word);
  } else if (round_.kind == Stretches::Kind::kStored) {
    if (stored_.only_references) return Column::stored(out.data());
    input_.view().read_at(round_.column, out, out.data(), arena_);
  } else if (!all_inline(out)) {
    for (Word& word : out) word = make_integer(arena_, word);
  }
  return Column::flat(out.data());
}

}  // namespace trawl::exec
