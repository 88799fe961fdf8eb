#include "store/heap_writer.h"

#include <algorithm>

#include "base/hash.h"

namespace trawl::store {
namespace {

/// The strings of one run, in order.
class RunStrings {
 public:
  RunStrings(Run& run, const File& scratch)
      : run_(&run), reader_(scratch, run.strings_offset, run.strings_bytes) {
    run.places.reserve(run.string_count);
  }

  uint32_t header() const { return header_; }
  std::string_view text() const { return text_; }

  /// Moves to the first string that has no place yet. Returns false if there is none.
  bool advance() {
    if (run_->places.size() == run_->string_count) return false;
    header_ = load_stored<uint32_t>(reader_.take(sizeof header_));
    const size_t size = header_ & ~kPlainText;
    text_ = {reader_.take(size), size};
    return true;
  }

  void set_place(uint32_t place) { run_->places.push_back(place); }

 private:
  Run* run_;
  SpillReader reader_;
  uint32_t header_ = 0;
  std::string_view text_;
};

/// Writes strings that arrive in order, each once, and indexes them by block.
class HeapOutput {
 public:
  HeapOutput(Appender& output, const StopSignal& stop)
      : output_(output), stop_(stop), offset_(output.end()) {}

  /// Gives the string's place.
  uint32_t add(uint32_t header, std::string_view text) {
    if (size() > 0 && pending_from(last_ + sizeof header) == text) return last_;
    if (size() + sizeof header + text.size() >= kCountLimit) {
      throw Error(Error::Kind::kInput, "a snapshot cannot hold more than 4 GB of distinct strings");
    }
    close_blocks_before(size() / kHeapBlockBytes);
    last_ = static_cast<uint32_t>(size());
    pending_ += bytes_in_one(header);
    pending_ += text;
    return last_;
  }

  uint64_t finish(FileHeader& header) {
    close_blocks_before((size() + kHeapBlockBytes - 1) / kHeapBlockBytes);
    write_pending();
    header.heap_offset = output_.reserve(size());
    header.heap_bytes = static_cast<uint32_t>(size());
    const std::string_view index = bytes_in(std::span(index_));
    header.heap_index_offset = output_.append(index);
    return hash_bytes(index);
  }

 private:
  uint64_t size() const { return written_ + pending_.size(); }

  std::string_view pending_from(uint64_t place) const {
    return std::string_view(pending_).substr(place - written_);
  }

  void close_blocks_before(size_t block) {
    constexpr size_t kUsualWrite = size_t{256} << 10;
    while (index_.size() <= block) {
      index_.back().checksum = hash_bytes(pending_from(index_.back().first));
      index_.push_back({.first = size()});
      if (pending_.size() >= kUsualWrite) write_pending();
    }
  }

  void write_pending() {
    stop_.check();
    output_.file().write_at(offset_ + written_, pending_);
    written_ += pending_.size();
    pending_.clear();
  }

  Appender& output_;
  const StopSignal& stop_;
  uint64_t offset_;
  uint64_t written_ = 0;
  uint32_t last_ = 0;
  std::string pending_;                           ///< Holds at least the open block's strings.
  std::vector<HeapBlock> index_ = {HeapBlock{}};  ///< The last block is open.
};

}  // namespace

uint64_t write_heap(std::span<Run> runs, const File& scratch, Appender& output, FileHeader& header,
                    const StopSignal& stop) {
  std::vector<RunStrings> sources;
  sources.reserve(runs.size());
  std::vector<RunStrings*> queue;
  for (Run& run : runs) {
    if (sources.emplace_back(run, scratch).advance()) queue.push_back(&sources.back());
  }
  const auto later = [](const RunStrings* a, const RunStrings* b) { return a->text() > b->text(); };
  std::ranges::make_heap(queue, later);

  HeapOutput heap(output, stop);
  while (!queue.empty()) {
    std::ranges::pop_heap(queue, later);
    RunStrings& least = *queue.back();
    least.set_place(heap.add(least.header(), least.text()));
    if (least.advance()) {
      std::ranges::push_heap(queue, later);
    } else {
      queue.pop_back();
    }
  }
  return heap.finish(header);
}

}  // namespace trawl::store
