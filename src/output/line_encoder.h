#pragma once

#include <vector>

#include "output/layouts.h"
#include "vector/row_sink.h"

namespace trawl::output {

/// Turns batches into the text of a Layout.
///
/// This is the hot path of most queries. Room is checked once a row; common cells are then written
/// without a call, in whole blocks that may run past their end. Any other goes to
/// Layout::append_cell.
class LineEncoder {
 public:
  LineEncoder(TypeRef row_type, Layout layout);

  const Layout& layout() const { return layout_; }

  /// Safe on any thread.
  void encode(const RowBatch& batch, ByteBuffer& out) const;

 private:
  enum class Writer : uint8_t { kText, kShownText, kChoice, kInteger, kAddress, kSubnet, kOther };

  /// Text in `arena_`, so a block past its end may be read.
  struct Piece {
    const char* data = nullptr;
    size_t size = 0;
  };

  struct Column {
    Vector values;
    Writer writer = Writer::kOther;
    Piece before;
    /// For kChoice: `before` and then the cell, for each Bool or each alternative without a value.
    const Piece* choices = nullptr;
    TypeRef type = nullptr;
  };

  Piece keep(std::string_view text);
  Writer writer_for(TypeRef type) const;
  const Piece* list_choices(TypeRef type, std::string_view before);

  template <bool kQuoted>
  void encode_rows(std::span<const Column> columns, const RowBatch& batch, ByteBuffer& out) const;

  /// Writes any cell at `at`. Returns its end, which has room for a row after it.
  char* write_slowly(char* at, const Column& column, const RowBatch& batch, size_t row,
                     ByteBuffer& out) const;

  Layout layout_;
  Arena arena_;
  std::vector<Column> columns_;
  Piece after_row_;
  Piece null_;
  size_t row_room_ = 0;
};

}  // namespace trawl::output
