#pragma once

#include <array>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "store/frame.h"

// The structures of a snapshot file, as docs/store-format.md describes them. Offsets count bytes
// from the start of the file.

namespace trawl::store {

inline constexpr std::array<char, 8> kMagic = {'\x89', 'T', 'R', 'A', 'W', 'L', '\r', '\n'};
inline constexpr uint32_t kFormatVersion = 1;

/// So many codes share a checksum.
inline constexpr uint32_t kBlockRows = 1024;

/// The strings that start within so many bytes of the heap share a checksum.
inline constexpr uint32_t kHeapBlockBytes = 2048;

/// A column's table of words has at most so many.
inline constexpr uint32_t kLargestTable = 1024;

/// A column has fewer rows than this, and the heap fewer bytes.
inline constexpr uint64_t kCountLimit = UINT32_MAX - 1;

struct FileHeader {
  std::array<char, 8> magic = kMagic;
  uint32_t version = kFormatVersion;
  uint32_t devices = 0;
  uint64_t file_bytes = 0;
  uint64_t id = 0;
  int64_t created = 0;
  uint64_t heap_offset = 0;
  uint64_t heap_index_offset = 0;
  uint32_t heap_bytes = 0;
  uint32_t column_count = 0;
  uint64_t directory_offset = 0;  ///< The ColumnEntries in order of path, then their texts.
  uint64_t directory_bytes = 0;
  uint64_t directory_checksum = 0;
  uint64_t checksum = 0;  ///< Of all that is above.
};

/// The heap's index has one for each block, and one more that marks the end.
struct HeapBlock {
  uint64_t first = 0;     ///< The place of the first string that starts in or after the block.
  uint64_t checksum = 0;  ///< Of the bytes from there to the next block's `first`.
};

/// An array is its codes, then a checksum for each block of them. Without width it has neither.
struct ArrayEntry {
  Frame frame;
  uint64_t offset = 0;
  uint64_t rows = 0;

  uint64_t code_bytes() const { return rows * frame.width; }
  uint64_t blocks() const { return frame.width == 0 ? 0 : (rows + kBlockRows - 1) / kBlockRows; }
  uint64_t bytes() const { return code_bytes() + blocks() * sizeof(uint64_t); }
};

/// Text that follows the directory's entries.
struct TextEntry {
  uint32_t start = 0;
  uint32_t size = 0;
};

struct ColumnEntry {
  TextEntry path;
  TextEntry type;
  ArrayEntry values;
  ArrayEntry table;  ///< If it has rows, `values` holds indexes into it.
};

template <class T>
std::string_view bytes_in(std::span<T> objects) {
  static_assert(std::has_unique_object_representations_v<T>, "Padding must not reach a file.");
  return {reinterpret_cast<const char*>(objects.data()), objects.size_bytes()};
}

template <class T>
std::string_view bytes_in_one(const T& object) {
  return bytes_in(std::span(&object, 1));
}

/// Element `index` of an array that need not be aligned.
template <class T>
T load_stored(const char* array, size_t index = 0) {
  T object;
  std::memcpy(&object, array + index * sizeof object, sizeof object);
  return object;
}

/// The part of a header that its checksum covers.
inline std::string_view checked_part(const FileHeader& header) {
  return bytes_in_one(header).substr(0, offsetof(FileHeader, checksum));
}

}  // namespace trawl::store
