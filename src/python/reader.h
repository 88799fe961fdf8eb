#pragma once

#include <deque>

#include "python/chunk_sink.h"
#include "python/column.h"
#include "python/statement.h"

namespace trawl::python {

/// A result, which can be read any number of times.
struct Rows {
  std::shared_ptr<const Statement> statement;
  std::shared_ptr<const Chunks> chunks;  ///< If null, each reading runs the statement.
};

/// A batch ends with the first chunk that brings it to either.
struct BatchSize {
  size_t rows;
  size_t bytes;
};

/// One reading of a result, in batches. For one thread at a time.
class Reader {
 public:
  Reader(Rows rows, BatchSize size);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  const Shape& shape() const { return rows_.statement->shape(); }
  StopSignal& stop() { return stop_; }

  /// Nothing after the last.
  std::optional<Column> next();

  /// Makes every batch now, so that `next` cannot fail.
  void read_ahead();

 private:
  void advance();
  void take(std::string_view chunks);
  void end_batch();

  Rows rows_;
  BatchSize size_;
  StopSignal stop_;
  ChunkSink sink_;
  Advance run_;
  size_t next_chunks_ = 0;
  bool ended_ = false;
  Column batch_;
  size_t batch_bytes_ = 0;
  size_t all_bytes_ = 0;
  std::deque<Column> ready_;
};

}  // namespace trawl::python
