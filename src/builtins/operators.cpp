// Comparisons and logic. Arithmetic is with the types that it works on.

#include <functional>

#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/word_path.h"
#include "value/compare.h"

namespace trawl::builtins {
namespace {

template <class Holds>
Word compare_words(Word a, Word b, Word& doubt) {
  doubt |= either_boxed_bit(a, b);
  return bit(Holds()(a, b));
}

template <class Holds>
bool holds(const View& view, TypeRef type, Word a, Word b) {
  if constexpr (Holds()(-1, 0) == Holds()(1, 0)) {
    return Holds()(equal_values(view, type, a, b), true);
  } else {
    const std::strong_ordering order = compare_values(view, type, a, b);
    return Holds()(bit(std::is_gt(order)), bit(std::is_lt(order)));
  }
}

template <class Holds>
void compare(const Call& call, Word* out) {
  const TypeRef type = call.argument_types[0];
  const Vector a = call.arguments[0];
  const Vector b = call.arguments[1];
  const bool as_words = type->orders_as_words();
  if (as_words && map_word_pairs<compare_words<Holds>>(a, b, call.rows, out)) return;
  const size_t rows = lifting::rows_to_compute(call);
  for (size_t row = 0; row < rows; ++row) {
    if (as_words && !is_boxed(a[row]) && !is_boxed(b[row])) continue;
    out[row] = bit(holds<Holds>(call.view, type, a[row], b[row]));
  }
  std::fill(out + rows, out + call.rows, out[0]);
}

template <class Holds>
constexpr Builtin comparison(std::string_view signature, std::string_view doc) {
  return {.signature = signature,
          .doc = doc,
          .totality = Totality::kAlways,
          .cost = Cost::kTrivial,
          .kernel = compare<Holds>};
}

Word negate_word(Word truth, Word& doubt) {
  doubt |= bit(truth == kNull);
  return truth ^ 1;
}

constexpr Builtin kBuiltins[] = {
    comparison<std::equal_to<>>("==(a: T?, b: T?) -> Bool",
                                "Whether a equals b. Null equals null."),
    comparison<std::not_equal_to<>>("!=(a: T?, b: T?) -> Bool", "Whether a differs from b."),
    comparison<std::less<>>("<(a: T?, b: T?) -> Bool",
                            "Whether a comes before b. Null comes before everything else."),
    comparison<std::less_equal<>>("<=(a: T?, b: T?) -> Bool",
                                  "Whether a comes before b or equals it."),
    comparison<std::greater<>>(">(a: T?, b: T?) -> Bool", "Whether a comes after b."),
    comparison<std::greater_equal<>>(">=(a: T?, b: T?) -> Bool",
                                     "Whether a comes after b or equals it."),
    {
        .signature = "!(a: Bool) -> Bool",
        .doc = "The opposite of a.",
        .cost = Cost::kTrivial,
        .kernel = on_words<negate_word, lift<[](bool a) { return !a; }>>,
    },
};

}  // namespace

Family operators() { return {"Comparisons and logic", kBuiltins}; }

}  // namespace trawl::builtins
