#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <span>
#include <utility>

// A stable sort by a 64-bit key, from its leading bits down. Each pass divides only the range that
// the keys span, so bits that they share cost nothing. There may be up to 2^32 - 1 items, and
// `spare` is scratch for as many.

namespace trawl {

/// One pass. Calls `visit(first, count)` for each bucket of several items, which is then in its
/// place but not yet in order. Returns false, having done nothing, if all keys are equal.
template <class Item, class Key, class Visit>
bool radix_split(std::span<Item> items, Item* spare, Key key, Visit visit) {
  constexpr int kMostBits = 10;
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  for (const Item& item : items) {
    least = std::min<uint64_t>(least, key(item));
    greatest = std::max<uint64_t>(greatest, key(item));
  }
  if (least >= greatest) return false;
  const int bits = std::min<int>(std::bit_width(items.size()), kMostBits);
  const int shift = std::max(static_cast<int>(std::bit_width(greatest - least)) - bits, 0);
  const auto bucket_of = [&](uint64_t number) { return (number - least) >> shift; };
  std::array<uint32_t, size_t{1} << kMostBits> room;
  const std::span<uint32_t> ends(room.data(), bucket_of(greatest) + 1);
  std::ranges::fill(ends, 0);
  for (const Item& item : items) ++ends[bucket_of(key(item))];
  uint32_t begin = 0;
  for (uint32_t& end : ends) begin += std::exchange(end, begin);
  for (const Item& item : items) spare[ends[bucket_of(key(item))]++] = item;
  std::copy_n(spare, items.size(), items.begin());
  begin = 0;
  for (const uint32_t end : ends) {
    if (end - begin > 1) visit(begin, end - begin);
    begin = end;
  }
  return true;
}

template <class Item, class Key>
void radix_sort(std::span<Item> items, Item* spare, Key key) {
  constexpr size_t kFew = 20;
  if (items.size() > kFew) {
    radix_split(items, spare, key, [&](size_t first, size_t count) {
      if (count > kFew) radix_sort(items.subspan(first, count), spare, key);
    });
  }
  // No item is now more than a few places from its own.
  for (size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    size_t at = i;
    for (; at > 0 && key(item) < key(items[at - 1]); --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

}  // namespace trawl
