#include "store/merged_column.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "store/format.h"

namespace trawl::store {
namespace {

/// The first row that each unit has in a table, by rank, and then the number of rows.
std::vector<uint64_t> first_rows(ColumnId table, std::span<const Run> runs) {
  size_t units = 0;
  for (const Run& run : runs) units += run.units.size();
  std::vector<uint64_t> rows(units + 1);
  const bool of_devices = table == device_column();
  const ColumnId offsets = column_tree()[column_tree()[table].parent].first_child;
  for (const Run& run : runs) {
    if (of_devices || table == kNetworkColumn) {
      for (const Unit& unit : run.units) rows[unit.rank] = unit.is_device == of_devices ? 1 : 0;
    } else if (const auto found = run.columns.find(offsets); found != run.columns.end()) {
      for (const Segment& segment : found->second.segments) {
        rows[run.units[segment.unit].rank] = segment.elements;
      }
    }
  }
  std::exclusive_scan(rows.begin(), rows.end(), rows.begin(), uint64_t{0});
  return rows;
}

/// Gathers words into chunks. For a column of offsets, it turns lengths into their running sum.
class Chunks {
 public:
  Chunks(uint64_t size, bool summing, const std::function<void(std::span<Word>)>& take)
      : words_(std::min<uint64_t>(size, 16 * kBlockRows)), summing_(summing), take_(take) {
    if (summing) append(1, [](std::span<Word> room) { room[0] = 0; });
  }

  /// Has `make` fill in `count` words, in one or more calls.
  template <class Make>
  void append(uint64_t count, Make make) {
    while (count > 0) {
      const size_t some = std::min<uint64_t>(count, words_.size() - used_);
      make(std::span(&words_[used_], some));
      used_ += some;
      count -= some;
      if (used_ == words_.size()) flush();
    }
  }

  void flush() {
    const std::span<Word> chunk(words_.data(), std::exchange(used_, 0));
    if (chunk.empty()) return;
    if (summing_) {
      std::inclusive_scan(chunk.begin(), chunk.end(), chunk.begin(), std::plus(), sum_);
      sum_ = chunk.back();
    }
    take_(chunk);
  }

 private:
  std::vector<Word> words_;
  size_t used_ = 0;
  bool summing_;
  Word sum_ = 0;
  const std::function<void(std::span<Word>)>& take_;
};

}  // namespace

MergedColumn::MergedColumn(ColumnId column, std::span<const Run> runs, const File& scratch)
    : spec_(column_tree()[column]), scratch_(scratch) {
  const std::vector<uint64_t> firsts = first_rows(spec_.table, runs);
  rows_ = firsts.back();
  if (rows_ >= kCountLimit) {
    throw Error(Error::Kind::kInput, fmt::format("a snapshot cannot hold {} rows of {}", rows_,
                                                 column_path(spec_.table)));
  }
  for (const Run& run : runs) {
    const auto found = run.columns.find(column);
    if (found == run.columns.end()) continue;
    for (const Segment& segment : found->second.segments) {
      pieces_.push_back({static_cast<uint32_t>(firsts[run.units[segment.unit].rank]), segment.words,
                         static_cast<uint32_t>(sources_.size())});
    }
    sources_.push_back({&run, &found->second});
  }
  std::ranges::sort(pieces_, {}, &Piece::first_row);
}

void MergedColumn::scan(const std::function<void(std::span<Word>)>& take) const {
  std::vector<SpillReader> readers;
  readers.reserve(sources_.size());
  for (const Source& source : sources_) {
    readers.emplace_back(scratch_, source.column->offset, source.column->bytes);
  }
  Chunks chunks(size(), spec_.role == Role::kOffsets, take);
  const auto fill = [word = fill_of(spec_)](std::span<Word> room) {
    std::ranges::fill(room, word);
  };
  uint64_t row = 0;
  for (const Piece& piece : pieces_) {
    const Source& source = sources_[piece.source];
    const Frame& frame = source.column->frame;
    chunks.append(piece.first_row - row, fill);
    chunks.append(piece.words, [&](std::span<Word> room) {
      const char* codes = readers[piece.source].take(room.size() * frame.width);
      decode_run(Decoder::of(frame, kFirstHeapRef), codes, room);
      if (frame.heap_count > 0) translate_refs(room, source.run->places);
    });
    row = piece.first_row + piece.words;
  }
  chunks.append(rows_ - row, fill);
  chunks.flush();
}

}  // namespace trawl::store
