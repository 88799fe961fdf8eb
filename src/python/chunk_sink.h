#pragma once

#include <functional>

#include "python/chunk.h"

namespace trawl::python {

/// Hands a run's rows on as chunks, one or more at a time.
class ChunkSink final : public RowSink {
 public:
  using Take = std::function<void(std::string_view chunks)>;

  ChunkSink(const Shape& row, Take take) : row_(row), take_(std::move(take)) {}

  void begin(TypeRef /*row_type*/) override {}
  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    encode_chunk(row_, batch, out);
  }
  void write(std::string_view encoded, size_t /*rows*/) override { take_(encoded); }
  void finish() override {}

 private:
  const Shape& row_;
  Take take_;
};

}  // namespace trawl::python
