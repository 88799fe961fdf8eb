#include "store/string_set.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "store/format.h"

namespace trawl::store {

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

StringSet::Sorted StringSet::take_sorted() {
  std::vector<uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t number) { return text_of(number); });

  Sorted sorted{.ranks = std::vector<uint32_t>(size())};
  sorted.heap.reserve(bytes_.size() + size() * sizeof(uint32_t));
  for (uint32_t rank = 0; rank < order.size(); ++rank) {
    const std::string_view text = text_of(order[rank]);
    const uint32_t flag = is_plain_text(text) ? kPlainText : 0;
    sorted.heap += bytes_in_one(static_cast<uint32_t>(text.size()) | flag);
    sorted.heap += text;
    sorted.ranks[order[rank]] = rank;
  }
  bytes_.clear();
  starts_.resize(1);
  std::ranges::fill(slots_, Slot{});
  return sorted;
}

}  // namespace trawl::store
