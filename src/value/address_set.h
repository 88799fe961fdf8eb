#pragma once

#include <compare>
#include <vector>

#include "value/address.h"

// A Set is boxed bytes: its ranges, ascending, no two of which touch. Equal Sets have equal bytes.

namespace trawl {

/// A Set that needs more subnets than this in either family cannot be printed.
inline constexpr size_t kMostPrintedSubnets = 20'000;

/// Both ends are included, and of one family.
struct AddressRange {
  IpAddress first;
  IpAddress last;
};

/// The ranges may overlap and come in any order.
Word make_set(Arena& arena, std::vector<AddressRange> ranges);

/// The Set of some subnets, none of which is null.
Word set_of_subnets(Arena& arena, std::span<const Word> subnets);

Word set_union(Arena& arena, Word a, Word b);
Word set_difference(Arena& arena, Word a, Word b);
Word set_intersection(Arena& arena, Word a, Word b);

inline bool is_empty_set(Word set) { return bytes_of(set).empty(); }
bool set_contains(Word set, const AddressRange& range);

/// `set_contains` for many IPv4 subnets, or addresses if not `subnets`. Writes a Bool for each.
void set_contains_ipv4(Word set, std::span<const Word> words, bool subnets, Word* out);

bool is_subset(Word part, Word whole);

/// As the Lists of their addresses, ascending.
std::strong_ordering compare_sets(Word a, Word b);

/// The fewest subnets that make up a Set, in subnet order. Throws a Fault past kMostPrintedSubnets.
std::vector<IpSubnet> covering_subnets(Word set);

}  // namespace trawl
