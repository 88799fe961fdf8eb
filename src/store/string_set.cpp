#include "store/string_set.h"

#include <algorithm>

#include <array>
#include <bit>
#include <cstring>
#include "base/hash.h"
#include "store/format.h"

namespace trawl::store {
namespace {

/// Those from `start` on, and zeros past the end, as a number that sorts as they do.
uint64_t eight_bytes(std::string_view text, size_t start) {
  std::array<char, sizeof(uint64_t)> bytes{};
  if (start + bytes.size() <= text.size()) {
    std::memcpy(bytes.data(), &text[start], bytes.size());
  } else if (start < text.size()) {
    text.copy(bytes.data(), bytes.size(), start);
  }
  return __builtin_bswap64(std::bit_cast<uint64_t>(bytes));
}

}  // namespace

uint32_t StringSet::add(std::string_view text) {
  if (starts_.size() * 2 > slots_.size()) grow();
  const auto hash = static_cast<uint32_t>(hash_bytes(text));
  for (size_t i = hash;; ++i) {
    Slot& slot = slots_[i & (slots_.size() - 1)];
    if (slot.number == UINT32_MAX) {
      slot = {hash, size()};
      bytes_ += text;
      starts_.push_back(bytes_.size());
      return slot.number;
    }
    if (slot.hash == hash && text_of(slot.number) == text) return slot.number;
  }
}

void StringSet::grow() {
  std::vector<Slot> larger(std::max<size_t>(slots_.size() * 2, 256));
  for (const Slot& slot : slots_) {
    if (slot.number == UINT32_MAX) continue;
    size_t i = slot.hash;
    while (larger[i & (larger.size() - 1)].number != UINT32_MAX) ++i;
    larger[i & (larger.size() - 1)] = slot;
  }
  slots_ = std::move(larger);
}

void StringSet::sort_from(size_t depth, std::span<SortKey> keys) const {
  constexpr size_t kFewestKeys = 8;
  constexpr size_t kDeepest = 64;
  if (keys.size() < kFewestKeys || depth >= kDeepest) {
    std::ranges::sort(keys, {}, [&](const SortKey& key) { return text_of(key.number); });
    return;
  }
  for (SortKey& key : keys) key.bytes = eight_bytes(text_of(key.number), depth);
  std::ranges::sort(keys, {}, &SortKey::bytes);
  for (size_t first = 0, end = 0; first < keys.size(); first = end) {
    while (end < keys.size() && keys[end].bytes == keys[first].bytes) ++end;
    if (end - first > 1) sort_from(depth + sizeof(uint64_t), keys.subspan(first, end - first));
  }
}

StringSet::Sorted StringSet::take_sorted() {
  std::vector<SortKey> order(size());
  for (uint32_t number = 0; number < order.size(); ++number) order[number].number = number;
  sort_from(0, order);
  Sorted sorted{.ranks = std::vector<uint32_t>(size())};
  sorted.heap.reserve(bytes_.size() + size() * sizeof(uint32_t));
  for (uint32_t rank = 0; rank < order.size(); ++rank) {
    const std::string_view text = text_of(order[rank].number);
    const uint32_t flag = is_plain_text(text) ? kPlainText : 0;
    sorted.heap += bytes_in_one(static_cast<uint32_t>(text.size()) | flag);
    sorted.heap += text;
    sorted.ranks[order[rank].number] = rank;
  }
  bytes_.clear();
  starts_.resize(1);
  std::ranges::fill(slots_, Slot{});
  return sorted;
}

}  // namespace trawl::store
