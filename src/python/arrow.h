#pragma once

#include <functional>
#include <optional>

#include "python/column.h"

// Arrow's C data and stream interfaces, whose layouts Arrow's specification fixes.

namespace trawl::python {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// Gives nothing after the last batch. What it throws becomes the stream's error.
using NextBatch = std::function<std::optional<Column>()>;

/// Arrow's name for the type; for an enum, that of its codes.
const char* format_of(Form form);

ArrowSchema export_schema(const Shape& shape);

/// `next` must keep `row` alive. The batches need neither.
ArrowArrayStream export_stream(const Shape& row, NextBatch next);

}  // namespace trawl::python
