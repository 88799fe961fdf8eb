#include "store/mapped_file.h"

#include <fmt/core.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

#include "base/error.h"

namespace trawl::store {
namespace {

/// The same as `hash_bytes`, by the library's code for this machine's widest instructions.
uint64_t hash_of_block(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

MappedFile::MappedFile(const File& file) : path_(file.path()), mapping_(file.map()) {
  require(mapping_.size >= sizeof header_ + Arena::kPadding, "it is cut short");
  header_ = load_stored<FileHeader>(mapping_.data.get());
  if (header_.magic != kMagic) refuse("is not a Trawl snapshot");
  if (header_.version != kFormatVersion) {
    refuse(fmt::format("has format version {}, but this Trawl reads version {}; import it again",
                       header_.version, kFormatVersion));
  }
  require_checksum(checked_part(header_), header_.checksum);
  require(header_.file_bytes <= mapping_.size, "it is cut short");
  require(header_.file_bytes == mapping_.size, "it is longer than it was written");
}

std::string_view MappedFile::bytes(uint64_t offset, uint64_t size) const {
  const uint64_t end = mapping_.size - Arena::kPadding;
  require(offset <= end && size <= end - offset, "a part of it lies past its end");
  return {mapping_.data.get() + offset, size};
}

void MappedFile::require_checksum(std::string_view bytes, uint64_t checksum) const {
  require(hash_of_block(bytes) == checksum, "a checksum does not match");
}

void MappedFile::damaged(std::string_view how) const {
  refuse(fmt::format("is damaged: {}; import the snapshot again", how));
}

void MappedFile::refuse(std::string_view complaint) const {
  throw Error(Error::Kind::kInput, fmt::format("{} {}", path_, complaint));
}

// calloc leaves the pages of a large array untouched until they are used.
VerifiedBlocks::VerifiedBlocks(size_t count)
    : left_(count), flags_(static_cast<bool*>(std::calloc(count + 1, sizeof(bool))), std::free) {
  if (!flags_) throw std::bad_alloc();
}

}  // namespace trawl::store
