#include "value/address_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.h"
#include "base/radix_sort.h"

namespace trawl {
namespace {

/// The ranges of a Set, read in place. Each is a byte for the family, then its two ends.
class Ranges {
 public:
  static constexpr size_t kBytes = 1 + 2 * sizeof(AddressBits);

  explicit Ranges(Word set) : bytes_(bytes_of(set)) {}

  size_t size() const { return bytes_.size() / kBytes; }

  AddressRange operator[](size_t index) const {
    const char* at = bytes_.data() + index * kBytes;
    AddressRange range{{*at != 0}, {*at != 0}};
    std::memcpy(&range.first.bits, at + 1, sizeof(AddressBits));
    std::memcpy(&range.last.bits, at + 1 + sizeof(AddressBits), sizeof(AddressBits));
    return range;
  }

  /// The index of the first range that ends at `address` or later.
  size_t reaching(const IpAddress& address) const {
    const auto indexes = std::views::iota(size_t{0}, size());
    const auto ends_before = [&](size_t i) { return (*this)[i].last < address; };
    return std::ranges::partition_point(indexes, ends_before) - indexes.begin();
  }

  /// `ranges` must be ascending, and must not touch.
  static Word box(Arena& arena, const std::vector<AddressRange>& ranges) {
    auto [word, at] = allocate_bytes(arena, ranges.size() * kBytes);
    for (const AddressRange& range : ranges) {
      *at = range.first.v6 ? 1 : 0;
      std::memcpy(at + 1, &range.first.bits, sizeof(AddressBits));
      std::memcpy(at + 1 + sizeof(AddressBits), &range.last.bits, sizeof(AddressBits));
      at += kBytes;
    }
    return word;
  }

