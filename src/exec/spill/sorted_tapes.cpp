#include "exec/spill/sorted_tapes.h"

#include <algorithm>

#include "exec/sort.h"

namespace trawl::exec {
namespace {

/// Makes one member's sorted tapes.
class alignas(kCacheLine) TapeSorter {
 public:
  TapeSorter(const Spill& spill, const RowFormat& format, size_t member, size_t most)
      : spill_(spill), format_(format), member_(member), most_(most) {}

  void add(const Spill::Batch& batch) {
    Frame& frame = batch.frame;
    worker_ = &frame.worker();
    columns_.assign(batch.outputs.begin(), batch.outputs.end());
    columns_.insert(columns_.begin() + static_cast<ptrdiff_t>(format_.position()),
                    Column::consecutive(batch.position).vector(frame.rows(), frame.arena()));
    if (!page_) page_.emplace(format_.types, spill_.lasting(member_));
    page_->add(columns_, worker_->run().every_row(frame.rows()));
    // A page's buffers grow by doubling, and its parts are copied when it is sealed.
    const size_t to_sort = page_->rows() * (kSortBytesPerRow + format_.position() * sizeof(Word));
    if (3 * page_->bytes() + to_sort >= spill_.share()) write_sorted(*page_);
  }

  void finish() {
    if (page_ && page_->rows() > 0) write_sorted(*page_);
    page_.reset();
  }

  std::vector<Tape> tapes;

 private:
  void write_sorted(Page& page) {
    Arena arena(worker_->run().memory.passing(), spill_.working_depth());
    const size_t width = format_.types.size();
    const std::span<const Word> cells = unpack_page(format_.types, page.rows(), page.seal(), arena);
    std::vector<SortKey> keys;
    for (size_t key = 0; key < format_.position(); ++key) {
      const std::span<Word> values(arena.allocate<Word>(page.rows()), page.rows());
      for (size_t row = 0; row < values.size(); ++row) values[row] = cells[row * width + key];
      keys.push_back({values, format_.types[key], format_.descending[key]});
    }
    TapeWriter tape = spill_.new_tape(format_, member_);
    for (const uint32_t row : sorted_order(keys, most_, *worker_, arena.memory())) {
      tape.add(&cells[row * width]);
    }
    tapes.push_back(tape.finish());
    page.clear();
  }

  const Spill& spill_;
  const RowFormat& format_;
  size_t member_;
  size_t most_;
  Worker* worker_ = nullptr;
  std::optional<Page> page_;
  std::vector<Vector> columns_;
};

}  // namespace

std::vector<Tape> sorted_tapes(const Spill& spill, const RowFormat& format, size_t most) {
  std::deque<TapeSorter> sorters;
  for (size_t i = 0; i < spill.members(); ++i) sorters.emplace_back(spill, format, i, most);
  spill.drain([&](size_t member, const Spill::Batch& batch) { sorters[member].add(batch); },
              [&](size_t member) { sorters[member].finish(); });
  std::vector<Tape> tapes;
  for (TapeSorter& sorter : sorters) std::ranges::move(sorter.tapes, std::back_inserter(tapes));
  return tapes;
}

}  // namespace trawl::exec
