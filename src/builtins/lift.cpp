#include "builtins/lift.h"

#include <fmt/core.h>

#include <array>

#include "base/utf8.h"
#include "value/text_form.h"

namespace trawl::builtins {

void fail_null_argument(const Call& call, size_t argument, size_t row) {
  constexpr auto kPlaces = std::to_array<std::string_view>({"first", "second", "third"});
  const std::string type = to_string(call.argument_types[argument]);
  if (call.arguments.size() == 1 || call.arguments.size() > kPlaces.size()) {
    throw Fault{fmt::format("the {} given here is null", type), row};
  }
  throw Fault{fmt::format("the {} value given here ({}) is null", kPlaces[argument], type), row};
}

void require_present(const Call& call, size_t argument) {
  const std::span<const Word> words = call.arguments[argument].distinct_part(call.rows);
  if (range_of(words).least != kNull) return;
  fail_null_argument(call, argument, std::ranges::find(words, kNull) - words.begin());
}

void fail_overflow() { fail("Integer overflow: the result does not fit in 64 bits"); }

void fail_to_read(std::string_view text, std::string_view what) {
  constexpr size_t kMostShown = 60;
  const std::string_view shown = text.substr(0, skip_characters(text, 0, kMostShown));
  ByteBuffer quoted;
  append_json_string(shown, quoted);
  fail(fmt::format("{}{} is not {}", quoted.view(), shown == text ? "" : "...", what));
}

size_t lifting::rows_to_compute(const Call& call) {
  return std::ranges::all_of(call.arguments, &Vector::is_constant) ? 1 : call.rows;
}

}  // namespace trawl::builtins
