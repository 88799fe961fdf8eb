#pragma once

#include <memory>

#include "store/body_blocks.h"
#include "store/column_tree.h"
#include "store/run.h"
#include "store/string_set.h"

namespace trawl::store {

/// Takes boxed records apart into columns in memory, and spills those as runs. For one thread.
class RunBuilder {
 public:
  /// Bodies go straight to `output`.
  RunBuilder(Appender& output, Appender& scratch);
  ~RunBuilder();

  /// Throws a Fault for a device past a limit, after which the builder is of no more use.
  void add_device(Word device, uint64_t origin);

  /// The network's own list of devices must be empty.
  void add_network(Word network, uint32_t devices);

  bool empty() const { return run_.units.empty(); }
  size_t memory() const { return word_count_ * sizeof(Word) + strings_.memory(); }

  /// Leaves the builder empty.
  Run spill();

 private:
  struct Column;

  void add(ColumnId id, uint32_t row, Word word);
  void add_compound(ColumnId id, uint32_t row, Word word);
  void add_fields(const ColumnSpec& spec, uint32_t row, Word record);
  void add_elements(const ColumnSpec& spec, uint32_t row, std::span<const Word> elements);
  void add_body(ColumnId id, uint32_t row, std::string_view body);
  void flush_bodies();
  Column& put(ColumnId id, uint32_t row, Word word);
  Column& begin_segment(ColumnId id);
  void end_unit();
  SpilledColumn spill_column(Column& column, std::span<const uint32_t> string_ranks);

  std::span<const ColumnSpec> tree_ = column_tree();
  std::span<const Word> blanks_;
  Appender& output_;
  Appender& scratch_;
  Run run_;
  StringSet strings_;
  size_t word_count_ = 0;
  std::vector<std::unique_ptr<Column>> columns_;  ///< By id; null until used.
  std::vector<Column*> open_;                     ///< Those that the current unit has words in.
  std::vector<ColumnId> used_;                    ///< Those that the current run has words in.
  BodyBlockWriter bodies_;
  std::vector<std::pair<Column*, size_t>> unflushed_;  ///< The words for what `bodies_` holds.
  std::string codes_;
};

}  // namespace trawl::store
