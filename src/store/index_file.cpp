#include "store/index_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"

// The header, the rows, then a checksum for each block of them.

namespace trawl::store {
namespace {

struct IndexHeader {
  std::array<char, 8> magic = {'\x89', 'T', 'R', 'I', 'D', 'X', '\r', '\n'};
  uint32_t version = 1;
  uint32_t rows = 0;
  uint64_t subject = 0;  ///< A hash of the snapshot's id and the path.
};

IndexHeader header_for(const IndexFile::Subject& subject) {
  return {.rows = subject.rows, .subject = hash_bytes(subject.snapshot + ' ' + subject.path)};
}

size_t block_count(size_t rows) { return (rows + kBlockRows - 1) / kBlockRows; }
size_t checksums_offset(size_t rows) { return sizeof(IndexHeader) + rows * sizeof(uint32_t); }

/// It depends on the block's place too, so that blocks cannot change places unnoticed.
uint64_t checksum_of(std::span<const uint32_t> rows, size_t block) {
  const std::span<const uint32_t> rest = rows.subspan(block * kBlockRows);
  return hash_combine(hash_bytes(bytes_in(rest.first(std::min<size_t>(rest.size(), kBlockRows)))),
                      block);
}

}  // namespace

void IndexFile::write(const File& file, const Subject& subject, std::span<const uint32_t> rows) {
  std::vector<uint64_t> checksums(block_count(rows.size()));
  for (size_t block = 0; block < checksums.size(); ++block)
    checksums[block] = checksum_of(rows, block);
  file.write_at(0, bytes_in_one(header_for(subject)));
  file.write_at(sizeof(IndexHeader), bytes_in(rows));
  file.write_at(checksums_offset(rows.size()), bytes_in(std::span(checksums)));
}

IndexFile::IndexFile(const File& file, const Subject& subject)
    : path_(file.path()), rows_(subject.rows), verified_(block_count(rows_)) {
  require(file.size() == checksums_offset(rows_) + block_count(rows_) * sizeof(uint64_t),
          "it has the wrong size");
  mapping_ = file.map();
  require(std::string_view(mapping_.data.get(), sizeof(IndexHeader)) ==
              bytes_in_one(header_for(subject)),
          "its header is wrong");
}

uint32_t IndexFile::row_at(uint32_t position) const {
  const char* data = mapping_.data.get();
  const std::span rows(reinterpret_cast<const uint32_t*>(data + sizeof(IndexHeader)), rows_);
  if (const size_t block = position / kBlockRows; !verified_.has(block)) {
    require(
        checksum_of(rows, block) == load_stored<uint64_t>(data + checksums_offset(rows_), block),
        "a checksum does not match");
    verified_.add(block);
  }
  require(rows[position] < rows_, "a row is out of range");
  return rows[position];
}

void IndexFile::require(bool holds, std::string_view otherwise) const {
  if (holds) return;
  throw Error(
      Error::Kind::kInput,
      fmt::format("{} is damaged: {}; `trawl index create` builds it anew", path_, otherwise));
}

}  // namespace trawl::store