 private:
  std::string_view bytes_;
};

std::pair<uint64_t, uint64_t> ipv4_ends(Word word, bool subnet) {
  const uint64_t hosts = subnet ? uint64_t{UINT32_MAX} >> (word >> 32) : 0;
  const uint64_t address = word & UINT32_MAX;
  return {address & ~hosts, address | hosts};
}

/// `next` starts no earlier than `range`.
bool touch(const AddressRange& range, const AddressRange& next) {
  return range.first.v6 == next.first.v6 &&
         (next.first.bits <= range.last.bits || next.first.bits - range.last.bits == 1);
}

/// Adds the parts of `range` that are in none of `holes`.
void subtract(AddressRange range, const Ranges& holes, std::vector<AddressRange>& out) {
  for (size_t i = holes.reaching(range.first); i < holes.size(); ++i) {
    const AddressRange hole = holes[i];
    if (hole.first > range.last) break;
    if (hole.first > range.first)
      out.push_back({range.first, {hole.first.v6, hole.first.bits - 1}});
    if (hole.last >= range.last) return;
    range.first.bits = hole.last.bits + 1;
  }
  out.push_back(range);
}

/// The largest subnet that starts where `range` does and stays within it.
IpSubnet leading_subnet(const AddressRange& range) {
  IpSubnet subnet{range.first, range.first.width()};
  while (subnet.length > 0) {
    const IpSubnet wider{range.first, subnet.length - 1};
    if (wider.first() != range.first || wider.last() > range.last) break;
    subnet = wider;
  }
  return subnet;
}

}  // namespace

Word make_set(Arena& arena, std::vector<AddressRange> ranges) {
  std::ranges::sort(ranges, {}, &AddressRange::first);
  size_t kept = 0;
  for (const AddressRange& range : ranges) {
    if (kept > 0 && touch(ranges[kept - 1], range)) {
      ranges[kept - 1].last = std::max(ranges[kept - 1].last, range.last);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
  return Ranges::box(arena, ranges);
}

Word set_of_subnets(Arena& arena, std::span<const Word> subnets) {
  // IPv4 ranges sort far quicker as one number each, and few are left once they are merged.
  std::vector<uint64_t> room(2 * subnets.size());
  size_t count = 0;
  std::vector<AddressRange> ranges;
  for (const Word word : subnets) {
    if (is_inline(word)) {
      const auto [first, last] = ipv4_ends(word, true);
      room[count++] = first << 32 | last;
    } else {
      ranges.push_back({subnet_of(word).first(), subnet_of(word).last()});
    }
  }
  const std::span<uint64_t> narrow(room.data(), count);
  radix_sort(narrow, room.data() + count, [](uint64_t range) { return range >> 32; });
  const size_t ipv6 = ranges.size();
  ranges.reserve(ipv6 + count);
  for (size_t i = 0; i < count;) {
    const uint64_t first = narrow[i] >> 32;
    uint64_t last = first;
    for (; i < count && narrow[i] >> 32 <= last + 1; ++i)
      last = std::max(last, narrow[i] & UINT32_MAX);
    AddressRange& range = ranges.emplace_back();
    range.first.bits = first;
    range.last.bits = last;
  }
  return ipv6 == 0 ? Ranges::box(arena, ranges) : make_set(arena, std::move(ranges));
}

Word set_union(Arena& arena, Word a, Word b) {
  std::vector<AddressRange> all;
  for (const Ranges ranges : {Ranges(a), Ranges(b)}) {
    for (size_t i = 0; i < ranges.size(); ++i) all.push_back(ranges[i]);
  }
  return make_set(arena, std::move(all));
}

Word set_difference(Arena& arena, Word a, Word b) {
  const Ranges ranges(a);
  std::vector<AddressRange> rest;
  for (size_t i = 0; i < ranges.size(); ++i) subtract(ranges[i], Ranges(b), rest);
  return Ranges::box(arena, rest);
}

Word set_intersection(Arena& arena, Word a, Word b) {
  // The work follows the left side of a difference, so that should be the smaller one.
  if (Ranges(a).size() > Ranges(b).size()) std::swap(a, b);
  return set_difference(arena, a, set_difference(arena, a, b));
}

bool set_contains(Word set, const AddressRange& range) {
  const Ranges ranges(set);
  const size_t index = ranges.reaching(range.last);
  return index < ranges.size() && ranges[index].first <= range.first;
}

void set_contains_ipv4(Word set, std::span<const Word> words, bool subnets, Word* out) {
  const Ranges ranges(set);
  // Before them all is one that holds nothing, so that every search ends on a range.
  std::vector<std::pair<int64_t, int64_t>> ends = {{-1, -1}};
  for (size_t i = 0; i < ranges.size() && !ranges[i].first.v6; ++i) {
    ends.emplace_back(ranges[i].first.bits, ranges[i].last.bits);
  }
  for (size_t row = 0; row < words.size(); ++row) {
    const auto [first, last] = ipv4_ends(words[row], subnets);
    size_t at = 0;
    for (size_t left = ends.size(); left > 1; left -= left / 2) {
      at +=
          left / 2 & -static_cast<size_t>(ends[at + left / 2].first <= static_cast<int64_t>(first));
    }
    out[row] = static_cast<int64_t>(last) <= ends[at].second ? 1 : 0;
  }
}

bool is_subset(Word part, Word whole) {
  const Ranges ranges(part);
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (!set_contains(whole, ranges[i])) return false;
  }
  return true;
}

std::strong_ordering compare_sets(Word a, Word b) {
  using Order = std::strong_ordering;
  const Ranges left(a);
  const Ranges right(b);
  for (size_t i = 0; i < left.size() && i < right.size(); ++i) {
    if (left[i].first != right[i].first) return left[i].first <=> right[i].first;
    // Where one range stops early, its Set either ends, or goes on with a greater address.
    if (left[i].last < right[i].last) return i + 1 == left.size() ? Order::less : Order::greater;
    if (left[i].last > right[i].last) return i + 1 == right.size() ? Order::greater : Order::less;
  }
  return left.size() <=> right.size();
}

std::vector<IpSubnet> covering_subnets(Word set) {
  const Ranges ranges(set);
  std::vector<IpSubnet> subnets;
  std::array<size_t, 2> per_family{};
  for (size_t i = 0; i < ranges.size(); ++i) {
    for (AddressRange rest = ranges[i];; rest.first.bits = subnets.back().last().bits + 1) {
      if (++per_family[rest.first.v6 ? 1 : 0] > kMostPrintedSubnets) {
        fail(fmt::format("a Set of more than {} subnets cannot be printed", kMostPrintedSubnets));
      }
      subnets.push_back(leading_subnet(rest));
      if (subnets.back().last() == rest.last) break;
    }
  }
  std::ranges::sort(subnets, {}, [](const IpSubnet& s) { return std::pair(s.length, s.address); });
  return subnets;
}

}  // namespace trawl
