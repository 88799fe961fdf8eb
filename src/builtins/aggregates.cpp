#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/value_set.h"

namespace trawl::builtins {
namespace {

enum class Extreme { kLeast, kGreatest };

/// The first item with the extreme key. The keys are the elements of the call's last argument.
template <Extreme Wanted>
Value pick_by(const Call& call, Items items, Items keys) {
  if (items.empty()) return {kNull};
  const TypeRef type = call.argument_types.back()->element;
  const bool as_words = type->orders_as_words();
  size_t best = 0;
  for (size_t i = 1; i < keys.size(); ++i) {
    const auto order = as_words && !is_boxed(keys[i]) && !is_boxed(keys[best])
                           ? keys[i] <=> keys[best]
                           : compare_values(call.view, type, keys[i], keys[best]);
    if (Wanted == Extreme::kLeast ? std::is_lt(order) : std::is_gt(order)) best = i;
  }
  return {items[best]};
}

template <Extreme Wanted>
Value pick(const Call& call, Items items) {
  return pick_by<Wanted>(call, items, items);
}

template <class Number>
Number term(Word word) {
  if (word == kNull) fail("one of the values to sum is null");
  return decode<Number>(word);
}

int64_t sum_integers(Items items) {
  int64_t sum = 0;
  for (const Word item : items) {
    if (__builtin_add_overflow(sum, term<int64_t>(item), &sum)) fail_overflow();
  }
  return sum;
}

/// A sum that leaves the finite range never comes back, so only the last needs checking.
double sum_floats(Items items) {
  double sum = 0;
  for (const Word item : items) sum += term<double>(item);
  return sum;
}

Duration sum_durations(Items items) {
  Duration sum;
  for (const Word item : items) {
    sum = in_range(checked_duration(__int128_t{sum.seconds} + term<Duration>(item).seconds));
  }
  return sum;
}

bool is_true(Word truth) { return truth == 1; }

constexpr Builtin kBuiltins[] = {
    {
        .signature = "max(xs: Coll<T>) -> T?",
        .doc = "The greatest element; null if there is none.",
        .cost = Cost::kLarge,
        .kernel = lift<pick<Extreme::kGreatest>>,
    },
    {
        .signature = "min(xs: Coll<T>) -> T?",
        .doc = "The least element; null if there is none, or if one is null.",
        .cost = Cost::kLarge,
        .kernel = lift<pick<Extreme::kLeast>>,
    },
    {
        .signature = "maxBy(xs: Coll<T>, key: T -> K) -> T?",
        .doc =
            "The first element for which a function's result is greatest; null if there is none.",
        .cost = Cost::kLarge,
        .kernel = lift<pick_by<Extreme::kGreatest>>,
    },
    {
        .signature = "minBy(xs: Coll<T>, key: T -> K) -> T?",
        .doc = "The first element for which a function's result is least; null if there is none.",
        .cost = Cost::kLarge,
        .kernel = lift<pick_by<Extreme::kLeast>>,
    },
    {
        .signature = "any(xs: Coll<Bool>) -> Bool",
        .doc = "Whether some element is true. Null counts as false.",
        .cost = Cost::kLarge,
        .kernel = lift<[](Items xs) { return std::ranges::any_of(xs, is_true); }>,
    },
    {
        .signature = "all(xs: Coll<Bool>) -> Bool",
        .doc = "Whether every element is true. Null counts as false.",
        .cost = Cost::kLarge,
        .kernel = lift<[](Items xs) { return std::ranges::all_of(xs, is_true); }>,
    },
    {
        .signature = "sum(xs: Coll<Integer>) -> Integer",
        .doc = "The total; 0 if there are no elements. Fails if one is null.",
        .totality = Totality::kNonNullDeep,
        .cost = Cost::kLarge,
        .kernel = lift<sum_integers>,
    },
    {
        .signature = "sum(xs: Coll<Float>) -> Float",
        .doc = "The total, added from left to right. Fails if an element is null.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<sum_floats>,
    },
    {
        .signature = "sum(xs: Coll<Duration>) -> Duration",
        .doc = "The total. Fails if an element is null.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<sum_durations>,
    },
};

}  // namespace

Family aggregates() { return {"Aggregates", kBuiltins}; }

}  // namespace trawl::builtins
