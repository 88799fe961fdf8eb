#pragma once

#include <deque>
#include <vector>

#include "exec/spill/packing.h"
#include "exec/worker.h"

namespace trawl {
class SpillFile;
}

namespace trawl::exec {

/// The columns of rows on disk: any sort keys, then the row's position in plain evaluation, then
/// the rest. Tapes are in the order of the keys and then the position.
struct RowFormat {
  std::vector<TypeRef> types;
  std::vector<bool> descending;  ///< For each sort key.

  size_t position() const { return descending.size(); }
};

/// Rows in a file, page after page.
struct Tape {
  struct Extent {
    uint64_t offset;
    size_t bytes;
    size_t rows;
  };

  const SpillFile* file = nullptr;
  std::vector<Extent> pages;
  size_t rows = 0;

  /// Its cells, row after row. Resets `arena` first.
  std::span<const Word> read_page(size_t index, const RowFormat& format, Arena& arena) const;
};

class TapeWriter {
 public:
  /// A page is written once it has so many bytes or rows.
  struct PageSize {
    size_t bytes;
    size_t rows;
  };

  TapeWriter(const RowFormat& format, SpillFile& file, Arena& lasting, PageSize page_size)
      : file_(file), page_size_(page_size), page_(format.types, lasting), tape_{&file} {}

  void add(const Word* row);
  void add(std::span<const Vector> columns, Selection rows);
  Tape finish();

 private:
  void write_if_full();
  void write_page();

  SpillFile& file_;
  PageSize page_size_;
  Page page_;
  Tape tape_;
};

/// Reads tapes as one, in order, holding a page of each.
class TapeMerger {
 public:
  /// Values are unpacked in arenas of `depth`.
  TapeMerger(std::span<const Tape> tapes, const RowFormat& format, Worker& worker, unsigned depth);

  /// The next rows, at most a batch, which are valid until the next call. None at the end.
  std::span<const Word* const> next();

 private:
  struct Reader {
    Reader(const Tape& source, std::pmr::memory_resource* memory, unsigned depth)
        : tape(source), arena(memory, depth) {}

    const Tape& tape;
    Arena arena;
    size_t next_page = 0;
    const Word* end = nullptr;  ///< Of the page's cells.
  };

  /// The next row of a tape.
  struct Head {
    const Word* row;
    Reader* reader;
  };

  const Word* read_page(Reader& reader) const;
  bool before(const Word* a, const Word* b) const;
  void sink_first();

  const RowFormat& format_;
  Worker& worker_;
  std::deque<Reader> readers_;
  std::vector<Head> heap_;  ///< The earliest first.
  std::vector<const Word*> rows_;
};

}  // namespace trawl::exec
