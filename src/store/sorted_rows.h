#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "value/view.h"

// An index is the rows of a column in the order of their values. It holds no values itself.

namespace trawl::store {

std::vector<uint32_t> sorted_rows(const View& view, ColumnId column);

/// View::find_rows, given the row at each position of that order.
std::optional<std::vector<uint32_t>> search_sorted(const View& view, ColumnId column,
                                                   const std::function<uint32_t(uint32_t)>& row_at,
                                                   std::span<const ValueRange> ranges, size_t most);

}  // namespace trawl::store
