#include <algorithm>

#include "builtins/families.h"
#include "builtins/lift.h"
#include "value/address_set.h"

namespace trawl::builtins {
namespace {

Value make_set_of(const Call& call, Items subnets) {
  if (std::ranges::count(subnets, kNull) > 0) fail("one of the subnets of the Set is null");
  return {set_of_subnets(call.arena, subnets)};
}

bool has_address(std::optional<IpAddress> x, Value set) {
  return x && set_contains(set.word, {*x, *x});
}

bool has_subnet(std::optional<IpSubnet> x, Value set) {
  return x && set_contains(set.word, {x->first(), x->last()});
}

/// Tests a batch of IPv4 values against one Set together, and leaves any other to `Definition`.
template <Kernel Definition>
void in_set(const Call& call, Word* out) {
  constexpr size_t kMostBytesPerRow = 64;
  const Vector values = call.arguments[0];
  const Vector sets = call.arguments[1];
  if (values.is_constant() || !sets.is_constant() || sets[0] == kNull ||
      bytes_of(sets[0]).size() > kMostBytesPerRow * call.rows ||
      !all_inline({values.data(), call.rows})) {
    return Definition(call, out);
  }
  set_contains_ipv4(sets[0], {values.data(), call.rows},
                    call.argument_types[0]->is(TypeKind::kIpSubnet), out);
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
        .kernel = lift<make_set_of>,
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
        .kernel = in_set<lift<has_address>>,
    },
    {
        .signature = "in(x: IpSubnet?, set: Set<IpAddress>) -> Bool",
        .doc = "Whether the set has every address of the subnet. False if x is null.",
        .kernel = in_set<lift<has_subnet>>,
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
