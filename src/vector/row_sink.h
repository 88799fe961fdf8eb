#pragma once

#include <span>
#include <string_view>

#include "base/byte_buffer.h"
#include "value/view.h"
#include "vector/vector.h"

namespace trawl {

/// Some rows of a result: a vector for each field of its row type.
struct RowBatch {
  const View& view;
  std::span<const Vector> columns;
  size_t rows;
};

/// Where a run's rows go. Workers turn batches into bytes side by side, and the thread that drives
/// the run hands those over in the order of the rows.
class RowSink {
 public:
  virtual ~RowSink() = default;

  /// Called once, before anything else, with a record type.
  virtual void begin(TypeRef row_type) = 0;

  /// Called from any thread, for batches in any order, and perhaps for some that are then dropped.
  /// May throw a Fault.
  virtual void encode(const RowBatch& batch, ByteBuffer& out) const = 0;

  /// Takes what `encode` made of the next `rows` rows, at least one.
  virtual void write(std::string_view encoded, size_t rows) = 0;

  /// Called once, after the last row of a run that succeeded.
  virtual void finish() = 0;
};

}  // namespace trawl
