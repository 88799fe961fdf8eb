#include <cmath>

#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/word_path.h"

namespace trawl::builtins {
namespace {

// Not through 128 bits: GCC 12 then gets the range of a negation wrong, and skips boxing it.
int64_t add(int64_t a, int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) fail_overflow();
  return a;
}

int64_t subtract(int64_t a, int64_t b) {
  if (__builtin_sub_overflow(a, b, &a)) fail_overflow();
  return a;
}

int64_t multiply(int64_t a, int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) fail_overflow();
  return a;
}

int64_t negate(int64_t a) { return subtract(0, a); }

/// Non-zero unless both fit in `Bits` bits, sign included.
template <int Bits>
Word either_exceeds(uint64_t a, uint64_t b) {
  constexpr uint64_t kHalf = uint64_t{1} << (Bits - 1);
  return static_cast<Word>(((a + kHalf) | (b + kHalf)) >> Bits);
}

Word add_words(uint64_t a, uint64_t b, Word& doubt) {
  doubt |= either_exceeds<62>(a, b);
  return static_cast<Word>(a + b);
}

Word subtract_words(uint64_t a, uint64_t b, Word& doubt) {
  doubt |= either_exceeds<62>(a, b);
  return static_cast<Word>(a - b);
}

Word multiply_words(uint64_t a, uint64_t b, Word& doubt) {
  doubt |= either_exceeds<32>(a, b);
  return static_cast<Word>(a * b);
}

template <class Number>
Number divisor(Number number) {
  if (number == 0) fail("division by zero");
  return number;
}

int64_t power(int64_t base, int64_t exponent) {
  if (exponent < 0) fail("an Integer cannot be raised to a negative power");
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = multiply(result, base);
    if (exponent > 1) base = multiply(base, base);
  }
  return result;
}

/// `whole` has no fraction.
int64_t to_integer(double whole) {
  if (whole < -0x1p63 || whole >= 0x1p63) fail("this Float is too large for an Integer");
  return static_cast<int64_t>(whole);
}

constexpr Builtin total(std::string_view signature, std::string_view doc, Kernel kernel) {
  return {.signature = signature, .doc = doc, .cost = Cost::kTrivial, .kernel = kernel};
}

constexpr Builtin partial(std::string_view signature, std::string_view doc, Kernel kernel) {
  Builtin builtin = total(signature, doc, kernel);
  builtin.totality = Totality::kMayFail;
  return builtin;
}

constexpr Builtin unchanged(std::string_view signature) {
  return total(signature, "The number, unchanged.", lift<[](Value number) { return number; }>);
}

constexpr Builtin kBuiltins[] = {
    total("+(a: Integer, b: Integer) -> Integer", "The sum.", on_words<add_words, lift<add>>),
    total("-(a: Integer, b: Integer) -> Integer", "The difference.",
          on_words<subtract_words, lift<subtract>>),
    total("*(a: Integer, b: Integer) -> Integer", "The product.",
          on_words<multiply_words, lift<multiply>>),
    partial("/(a: Integer, b: Integer) -> Integer",
            "The quotient, rounded toward zero. Fails if b is 0.",
            lift<[](int64_t a, int64_t b) { return b == -1 ? negate(a) : a / divisor(b); }>),
    partial("%(a: Integer, b: Integer) -> Integer",
            "The remainder, which has the sign of a. Fails if b is 0.",
            lift<[](int64_t a, int64_t b) { return b == -1 ? 0 : a % divisor(b); }>),
    partial("^(a: Integer, b: Integer) -> Integer", "a to the power of b. Fails if b is negative.",
            lift<power>),
    total("-(a: Integer) -> Integer", "The negation.", lift<negate>),

    partial("+(a: Float, b: Float) -> Float", "The sum. Like all Float results, it must be finite.",
            lift<[](double a, double b) { return a + b; }>),
    partial("-(a: Float, b: Float) -> Float", "The difference.",
            lift<[](double a, double b) { return a - b; }>),
    partial("*(a: Float, b: Float) -> Float", "The product.",
            lift<[](double a, double b) { return a * b; }>),
    partial("/(a: Float, b: Float) -> Float", "The quotient. Fails if b is 0.",
            lift<[](double a, double b) { return a / divisor(b); }>),
    partial("%(a: Float, b: Float) -> Float",
            "The remainder, which has the sign of a. Fails if b is 0.",
            lift<[](double a, double b) { return std::fmod(a, divisor(b)); }>),
    partial("^(a: Float, b: Float) -> Float", "a to the power of b.",
            lift<[](double a, double b) { return std::pow(a, b); }>),
    total("-(a: Float) -> Float", "The negation.", lift<[](double a) { return -a; }>),

    total("abs(n: Integer) -> Integer", "The magnitude.",
          lift<[](int64_t n) { return n < 0 ? negate(n) : n; }>),
    total("abs(n: Float) -> Float", "The magnitude.", lift<[](double n) { return std::fabs(n); }>),
    total("float(n: Integer) -> Float", "The nearest Float.",
          lift<[](int64_t n) { return static_cast<double>(n); }>),
    unchanged("float(n: Float) -> Float"),
    unchanged("floor(n: Integer) -> Integer"),
    partial("floor(n: Float) -> Integer", "Rounds down. Fails beyond 64 bits.",
            lift<[](double n) { return to_integer(std::floor(n)); }>),
    unchanged("ceil(n: Integer) -> Integer"),
    partial("ceil(n: Float) -> Integer", "Rounds up. Fails beyond 64 bits.",
            lift<[](double n) { return to_integer(std::ceil(n)); }>),
    unchanged("round(n: Integer) -> Integer"),
    partial("round(n: Float) -> Integer",
            "Rounds to the nearest, halves away from zero. Fails beyond 64 bits.",
            lift<[](double n) { return to_integer(std::round(n)); }>),
    unchanged("int(n: Integer) -> Integer"),
    partial("int(n: Float) -> Integer", "Drops the fraction. Fails beyond 64 bits.",
            lift<[](double n) { return to_integer(std::trunc(n)); }>),
};

}  // namespace

Family numbers() { return {"Numbers", kBuiltins}; }

}  // namespace trawl::builtins
