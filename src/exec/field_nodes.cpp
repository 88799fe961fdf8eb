#include "exec/field_nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "exec/frame.h"

namespace trawl::exec {
namespace {

/// Reads a field of records that are all in one stored column.
void read_stored(Frame& frame, std::span<const Word> records, size_t field, Word* out) {
  const View& view = frame.view();
  view.read_at(view.field_column(column_of(records[0]), field), records, out, frame.arena());
}

Column read_scattered(Frame& frame, std::span<const Word> records, size_t field) {
  const View& view = frame.view();
  Word* out = frame.arena().allocate_aligned<Word>(records.size());
  read_stored(frame, records, field, out);
  const bool references =
      view.info(view.field_column(column_of(records[0]), field)).only_references;
  return references ? Column::stored(out) : Column::flat(out);
}

Column read_adjacent(Frame& frame, Word first, size_t count, size_t field) {
  const View& view = frame.view();
  const ColumnId column = view.field_column(column_of(first), field);
  if (view.info(column).only_references) {
    return Column::consecutive(stored_row(column, row_of(first)));
  }
  const std::span<Word> out(frame.arena().allocate_aligned<Word>(count), count);
  view.read_run(column, row_of(first), out, frame.arena());
  return Column::flat(out.data());
}

/// Reads a field of `count` records. Throws a Fault for one that is null.
Column read_field(Frame& frame, Column records, size_t count, const FieldRead& field) {
  if (records.is_consecutive()) return read_adjacent(frame, records[0], count, field.index);
  if (records.is_stored())
    return read_scattered(frame, records.words(count, frame.arena()), field.index);
  const std::span<const Word> words =
      records.words(records.is_constant() ? 1 : count, frame.arena());
  const auto [least, greatest] = range_of(words);
  if (least == kNull) {
    throw Fault{fmt::format("cannot read `{}` of null; test it with `isPresent`, or write `?.`",
                            field.name),
                static_cast<size_t>(std::ranges::find(words, kNull) - words.begin())};
  }
  if (least == greatest) {
    return Column::constant(field_of(frame.view(), least, field.index, frame.arena()));
  }
  if (is_inline(least) && column_of(least) == column_of(greatest))
    return read_scattered(frame, words, field.index);
  Word* out = frame.arena().allocate_aligned<Word>(count);
  for (size_t row = 0; row < count;) {
    if (!is_inline(words[row])) {
      out[row] = boxed_fields(words[row])[field.index];
      ++row;
      continue;
    }
    const size_t first = row;
    while (row < count && column_of(words[row]) == column_of(words[first])) ++row;
    read_stored(frame, words.subspan(first, row - first), field.index, out + first);
  }
  return Column::flat(out);
}

bool is_never_null(const View& view, Column records, size_t field) {
  return (records.is_consecutive() || records.is_stored()) &&
         !view.info(view.field_column(column_of(records[0]), field)).has_nulls;
}

class PathNode final : public Node {
 public:
  PathNode(const plan::Variable* variable, std::vector<FieldRead> fields, bool only_presence)
      : variable_(variable), fields_(std::move(fields)), only_presence_(only_presence) {}

  Column evaluate(Frame& frame) const override {
    auto [values, runs] = frame.origin(variable_);
    for (const FieldRead& field : fields_) {
      if (only_presence_ && &field == &fields_.back() &&
          is_never_null(frame.view(), values, field.index)) {
        return Column::constant(0);
      }
      try {
        values = read_field(frame, values, runs != nullptr ? runs->size() : frame.rows(), field);
      } catch (const Fault& fault) {
        frame.raise(runs != nullptr ? runs->begin(fault.row) : fault.row, field.place,
                    fault.message);
      }
    }
    return runs != nullptr ? values.spread(*runs, frame.arena()) : values;
  }

 private:
  const plan::Variable* variable_;
  std::vector<FieldRead> fields_;
  bool only_presence_;
};

class FieldNode final : public Node {
 public:
  FieldNode(NodePtr record, FieldRead field) : record_(std::move(record)), field_(field) {}

  Column evaluate(Frame& frame) const override {
    const Column records = record_->evaluate(frame);
    try {
      return read_field(frame, records, frame.rows(), field_);
    } catch (const Fault& fault) {
      frame.raise(fault.row, field_.place, fault.message);
    }
  }

 private:
  NodePtr record_;
  FieldRead field_;
};

}  // namespace

NodePtr path_node(const plan::Variable* variable, std::vector<FieldRead> fields) {
  return std::make_shared<PathNode>(variable, std::move(fields), false);
}

NodePtr presence_node(const plan::Variable* variable, std::vector<FieldRead> fields) {
  return std::make_shared<PathNode>(variable, std::move(fields), true);
}

NodePtr field_node(NodePtr record, FieldRead field) {
  return std::make_shared<FieldNode>(std::move(record), field);
}

}  // namespace trawl::exec
