#include "builtins/membership.h"

#include "builtins/value_set.h"
#include "builtins/word_path.h"

namespace trawl::builtins {
namespace {

/// A longer list is hashed, if it is searched often enough.
constexpr size_t kLongestScannedWords = 96;
constexpr size_t kLongestScannedValues = 8;
constexpr size_t kSearchesWorthHashing = 8;

/// Whether each of `wanted` is among `items`, as words. The inner loop is over the longer.
TRAWL_VECTORIZE void find_words(Items wanted, Items items, Word* __restrict out) noexcept {
  if (wanted.size() < items.size()) {
    for (size_t row = 0; row < wanted.size(); ++row) {
      Word found = 0;
      for (const Word item : items) found |= bit(item == wanted[row]);
      out[row] = found;
    }
    return;
  }
  for (size_t row = 0; row < wanted.size(); ++row) out[row] = 0;
  for (const Word item : items) {
    for (size_t row = 0; row < wanted.size(); ++row) out[row] |= bit(item == wanted[row]);
  }
}

ValueSet hash_all(const Call& call, Items items, bool by_word, Arena& arena) {
  ValueSet set(call.view, call.argument_types[0], items.size(), by_word, arena);
  for (const Word item : items) set.insert(item);
  return set;
}

/// Keeps the hashed form of a list that serves batch after batch.
class LastingSet final : public KernelState {
 public:
  explicit LastingSet(const Call& call) : arena_(call.arena.memory()) {}

  /// Whether the word `list` stands for the same value all through the run.
  static bool lasts(Word list) { return is_inline(list) || depth_of(list) == 0; }

  /// Null until it has been searched often enough.
  const ValueSet* of(const Call& call, Word list) {
    if (list != list_) {
      list_ = list;
      searches_ = 0;
      set_.reset();
      arena_.reset();
    }
    searches_ += call.rows;
    if (!set_ && searches_ >= kSearchesWorthHashing) {
      set_ = hash_all(call, elements_of(call.view, list, arena_), false, arena_);
    }
    return set_ ? &*set_ : nullptr;
  }

 private:
  Arena arena_;
  Word list_ = kNull;
  size_t searches_ = 0;
  std::optional<ValueSet> set_;
};

void look_up(const ValueSet& set, Items wanted, Word* out) {
  for (size_t row = 0; row < wanted.size(); ++row) out[row] = bit(set.contains(wanted[row]));
}

/// Searches one list. `wanted_as_words` is `act_as_words` of `wanted`.
void find_in(const Call& call, Items wanted, bool wanted_as_words, Items items, Word* out) {
  const TypeRef type = call.argument_types[0];
  const bool as_words = wanted_as_words && none_boxed(items);
  if (items.size() > (as_words ? kLongestScannedWords : kLongestScannedValues) &&
      wanted.size() >= kSearchesWorthHashing) {
    return look_up(hash_all(call, items, as_words, call.arena), wanted, out);
  }
  if (as_words) return find_words(wanted, items, out);
  for (size_t row = 0; row < wanted.size(); ++row) {
    out[row] = bit(std::ranges::any_of(
        items, [&](Word item) { return equal_values(call.view, type, item, wanted[row]); }));
  }
}

/// Searches for one value. Lists with a row to themselves are mostly short, so it calls nothing.
bool has_value(const Call& call, Word wanted, bool as_word, Items items) {
  for (const Word item : items) {
    if (item == wanted) return true;
    if (as_word && !is_boxed(item)) continue;
    if (equal_values(call.view, call.argument_types[0], item, wanted)) return true;
  }
  return false;
}

/// False if the batch does not have one long list that lasts.
bool find_in_lasting(const Call& call, Word* out) {
  const Word list = call.arguments[1][0];
  if (end_of_run(call, 1, 0) != call.rows || !LastingSet::lasts(list)) return false;
  if (length_of(call.view, list) <= kLongestScannedWords) return false;
  const ValueSet* set = state_of<LastingSet>(call, call).of(call, list);
  if (set == nullptr) return false;
  const Items wanted = call.arguments[0].distinct_part(call.rows);
  look_up(*set, wanted, out);
  std::fill(out + wanted.size(), out + call.rows, out[0]);
  return true;
}

}  // namespace

void find_in_collection(const Call& call, Word* out) {
  require_present(call, 1);
  if (find_in_lasting(call, out)) return;
  const Vector wanted = call.arguments[0];
  const bool as_words = act_as_words(call.argument_types[0], wanted.distinct_part(call.rows));
  ListReader lists(call, 1);
  for (size_t row = 0, end = 0; row < call.rows; row = end) {
    end = end_of_run(call, 1, row);
    if (wanted.is_constant() || end == row + 1) {
      std::fill(out + row, out + end, bit(has_value(call, wanted[row], as_words, lists[row])));
    } else {
      find_in(call, {wanted.data() + row, end - row}, as_words, lists[row], out + row);
    }
  }
}

}  // namespace trawl::builtins
