#pragma once

#include <span>

#include "base/byte_buffer.h"
#include "python/shape.h"

namespace trawl::python {

/// Values in Arrow's layout, but with a byte wherever that has a bit. A batch of rows is a column
/// of records.
struct Column {
  /// The shape must outlive it.
  explicit Column(const Shape& of);

  /// Takes the values of one chunk off `chunks`.
  void append(std::string_view& chunks);

  /// Makes room for as much as `other` holds, and a little more.
  void reserve_like(const Column& other);

  bool is_null(size_t index) const { return nulls > 0 && present.view()[index] == 0; }

  template <class T>
  T value(size_t index) const {
    return reinterpret_cast<const T*>(values.view().data())[index];
  }

  std::string_view text(size_t index) const {
    return values.view().substr(offsets[index], offsets[index + 1] - offsets[index]);
  }

  const Shape* shape;
  size_t size = 0;
  size_t nulls = 0;
  ByteBuffer present;  ///< Empty if there are no nulls.
  ByteBuffer values;   ///< Or the bytes of the texts.
  std::vector<int64_t> offsets;
  std::vector<Column> children;
};

}  // namespace trawl::python
