#include <fmt/core.h>

#include <numeric>

#include "base/arena_vector.h"
#include "base/radix_sort.h"
#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/membership.h"
#include "builtins/value_set.h"
#include "builtins/word_path.h"

namespace trawl::builtins {
namespace {

void lengths(const Call& call, Word* out) {
  require_present(call, 0);
  const Items lists = call.arguments[0].distinct_part(call.rows);
  Word* begins = call.arena.allocate<Word>(lists.size());
  read_bounds(call.view, lists, begins, out);
  if (all_inline(lists)) {
    for (size_t row = 0; row < lists.size(); ++row) out[row] -= begins[row];
  } else {
    for (size_t row = 0; row < lists.size(); ++row) {
      out[row] =
          is_inline(lists[row]) ? out[row] - begins[row] : std::ssize(boxed_items(lists[row]));
    }
  }
  std::fill(out + lists.size(), out + call.rows, out[0]);
}

void are_empty(const Call& call, Word* out) {
  lengths(call, out);
  map_words<[](Word size, Word&) { return bit(size == 0); }>(Vector::flat(out), call.rows, out);
}

Value append(const Call& call, Items a, Items b) {
  const NewWords list = allocate_list(call.arena, a.size() + b.size());
  std::ranges::copy(b, std::ranges::copy(a, list.parts.begin()).out);
  return {list.word};
}

/// For tables that serve one row, so that a batch of rows does not hold them all.
Arena& empty_scratch(const Call& call) {
  struct Scratch final : KernelState {
    explicit Scratch(const Call& call) : arena(call.arena.memory()) {}
    Arena arena;
  };
  Arena& arena = state_of<Scratch>(call, call).arena;
  arena.reset();
  return arena;
}

template <class Keep>
Items filter(Arena& arena, Items items, Keep keep) {
  Word* kept = arena.allocate<Word>(items.size());
  return {kept, std::copy_if(items.begin(), items.end(), kept, keep)};
}

Items without(const Call& call, Items items, Items unwanted) {
  if (items.empty() || unwanted.empty()) return items;
  const TypeRef type = call.result_type->element;
  const bool as_words = act_as_words(type, items) && none_boxed(unwanted);
  Arena& scratch = empty_scratch(call);
  if (items.size() * 8 > unwanted.size()) {
    ValueSet set(call.view, type, unwanted.size(), as_words, scratch);
    for (const Word item : unwanted) set.insert(item);
    return filter(call.arena, items, [&](Word item) { return !set.contains(item); });
  }
  // Hash the short side, so that a long `unwanted` does not cost memory on every row.
  ValueSet present(call.view, type, items.size(), as_words, scratch);
  ValueSet shared(call.view, type, items.size(), as_words, scratch);
  for (const Word item : items) present.insert(item);
  for (const Word item : unwanted) {
    if (present.contains(item)) shared.insert(item);
  }
  return filter(call.arena, items, [&](Word item) { return !shared.contains(item); });
}

Items distinct(const Call& call, Items items) {
  constexpr size_t kMostAtFirst = 2048;
  if (items.size() < 2) return items;
  const TypeRef type = call.result_type->element;
  Arena& scratch = empty_scratch(call);
  ValueSet seen(call.view, type, std::min(2 * items.size(), kMostAtFirst),
                act_as_words(type, items), scratch);
  ArenaVector<Word> firsts(scratch);
  for (const Word item : items) {
    if (seen.insert(item)) firsts.push_back(item);
  }
  if (firsts.items().size() == items.size()) return items;
  Word* kept = call.arena.allocate<Word>(firsts.items().size());
  return {kept, std::ranges::copy(firsts.items(), kept).out};
}

Items sort_by(const Call& call, Items items, TypeRef key_type, Items keys) {
  if (items.size() < 2) return items;
  const std::span<Word> sorted(call.arena.allocate<Word>(items.size()), items.size());
  const bool as_words = act_as_words(key_type, keys);
  if (as_words && keys.data() == items.data()) {
    std::ranges::copy(items, sorted.begin());
    radix_sort(sorted, empty_scratch(call).allocate<Word>(sorted.size()),
               [](Word word) { return static_cast<uint64_t>(word ^ kNull); });
    return sorted;
  }
  std::iota(sorted.begin(), sorted.end(), 0);
  std::sort(sorted.begin(), sorted.end(), [&](Word a, Word b) {
    const auto order =
        as_words ? keys[a] <=> keys[b] : compare_values(call.view, key_type, keys[a], keys[b]);
    return std::is_eq(order) ? a < b : std::is_lt(order);
  });
  for (Word& place : sorted) place = items[place];
  return sorted;
}

Value element(const Call& call, Value list, int64_t index) {
  const size_t size = length_of(call.view, list.word);
  if (static_cast<size_t>(index) >= size) {
    fail(fmt::format("index {} is out of range for a list of {}", index, size));
  }
  return {element_at(call.view, list.word, index, call.arena)};
}

Value from_to(const Call& call, int64_t first, int64_t last) {
  const __int128_t size = std::clamp<__int128_t>(__int128_t{last} - first + 1, 0, INT64_MAX);
  const NewWords list = allocate_list(call.arena, size);
  for (int64_t i = 0; i < size; ++i) list.parts[i] = make_integer(call.arena, first + i);
  return {list.word};
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "length(xs: Coll<T>) -> Integer",
        .doc = "How many elements there are, repeats and nulls included.",
        .cost = Cost::kTrivial,
        .kernel = lengths,
    },
    {
        .signature = "isEmpty(xs: Coll<T>) -> Bool",
        .doc = "Whether there are no elements.",
        .cost = Cost::kTrivial,
        .kernel = are_empty,
    },
    {
        .signature = "+(a: Coll<T>, b: Coll<T>) -> Coll<T>",
        .doc = "The elements of a, then those of b.",
        .cost = Cost::kLarge,
        .kernel = lift<append>,
    },
    {
        .signature = "-(a: Coll<T>, b: Coll<T>) -> Coll<T>",
        .doc = "The elements of a that occur nowhere in b, in order.",
        .cost = Cost::kLarge,
        .kernel = lift<without>,
    },
    {
        .signature = "in(x: T?, xs: Coll<T>) -> Bool",
        .doc = "Whether some element equals x.",
        .kernel = find_in_collection,
    },
    {
        .signature = "[](xs: List<T>, index: Integer) -> T",
        .doc = "The element at an index, from 0. Fails if there is none.",
        .totality = Totality::kMayFail,
        .kernel = lift<element>,
    },
    {
        .signature = "fromTo(first: Integer, last: Integer) -> List<Integer>",
        .doc = "The numbers from first to last, both included. Empty if last is less.",
        .cost = Cost::kLarge,
        .kernel = lift<from_to>,
    },
    {
        .signature = "distinct(xs: Coll<T>) -> Coll<T>",
        .doc = "The first occurrence of each element, in order.",
        .cost = Cost::kLarge,
        .kernel = lift<distinct>,
    },
    {
        .signature = "bag(xs: Coll<T>) -> Bag<T>",
        .doc = "The same elements, with their order forgotten.",
        .cost = Cost::kTrivial,
        .kernel = lift<[](Value xs) { return xs; }>,
    },
    {
        .signature = "order(xs: Coll<T>) -> List<T>",
        .doc = "The elements in ascending order, nulls first.",
        .cost = Cost::kLarge,
        .kernel = lift<[](const Call& call, Items xs) {
          return sort_by(call, xs, call.result_type->element, xs);
        }>,
    },
    {
        .signature = "orderBy(xs: Coll<T>, key: T -> K) -> List<T>",
        .doc = "The elements in ascending order of a function's result. Ties keep their order.",
        .cost = Cost::kLarge,
        .kernel = lift<[](const Call& call, Items xs, Items keys) {
          return sort_by(call, xs, call.argument_types[1]->element, keys);
        }>,
    },
    {
        .signature = "limit(xs: List<T>, count: Integer) -> List<T>",
        .doc = "The first count elements, or all if there are fewer. Fails if count is negative.",
        .totality = Totality::kMayFail,
        .kernel = lift<[](Items xs, int64_t count) {
          if (count < 0) fail(fmt::format("a limit cannot be negative, but this is {}", count));
          return xs.first(std::min<size_t>(count, xs.size()));
        }>,
    },
    {
        .signature = "the(xs: Coll<T>) -> T?",
        .doc = "The element, if there is exactly one; otherwise null.",
        .kernel = lift<[](Items xs) { return Value{xs.size() == 1 ? xs[0] : kNull}; }>,
    },
};

}  // namespace

Family collections() { return {"Lists and bags", kBuiltins}; }

}  // namespace trawl::builtins
