#include "builtins/index_search.h"

#include <algorithm>

#include "value/address.h"

namespace trawl::builtins {
namespace {

/// Finding a row and what it lies in costs as much as scanning so many.
constexpr size_t kRowsPerMatch = 128;
constexpr size_t kAlwaysFew = 16;

using Ranges = std::vector<ValueRange>;

/// Subnets are ordered by their length first, and keep their host bits.
ValueRange subnets_in(const IpSubnet& block, int length, Arena& arena) {
  return {make_subnet(arena, {block.first(), length}), make_subnet(arena, {block.last(), length})};
}

Ranges within(const IpSubnet& subnet, TypeRef field, Arena& arena) {
  if (field->is(TypeKind::kIpAddress))
    return {{make_address(arena, subnet.first()), make_address(arena, subnet.last())}};
  Ranges ranges;
  for (int length = subnet.length; length <= subnet.address.width(); ++length)
    ranges.push_back(subnets_in(subnet, length, arena));
  return ranges;
}

Ranges holding(const IndexTest& test, Arena& arena) {
  const IpAddress address = address_of(test.value);
  const int longest =
      test.type->is(TypeKind::kIpSubnet) ? subnet_of(test.value).length : address.width();
  Ranges ranges;
  for (int length = 0; length <= longest; ++length)
    ranges.push_back(subnets_in({address, length}, length, arena));
  return ranges;
}

ValueRange between(std::span<const IndexTest> comparisons) {
  ValueRange range;
  for (const auto& [op, type, value] : comparisons) {
    const bool strict = op.size() == 1;
    if (op[0] != '<') std::tie(range.low, range.without_low) = std::pair(value, strict);
    if (op[0] != '>') std::tie(range.high, range.without_high) = std::pair(value, strict);
  }
  return range;
}

/// Nothing if null is sought: a row under a record that is null can hold anything.
std::optional<Ranges> ranges_for(const View& view, std::span<const IndexTest> tests, TypeRef field,
                                 Arena& arena) {
  if (std::ranges::count(tests, kNull, &IndexTest::value) > 0) return std::nullopt;
  const IndexTest& test = tests[0];
  if (test.op == "holds") return holding(test, arena);
  if (test.op != "in") return Ranges{between(tests)};
  if (test.type->is(TypeKind::kIpSubnet)) return within(subnet_of(test.value), field, arena);
  Ranges ranges;
  for (const Word value : elements_of(view, test.value, arena)) {
    if (value == kNull) return std::nullopt;
    ranges.push_back({value, value});
  }
  return ranges;
}

}  // namespace

Word search_index(const View& view, std::string_view path, std::span<const IndexTest> tests,
                  Arena& arena) {
  const std::optional<ColumnId> column = find_column(view, path);
  if (!column) return kNull;
  const ColumnInfo info = view.info(*column);
  const size_t most = kAlwaysFew + info.rows / kRowsPerMatch;
  const std::optional<Ranges> ranges = ranges_for(view, tests, info.type, arena);
  constexpr size_t kPrefixLengths = 129;
  if (!ranges || ranges->size() > std::max(most, kPrefixLengths)) return kNull;
  std::optional<std::vector<uint32_t>> rows = view.find_rows(*column, *ranges, most);
  if (!rows) return kNull;

  std::ranges::sort(*rows);
  std::vector<Word> level;
  level.reserve(rows->size());
  for (const uint32_t row : *rows) level.push_back(stored_row(*column, row));
  std::vector<Word> found;
  while (!level.empty() && level[0] != view.network()) {
    level.erase(std::unique(level.begin(), level.end()), level.end());
    if (view.info(column_of(view.parent(level[0]))).type->is_collection()) {
      found.insert(found.end(), level.begin(), level.end());
    }
    for (Word& stored : level) stored = view.parent(stored);
  }
  const NewWords list = allocate_list(arena, found.size());
  std::ranges::partial_sort_copy(found, list.parts);
  return list.word;
}

}  // namespace trawl::builtins
