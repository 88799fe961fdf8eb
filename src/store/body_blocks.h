#pragma once

#include <vector>

#include "store/appender.h"
#include "store/mapped_file.h"

// Raw command output and other bodies stay out of the dictionary, in blocks compressed with zstd.
// A body's *locator* is its block's offset in the file, then 16 bits for its place in the block.

namespace trawl::store {

/// Gathers bodies into a block. For one thread.
class BodyBlockWriter {
 public:
  /// Whether `body` belongs in the next block.
  bool is_full_for(std::string_view body) const;

  /// Gives the body's place in the block. It must last until the block is written.
  Word add(std::string_view body);

  /// Writes the block and starts another. Gives what to add to a place to make it a locator.
  Word flush(Appender& output);

 private:
  void pack(std::string_view bytes, bool is_last);

  std::string plain_;
  std::string_view large_;  ///< The rest of the block, if that is too much to copy.
  std::string packed_;
  size_t packed_bytes_ = 0;
};

/// Replaces each locator in `words` with its body, boxed in `arena`. Nulls stay.
void load_bodies(const MappedFile& file, std::span<Word> words, Arena& arena);

}  // namespace trawl::store
