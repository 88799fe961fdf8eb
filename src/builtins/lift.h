#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "builtins/builtin.h"
#include "builtins/list_reader.h"
#include "value/address.h"
#include "value/time.h"

namespace trawl::builtins {

// Besides the scalars of `decode` below, a lifted function may take and return these.

/// A value of any type. As a parameter it is never null.
struct Value {
  Word word;
};

/// A String that keeps its word, so that it can be returned without a copy.
struct Text : std::string_view {
  explicit Text(Word string) : std::string_view(bytes_of(string)), word(string) {}
  bool plain() const { return known_plain(word); }
  Word word;
};

/// The elements of a List or Bag.
using Items = std::span<const Word>;

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
T decode(Word word) {
  if constexpr (kIsOptional<T>) {
    return word == kNull ? T() : T(decode<typename T::value_type>(word));
  } else if constexpr (std::is_same_v<T, bool>) {
    return word != 0;
  } else if constexpr (std::is_same_v<T, int64_t> || std::is_same_v<T, Duration>) {
    return T{integer_of(word)};
  } else if constexpr (std::is_same_v<T, double>) {
    return float_of(word);
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return bytes_of(word);
  } else if constexpr (std::is_same_v<T, IpAddress>) {
    return address_of(word);
  } else if constexpr (std::is_same_v<T, IpSubnet>) {
    return subnet_of(word);
  } else if constexpr (std::is_same_v<T, MacAddress>) {
    return {static_cast<uint64_t>(word)};
  } else {
    return T{word};
  }
}

inline Word encode(Arena&, bool truth) { return truth ? 1 : 0; }
inline Word encode(Arena& arena, int64_t number) { return make_integer(arena, number); }
inline Word encode(Arena& arena, const IpAddress& address) { return make_address(arena, address); }
inline Word encode(Arena& arena, const IpSubnet& subnet) { return make_subnet(arena, subnet); }
inline Word encode(Arena&, MacAddress mac) { return static_cast<Word>(mac.bits); }
inline Word encode(Arena&, Date date) { return date.days; }
inline Word encode(Arena&, Timestamp timestamp) { return timestamp.seconds; }
inline Word encode(Arena& arena, Duration span) { return make_integer(arena, span.seconds); }
inline Word encode(Arena&, Value value) { return value.word; }
inline Word encode(Arena& arena, Items items) { return make_list(arena, items); }

inline Word encode(Arena&, double number) {
  if (__builtin_isfinite(number) == 0) fail("the result is not a finite Float");
  return make_float(number);
}

template <class T>
Word encode(Arena& arena, const std::optional<T>& value) {
  return value ? encode(arena, *value) : kNull;
}

template <class... Words>
Word make_record(Arena& arena, Words... fields) {
  const NewWords record = allocate_record(arena, sizeof...(fields));
  Word* next = record.parts.data();
  ((*next++ = fields), ...);
  return record.word;
}

[[noreturn, gnu::cold]] void fail_null_argument(const Call& call, size_t argument, size_t row);

/// Throws a Fault for the first row in which `argument` is null.
void require_present(const Call& call, size_t argument);

[[noreturn, gnu::cold]] void fail_overflow();

/// Throws a Fault that says that `text` is not `what`.
[[noreturn, gnu::cold]] void fail_to_read(std::string_view text, std::string_view what);

/// `Parse(text)`, which must succeed.
template <auto Parse>
auto parsed(std::string_view text, std::string_view what) {
  const auto value = Parse(text);
  if (!value) fail_to_read(text, what);
  return *value;
}

/// The result of a `checked_` function in value/time.h, which must be there.
template <class Time>
Time in_range(std::optional<Time> time) {
  if (!time) fail("the result is outside the range of dates, timestamps or durations");
  return *time;
}

template <class State, class... Arguments>
[[gnu::cold, gnu::noinline]] void create_state(const Call& call, Arguments&... arguments) {
  call.state = std::make_unique<State>(arguments...);
}

/// What the kernel keeps between batches. Made from `arguments` on first use.
template <class State, class... Arguments>
State& state_of(const Call& call, Arguments&... arguments) {
  if (call.state == nullptr) create_state<State>(call, arguments...);
  return static_cast<State&>(*call.state);
}

/// Where the run of equal words that starts at `row` ends.
inline size_t end_of_run(const Call& call, size_t argument, size_t row) {
  const Vector words = call.arguments[argument];
  if (words.is_constant()) return call.rows;
  const Word first = words[row];
  while (row < call.rows && words[row] == first) ++row;
  return row;
}

/// Stored strings lie all over the dictionary, so kernels ask for them so many rows ahead.
inline constexpr size_t kRowsAhead = 24;

/// Safe on any word. A config line often straddles two cache lines.
inline void prefetch_text(Word text) {
  __builtin_prefetch(unbox<char>(text));
  __builtin_prefetch(unbox<char>(text + 44));
}

namespace lifting {

template <class T>
class Argument {
 public:
  Argument(const Call& call, size_t index)
      : call_(call), index_(index), words_(call.arguments[index]), rows_(call.rows) {}

  T operator[](size_t row) const {
    if constexpr (std::is_base_of_v<std::string_view, T>) {
      if (row + kRowsAhead < rows_) prefetch_text(words_[row + kRowsAhead]);
    }
    const Word word = words_[row];
    if (!kIsOptional<T> && word == kNull) fail_null_argument(call_, index_, row);
    return decode<T>(word);
  }

 private:
  const Call& call_;
  size_t index_;
  Vector words_;
  size_t rows_;
};

template <>
class Argument<Items> : public ListReader {
 public:
  Argument(const Call& call, size_t index) : ListReader(call, index) {
    require_present(call, index);
  }
};

/// 1 if every argument is constant.
size_t rows_to_compute(const Call& call);

template <auto Function, bool TakesCall, class... Arguments>
void run(const Call& call, Word* out, Arguments... arguments) {
  const size_t rows = rows_to_compute(call);
  size_t row = 0;
  try {
    for (; row < rows; ++row) {
      if constexpr (TakesCall) {
        out[row] = encode(call.arena, Function(call, arguments[row]...));
      } else {
        out[row] = encode(call.arena, Function(arguments[row]...));
      }
    }
  } catch (Fault& fault) {
    fault.row = row;
    throw;
  }
  std::fill(out + rows, out + call.rows, out[0]);
}

template <auto Function, bool TakesCall, class... Parameters, size_t... Index>
void unpack(const Call& call, Word* out, std::index_sequence<Index...>) {
  run<Function, TakesCall>(call, out, Argument<std::decay_t<Parameters>>(call, Index)...);
}

template <auto Function, class Result, class... Parameters>
void dispatch(const Call& call, Word* out, Result (*)(Parameters...)) {
  unpack<Function, false, Parameters...>(call, out, std::index_sequence_for<Parameters...>());
}

template <auto Function, class Result, class... Parameters>
void dispatch(const Call& call, Word* out, Result (*)(const Call&, Parameters...)) {
  unpack<Function, true, Parameters...>(call, out, std::index_sequence_for<Parameters...>());
}

}  // namespace lifting

/// Makes a Kernel of a function, or a lambda without captures, that is written for one row.
///
/// Its parameter types say how to decode the arguments, and only a `std::optional` accepts null.
/// It may take the Call first, and may `fail`.
template <auto Function>
void lift(const Call& call, Word* out) {
  lifting::dispatch<Function>(call, out, +Function);
}

}  // namespace trawl::builtins
