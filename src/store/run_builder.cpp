#include "store/run_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "pattern/config_tree.h"
#include "value/defaults.h"

namespace trawl::store {
namespace {

constexpr size_t kBatchRows = 128;

/// For each column, the word for which nothing is stored in it or beneath it.
std::span<const Word> blank_words() {
  static const auto* const kBlanks = [] {
    auto* blanks = new std::vector<Word>;
    for (const ColumnSpec& spec : column_tree()) {
      const bool holds_field = spec.field != nullptr && spec.type != nullptr;
      blanks->push_back(holds_field ? default_value(*spec.field).value_or(kNull) : kNull);
    }
    return blanks;
  }();
  return *kBlanks;
}

}  // namespace

struct RunBuilder::Column {
  std::vector<Word> words;
  std::vector<Segment> segments;
  size_t segment_start = 0;
  bool open = false;  ///< Whether the last segment is the current unit's.
  Word fill = kNull;
  uint64_t path_hash = 0;
};

RunBuilder::RunBuilder(Appender& output, Appender& scratch)
    : blanks_(blank_words()), output_(output), scratch_(scratch), columns_(tree_.size()) {}

RunBuilder::~RunBuilder() = default;

void RunBuilder::add_device(Word device, uint64_t origin) {
  const ColumnSpec& spec = tree_[device_column()];
  const std::string_view name = bytes_of(boxed_fields(device)[*spec.type->find("name")]);
  run_.units.push_back({std::string(name), origin});
  add_fields(spec, 0, device);
  put(spec.first_child + stored_field_index(spec.type, "keyDigest"), 0,
      static_cast<Word>(hash_bytes(name) & INT64_MAX));
  end_unit();
}

void RunBuilder::add_network(Word network, uint32_t devices) {
  run_.units.push_back({.is_device = false});
  add_fields(tree_[kNetworkColumn], 0, network);
  if (devices > 0) put(tree_[tree_[device_column()].parent].first_child, 0, devices);
  end_unit();
}

[[gnu::always_inline]] inline RunBuilder::Column& RunBuilder::put(ColumnId id, uint32_t row,
                                                                  Word word) {
  Column* known = columns_[id].get();
  Column& column = known != nullptr && known->open ? *known : begin_segment(id);
  const size_t index = column.segment_start + row;
  if (index != column.words.size()) column.words.resize(index, column.fill);
  column.words.push_back(word);
  return column;
}

RunBuilder::Column& RunBuilder::begin_segment(ColumnId id) {
  if (!columns_[id]) {
    columns_[id] = std::make_unique<Column>();
    columns_[id]->fill = fill_of(tree_[id]);
    if (tree_[id].role == Role::kBody) columns_[id]->path_hash = hash_bytes(column_path(id));
  }
  Column& column = *columns_[id];
  if (column.segments.empty()) used_.push_back(id);
  column.segments.push_back({.unit = static_cast<uint32_t>(run_.units.size() - 1)});
  column.segment_start = column.words.size();
  column.open = true;
  open_.push_back(&column);
  return column;
}

[[gnu::always_inline]] inline Word RunBuilder::string_ref(Word boxed) {
  auto& [known, ref] = recent_strings_[hash_combine(0, boxed) % recent_strings_.size()];
  if (std::exchange(known, boxed) != boxed) ref = heap_ref(strings_.add(bytes_of(boxed)));
  return ref;
}

void RunBuilder::end_unit() {
  recent_strings_.fill({});
  flush_bodies();
  for (Column* column : open_) {
    const size_t words = column->words.size() - column->segment_start;
    column->segments.back().words = static_cast<uint32_t>(words);
    column->open = false;
    word_count_ += words;
  }
  open_.clear();
}

[[gnu::always_inline]] inline void RunBuilder::add(ColumnId id, uint32_t row, Word word) {
  if (word == kNull || tree_[id].role == Role::kScalar) {
    put(id, row, is_boxed(word) ? string_ref(word) : word);
  } else {
    add_compound(id, row, word);
  }
}

void RunBuilder::add_compound(ColumnId id, uint32_t row, Word word) {
  const ColumnSpec& spec = tree_[id];
  switch (spec.role) {
    case Role::kBody: return add_body(id, row, bytes_of(word));
    case Role::kOneOf:
      put(id, row, static_cast<Word>(alternative_of(word)));
      if (is_boxed(word)) add(spec.first_child + alternative_of(word), row, carried_by(word));
      return;
    default:
      if (spec.field != nullptr && spec.field->nullable) put(id, row, kPresent);
      if (spec.role == Role::kList) return add_elements(spec, row, boxed_items(word));
      return add_fields(spec, row, word);
  }
}

void RunBuilder::add_fields(const ColumnSpec& spec, uint32_t row, Word record) {
  const Word* fields = boxed_fields(record);
  const Word* blanks = &blanks_[spec.first_child];
  for (size_t i = 0, count = stored_field_count(spec.type); i < count; ++i) {
    if (fields[i] != blanks[i]) add(spec.first_child + i, row, fields[i]);
  }
}

uint32_t RunBuilder::add_length(const ColumnSpec& spec, uint32_t row, size_t length) {
  if (is_too_deep(tree_[spec.element])) {
    fail(fmt::format("config lines nest more than {} levels deep", pattern::kDeepestConfig));
  }
  Segment& segment = put(spec.first_child, row, static_cast<Word>(length)).segments.back();
  if (segment.elements + length >= kCountLimit) fail("a list has too many elements");
  return std::exchange(segment.elements, segment.elements + length);
}

void RunBuilder::add_elements(const ColumnSpec& spec, uint32_t row,
                              std::span<const Word> elements) {
  if (!elements.empty()) add_items(spec.element, add_length(spec, row, elements.size()), elements);
}

void RunBuilder::add_items(ColumnId element, uint32_t row, std::span<const Word> items) {
  constexpr size_t kFewestForBatch = 4;
  if (items.size() < kFewestForBatch || std::ranges::count(items, kNull) > 0) {
    for (const Word item : items) add(element, row++, item);
    return;
  }
  for (size_t start = 0; start < items.size(); start += kBatchRows) {
    add_all(element, row + start, items.subspan(start, std::min(kBatchRows, items.size() - start)),
            kNull);
  }
}

void RunBuilder::add_all(ColumnId id, uint32_t row, std::span<const Word> words, Word blank) {
  while (!words.empty() && words.back() == blank) words = words.first(words.size() - 1);
  if (words.empty()) return;
  const Role role = tree_[id].role;
  if (role == Role::kScalar) return add_scalars(id, row, words, blank);
  const bool in_batch = (role == Role::kRecord || role == Role::kList) &&
                        (blank == kNull || std::ranges::count(words, kNull) == 0);
  const bool nullable = tree_[id].field != nullptr && tree_[id].field->nullable;
  for (size_t i = 0; i < words.size() && (nullable || !in_batch); ++i) {
    if (words[i] == blank) continue;
    in_batch ? void(put(id, row + i, kPresent)) : add(id, row + i, words[i]);
  }
  if (!in_batch) return;
  role == Role::kList ? add_lists(id, row, words, blank) : add_records(id, row, words, blank);
}

void RunBuilder::add_scalars(ColumnId id, uint32_t row, std::span<const Word> words, Word blank) {
  Column& column = put(id, row, kNull);
  const size_t first = column.segment_start + row;
  column.words.resize(first + words.size());
  std::ranges::transform(words, &column.words[first], [&, fill = column.fill](Word word) {
    return word == blank ? fill : is_boxed(word) ? string_ref(word) : word;
  });
}

void RunBuilder::add_records(ColumnId id, uint32_t row, std::span<const Word> records, Word blank) {
  const ColumnSpec& spec = tree_[id];
  const Word* blanks = &blanks_[spec.first_child];
  // NOLINTBEGIN(*-member-init): as many as are read are set first.
  std::array<const Word*, kBatchRows> fields;
  std::array<Word, kBatchRows> values;
  // NOLINTEND(*-member-init)
  std::ranges::transform(records, fields.begin(), [&](Word record) {
    return record == blank ? blanks : boxed_fields(record);
  });
  for (size_t i = 0, count = stored_field_count(spec.type); i < count; ++i) {
    for (size_t each = 0; each < records.size(); ++each) values[each] = fields[each][i];
    add_all(spec.first_child + i, row, {values.data(), records.size()}, blanks[i]);
  }
}

void RunBuilder::add_lists(ColumnId id, uint32_t row, std::span<const Word> lists, Word blank) {
  const ColumnSpec& spec = tree_[id];
  std::array<Word, kBatchRows> gathered;  // NOLINT(*-member-init): as above.
  size_t count = 0;
  uint32_t next = 0;  // The row after those of `gathered`.
  const auto flush = [&] {
    add_items(spec.element, next - count, {gathered.data(), count});
    count = 0;
  };
  for (size_t i = 0; i < lists.size(); ++i) {
    if (lists[i] == blank || boxed_items(lists[i]).empty()) continue;
    const std::span<const Word> items = boxed_items(lists[i]);
    if (count + items.size() > kBatchRows) flush();
    const uint32_t first = add_length(spec, row + i, items.size());
    next = first + items.size();
    if (items.size() > kBatchRows) {
      add_items(spec.element, first, items);
    } else {
      for (const Word item : items) gathered[count++] = item;
    }
  }
  flush();
}

void RunBuilder::add_body(ColumnId id, uint32_t row, std::string_view body) {
  if (bodies_.is_full_for(body)) flush_bodies();
  Column& column = put(id, row, bodies_.add(body));
  unflushed_.emplace_back(&column, column.words.size() - 1);
  const uint64_t where = hash_combine(column.path_hash, hash_bytes(run_.units.back().name));
  run_.bodies_digest += hash_combine(hash_combine(where, row), hash_bytes(body));
}

void RunBuilder::flush_bodies() {
  if (unflushed_.empty()) return;
  const Word block = bodies_.flush(output_);
  for (const auto& [column, index] : unflushed_) column->words[index] += block;
  unflushed_.clear();
}

bool RunBuilder::is_full(size_t most_bytes) const {
  // Fresh memory costs more than spilling does, so runs grow only with what has been written. But
  // each run sorts its strings anew.
  constexpr size_t kFewestWords = size_t{64} << 10;
  const size_t word_bytes = word_count_ * sizeof(Word);
  if (word_bytes + strings_.memory() >= most_bytes) return true;
  return word_count_ >= std::max(kFewestWords, spilled_word_count_ / 8) &&
         word_bytes >= 16 * strings_.memory();
}

Run RunBuilder::spill() {
  const StringSet::Sorted strings = strings_.take_sorted();
  run_.strings_offset = scratch_.append(strings.heap);
  run_.strings_bytes = strings.heap.size();
  run_.string_count = static_cast<uint32_t>(strings.ranks.size());
  for (const ColumnId id : used_) run_.columns[id] = spill_column(*columns_[id], strings.ranks);
  used_.clear();
  spilled_word_count_ += std::exchange(word_count_, 0);
  return std::exchange(run_, {});
}

SpilledColumn RunBuilder::spill_column(Column& column, std::span<const uint32_t> string_ranks) {
  FrameFinder finder;
  translate_refs(column.words, string_ranks);
  finder.add(column.words);
  SpilledColumn spilled{.frame = finder.frame()};

  std::vector<std::pair<Segment, const Word*>> pieces;
  pieces.reserve(column.segments.size());
  const Word* next = column.words.data();
  for (const Segment& segment : column.segments) {
    pieces.emplace_back(segment, std::exchange(next, next + segment.words));
  }
  std::ranges::sort(pieces, {}, [&](const auto& piece) -> const std::string& {
    return run_.units[piece.first.unit].name;
  });

  const size_t width = spilled.frame.width;
  codes_.resize(std::max(codes_.size(), column.words.size() * width + kCodeSlack));
  spilled.segments.reserve(pieces.size());
  for (const auto& [segment, words] : pieces) {
    encode(spilled.frame, {words, segment.words}, &codes_[spilled.bytes]);
    spilled.bytes += segment.words * width;
    spilled.segments.push_back(segment);
  }
  spilled.offset = scratch_.append({codes_.data(), spilled.bytes});
  column.words.clear();
  column.segments.clear();
  return spilled;
}

}  // namespace trawl::store
