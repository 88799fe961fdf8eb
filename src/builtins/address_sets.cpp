#include "builtins/families.h"
#include "builtins/lift.h"
#include "value/address_set.h"

namespace trawl::builtins {
namespace {

Value set_of_subnets(const Call& call, Items subnets) {
  std::vector<AddressRange> ranges;
  ranges.reserve(subnets.size());
  for (const Word word : subnets) {
    if (word == kNull) fail("one of the subnets of the Set is null");
    const IpSubnet subnet = subnet_of(word);
    ranges.push_back({subnet.first(), subnet.last()});
  }
  return {make_set(call.arena, std::move(ranges))};
}

template <auto Combine>
Value combine(const Call& call, Value a, Value b) {
  return {Combine(call.arena, a.word, b.word)};
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "ipAddressSet(subnets: Coll<IpSubnet>) -> Set<IpAddress>",
        .doc = "Every address of the subnets. Fails if one is null.",
        .totality = Totality::kNonNullDeep,
        .cost = Cost::kLarge,
        .kernel = lift<set_of_subnets>,
    },
    {
        .signature = "+(a: Set<IpAddress>, b: Set<IpAddress>) -> Set<IpAddress>",
        .doc = "The addresses in either.",
        .cost = Cost::kLarge,
        .kernel = lift<combine<set_union>>,
    },
    {
        .signature = "-(a: Set<IpAddress>, b: Set<IpAddress>) -> Set<IpAddress>",
        .doc = "The addresses in a but not in b.",
        .cost = Cost::kLarge,
        .kernel = lift<combine<set_difference>>,
    },
    {
        .signature = "intersect(a: Set<IpAddress>, b: Set<IpAddress>) -> Set<IpAddress>",
        .doc = "The addresses in both.",
        .cost = Cost::kLarge,
        .kernel = lift<combine<set_intersection>>,
    },
    {
        .signature = "isEmpty(set: Set<IpAddress>) -> Bool",
        .doc = "Whether it has no addresses.",
        .cost = Cost::kTrivial,
        .kernel = lift<[](Value set) { return is_empty_set(set.word); }>,
    },
    {
        .signature = "in(x: IpAddress?, set: Set<IpAddress>) -> Bool",
        .doc = "Whether the set has the address. False if x is null.",
        .kernel = lift<[](std::optional<IpAddress> x, Value set) {
          return x && set_contains(set.word, {*x, *x});
        }>,
    },
    {
        .signature = "in(x: IpSubnet?, set: Set<IpAddress>) -> Bool",
        .doc = "Whether the set has every address of the subnet. False if x is null.",
        .kernel = lift<[](std::optional<IpSubnet> x, Value set) {
          return x && set_contains(set.word, {x->first(), x->last()});
        }>,
    },
    {
        .signature = "in(x: Set<IpAddress>?, set: Set<IpAddress>) -> Bool",
        .doc = "Whether the set has every address of x. False if x is null.",
        .cost = Cost::kLarge,
        .kernel = lift<[](std::optional<Value> x, Value set) {
          return x && is_subset(x->word, set.word);
        }>,
    },
};

}  // namespace

Family address_sets() { return {"Address sets", kBuiltins}; }

}  // namespace trawl::builtins
