#include "ingest/line_chunks.h"

#include <algorithm>

namespace trawl::ingest {

LineChunks::LineChunks(const File& file, uint64_t skipped, size_t chunk_bytes)
    : file_(file),
      start_(skipped),
      end_(std::max(file.size(), skipped)),
      chunk_bytes_(chunk_bytes) {}

std::string_view LineChunks::read(size_t chunk, std::string& buffer) const {
  // The byte before a chunk tells whether a line starts with it.
  const size_t before = chunk == 0 ? 0 : 1;
  const uint64_t from = start_ + chunk * chunk_bytes_ - before;
  size_t size = 0;
  const auto read_more = [&](size_t bytes) {
    bytes = std::min<uint64_t>(bytes, end_ - from - size);
    buffer.resize(std::max(buffer.size(), size + bytes));
    const size_t count = file_.read_at(from + size, {&buffer[size], bytes});
    size += count;
    return count > 0;
  };
  const auto line_end_from = [&](size_t offset) {
    return std::min(std::string_view(buffer.data(), size).find('\n', offset), size);
  };

  read_more(before + chunk_bytes_);
  const size_t first = chunk == 0 ? 0 : line_end_from(0) + 1;
  if (first >= size) return {};
  size_t last = line_end_from(size - 1);
  while (last == size && read_more(size / 32 + 1)) last = line_end_from(last);
  return {&buffer[first], std::min(last + 1, size) - first};
}

}  // namespace trawl::ingest
