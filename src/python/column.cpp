#include "python/column.h"

#include <algorithm>

#include "base/error.h"
#include "python/chunk.h"

namespace trawl::python {
namespace {

std::string_view take(std::string_view& chunks, size_t bytes) {
  expect(padded(bytes) <= chunks.size(), "a whole chunk");
  const std::string_view taken = chunks.substr(0, bytes);
  chunks.remove_prefix(padded(bytes));
  return taken;
}

void fill_with_ones(ByteBuffer& bytes, size_t size) {
  const size_t missing = size - bytes.size();
  bytes.commit(std::fill_n(bytes.reserve(missing), missing, 1));
}

}  // namespace

Column::Column(const Shape& of) : shape(&of) {
  if (of.has_offsets()) offsets.push_back(0);
  children.reserve(of.children.size());
  for (const Shape& child : of.children) children.emplace_back(child);
}

void Column::append(std::string_view& chunks) {
  const auto header =
      *reinterpret_cast<const ChunkHeader*>(take(chunks, sizeof(ChunkHeader)).data());
  if (header.nulls > 0) {
    fill_with_ones(present, size);
    present.append(take(chunks, header.size));
  }
  size += header.size;
  nulls += header.nulls;
  if (nulls > 0) fill_with_ones(present, size);

  size_t bytes = header.size * shape->width();
  if (shape->has_offsets()) {
    const auto* ends =
        reinterpret_cast<const int64_t*>(take(chunks, header.size * sizeof(int64_t)).data());
    const int64_t start = offsets.back();
    const auto added = offsets.insert(offsets.end(), ends, ends + header.size);
    std::for_each(added, offsets.end(), [start](int64_t& end) { end += start; });
    if (shape->is_text()) bytes = offsets.back() - start;
  }
  values.append(take(chunks, bytes));
  for (Column& child : children) child.append(chunks);
}

void Column::reserve_like(const Column& other) {
  const auto ample = [](size_t count) { return count + count / 8; };
  values.reserve(ample(other.values.size()));
  offsets.reserve(ample(other.offsets.size()));
  for (size_t i = 0; i < children.size(); ++i) children[i].reserve_like(other.children[i]);
}

}  // namespace trawl::python
