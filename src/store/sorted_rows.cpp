#include "store/sorted_rows.h"

#include <algorithm>
#include <ranges>

#include "value/compare.h"

namespace trawl::store {

std::vector<uint32_t> sorted_rows(const View& view, ColumnId column) {
  constexpr uint32_t kRowsAtOnce = 4096;
  const ColumnInfo info = view.info(column);
  Arena arena;
  std::vector<std::pair<Word, uint32_t>> entries;
  entries.reserve(info.rows);
  std::vector<Word> values;
  while (entries.size() < info.rows) {
    values.resize(std::min<size_t>(kRowsAtOnce, info.rows - entries.size()));
    view.read_run(column, entries.size(), values, arena);
    for (const Word value : values) entries.emplace_back(value, entries.size());
  }
  std::ranges::sort(entries, [&](const auto& a, const auto& b) {
    if (!is_boxed(a.first) && !is_boxed(b.first)) return a < b;
    const auto order = compare_values(view, info.type, a.first, b.first);
    return order != 0 ? order < 0 : a.second < b.second;
  });
  const auto rows = std::views::values(entries);
  return {rows.begin(), rows.end()};
}

std::optional<std::vector<uint32_t>> search_sorted(const View& view, ColumnId column,
                                                   const std::function<uint32_t(uint32_t)>& row_at,
                                                   std::span<const ValueRange> ranges,
                                                   size_t most) {
  const ColumnInfo info = view.info(column);
  Arena arena;
  // The first position from `begin` up to `end` whose value is past `bound`, or at it if that
  // counts.
  const auto first_past = [&](uint32_t begin, uint32_t end, Word bound, bool or_at) {
    const auto is_before = [&](uint32_t position) {
      Word value = kNull;
      view.read_run(column, row_at(position), {&value, 1}, arena);
      const auto order = compare_values(view, info.type, value, bound);
      return or_at ? order < 0 : order <= 0;
    };
    const auto positions = std::views::iota(begin, end);
    return begin + static_cast<uint32_t>(std::ranges::partition_point(positions, is_before) -
                                         positions.begin());
  };
  std::vector<uint32_t> rows;
  for (const ValueRange& range : ranges) {
    const uint32_t begin = first_past(0, info.rows, range.low, !range.without_low);
    // Most ranges are short, so their end is looked for nearby first.
    uint32_t end = range.high ? begin : info.rows;
    for (uint64_t reach = 1, limit = end; range.high && end == limit && end < info.rows;
         reach *= 8) {
      limit = std::min<uint64_t>(end + reach, info.rows);
      end = first_past(end, limit, *range.high, range.without_high);
    }
    if (rows.size() + (end - begin) > most) return std::nullopt;
    for (uint32_t position = begin; position < end; ++position) rows.push_back(row_at(position));
  }
  return rows;
}

}  // namespace trawl::store
