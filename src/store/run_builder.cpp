#include "store/run_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "pattern/config_tree.h"
#include "value/defaults.h"

namespace trawl::store {
namespace {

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

void RunBuilder::end_unit() {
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
    put(id, row, is_boxed(word) ? heap_ref(strings_.add(bytes_of(word))) : word);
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

void RunBuilder::add_elements(const ColumnSpec& spec, uint32_t row,
                              std::span<const Word> elements) {
  if (elements.empty()) return;
  if (is_too_deep(tree_[spec.element])) {
    fail(fmt::format("config lines nest more than {} levels deep", pattern::kDeepestConfig));
  }
  Segment& segment = put(spec.first_child, row, static_cast<Word>(elements.size())).segments.back();
  if (segment.elements + elements.size() >= kCountLimit) fail("a list has too many elements");
  uint32_t next = segment.elements;
  segment.elements += elements.size();
  for (const Word element : elements) add(spec.element, next++, element);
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

Run RunBuilder::spill() {
  const StringSet::Sorted strings = strings_.take_sorted();
  run_.strings_offset = scratch_.append(strings.heap);
  run_.strings_bytes = strings.heap.size();
  run_.string_count = static_cast<uint32_t>(strings.ranks.size());
  for (const ColumnId id : used_) run_.columns[id] = spill_column(*columns_[id], strings.ranks);
  used_.clear();
  word_count_ = 0;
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
