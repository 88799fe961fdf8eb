#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "store/frame.h"

namespace trawl::store {

/// What is added to a snapshot in one piece: a device, or the rest of the network.
struct Unit {
  std::string name;
  uint64_t origin = 0;  ///< See SnapshotWriter::add_device.
  bool is_device = true;
  uint32_t rank = 0;  ///< Its place among all units, once that is known.
};

/// The words that one unit has in a column. Any further rows of its are the column's fill.
struct Segment {
  uint32_t unit = 0;  ///< Within the run.
  uint32_t words = 0;
  uint32_t elements = 0;  ///< In a column of offsets, whose words are lengths here: their sum.
};

struct SpilledColumn {
  Frame frame;  ///< Its heap references are indexes into the run's sorted strings.
  uint64_t offset = 0;
  uint64_t bytes = 0;
  std::vector<Segment> segments;  ///< In order of name, as their codes are.
};

/// Some units, as columns and sorted strings in the scratch file.
struct Run {
  std::vector<Unit> units;
  std::map<ColumnId, SpilledColumn> columns;
  uint64_t strings_offset = 0;
  uint64_t strings_bytes = 0;
  uint32_t string_count = 0;
  std::vector<uint32_t> places;  ///< Of each string in the snapshot's heap, once that is written.
  uint64_t bodies_digest = 0;    ///< A sum, so that it does not matter which run has which body.
};

/// Replaces each heap reference to place `p` with one to `places[p]`.
inline void translate_refs(std::span<Word> words, std::span<const uint32_t> places) {
  for (Word& word : words) {
    if (is_boxed(word)) word = heap_ref(places[place_of(word)]);
  }
}

/// Reads a part of the scratch file from start to end, a little at a time.
class SpillReader {
 public:
  SpillReader(const File& file, uint64_t offset, uint64_t bytes)
      : file_(&file), offset_(offset), left_(bytes) {}

  /// The next `bytes`, then kCodeSlack more that mean nothing. They last until the next call.
  const char* take(size_t bytes) {
    if (bytes > end_ - next_ || buffer_.empty()) refill(bytes);
    return &buffer_[std::exchange(next_, next_ + bytes)];
  }

 private:
  void refill(size_t bytes);

  const File* file_;
  uint64_t offset_;
  uint64_t left_;
  std::string buffer_;
  size_t next_ = 0;
  size_t end_ = 0;
};

}  // namespace trawl::store
