#pragma once

#include "python/shape.h"
#include "vector/row_sink.h"

// A chunk is a batch of rows as bytes that need no snapshot. It is how they go from a run's threads
// to its caller, and from a Dask worker to its client.
//
// Its columns come depth first, and each part of one is padded to 8 bytes: a ChunkHeader; if there
// are nulls, a byte for each value, which is 0 for null; then the values, or the 8-byte end of each
// text or list; then the texts.

namespace trawl::python {

struct ChunkHeader {
  size_t size = 0;
  size_t nulls = 0;
};

constexpr size_t padded(size_t bytes) { return (bytes + 7) & ~size_t{7}; }

/// Throws a Fault for a value that has no such form.
void encode_chunk(const Shape& row, const RowBatch& batch, ByteBuffer& out);

}  // namespace trawl::python
