#pragma once

#include <memory>

#include <array>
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
  /// Whether it is time to spill, given the most that a run may take.
  bool is_full(size_t most_bytes) const;

  /// Leaves the builder empty.
  Run spill();

 private:
  struct Column;

  void add(ColumnId id, uint32_t row, Word word);
  void add_compound(ColumnId id, uint32_t row, Word word);
  void add_fields(const ColumnSpec& spec, uint32_t row, Word record);
  void add_elements(const ColumnSpec& spec, uint32_t row, std::span<const Word> elements);
  // The same for many rows from `row` on, a column at a time. Those that are `blank` are left out.
  void add_all(ColumnId id, uint32_t row, std::span<const Word> words, Word blank);
  void add_scalars(ColumnId id, uint32_t row, std::span<const Word> words, Word blank);
  void add_records(ColumnId id, uint32_t row, std::span<const Word> records, Word blank);
  void add_lists(ColumnId id, uint32_t row, std::span<const Word> lists, Word blank);
  /// Gives the row of the list's first element.
  uint32_t add_length(const ColumnSpec& spec, uint32_t row, size_t length);
  void add_items(ColumnId element, uint32_t row, std::span<const Word> items);
  void add_body(ColumnId id, uint32_t row, std::string_view body);
  void flush_bodies();
  Column& put(ColumnId id, uint32_t row, Word word);
  Column& begin_segment(ColumnId id);
  Word string_ref(Word boxed);
  void end_unit();
  SpilledColumn spill_column(Column& column, std::span<const uint32_t> string_ranks);

  std::span<const ColumnSpec> tree_ = column_tree();
  std::span<const Word> blanks_;
  Appender& output_;
  Appender& scratch_;
  Run run_;
  StringSet strings_;
  /// By the current unit's boxed strings, what stands for them. Many rows may share one box.
  std::array<std::pair<Word, Word>, 256> recent_strings_{};
  size_t word_count_ = 0;
  size_t spilled_word_count_ = 0;
  std::vector<std::unique_ptr<Column>> columns_;  ///< By id; null until used.
  std::vector<Column*> open_;                     ///< Those that the current unit has words in.
  std::vector<ColumnId> used_;                    ///< Those that the current run has words in.
  BodyBlockWriter bodies_;
  std::vector<std::pair<Column*, size_t>> unflushed_;  ///< The words for what `bodies_` holds.
  std::string codes_;
};

}  // namespace trawl::store
