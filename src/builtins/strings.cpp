#include "base/blanks.h"
#include "base/number_text.h"
#include "base/padded_text.h"
#include "base/utf8.h"
#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/string_building.h"
#include "pattern/glob.h"

namespace trawl::builtins {
namespace {

/// Takes any number of arguments.
void concatenate(const Call& call, Word* out) {
  uint32_t constants_plain = kPlainText;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    require_present(call, i);
    const Vector part = call.arguments[i];
    if (part.is_constant() && !continues_plainly(Text(part[0]))) constants_plain = 0;
  }
  const size_t rows = lifting::rows_to_compute(call);
  const std::span<const Vector> parts = call.arguments;
  for (size_t row = 0; row < rows; ++row) {
    uint32_t plain = constants_plain;
    for (const Vector part : parts) plain &= part.is_constant() ? kPlainText : header_of(part[row]);
    out[row] = build_string(call.arena, plain != 0, [&](auto emit) {
                 for (const Vector part : parts) emit(bytes_of(part[row]));
               }).word;
  }
  std::fill(out + rows, out + call.rows, out[0]);
}

int64_t length(const Text& text) {
  return static_cast<int64_t>(text.plain() ? text.size() : count_characters(text));
}

Value substring(const Call& call, const Text& text, int64_t start, int64_t end) {
  const auto size = static_cast<int64_t>(text.size());
  start = std::clamp<int64_t>(start, 0, size);
  end = std::clamp<int64_t>(end, start, size);
  const size_t from = text.plain() ? start : skip_characters(text, 0, start);
  const size_t to = text.plain() ? end : skip_characters(text, from, end - start);
  return part_of(call.arena, text, text.substr(from, to - from));
}

/// `change` must turn plain text into plain text, if `plain` is set.
template <class Change>
Value change_bytes(Arena& arena, std::string_view text, bool plain, Change change) {
  const NewBytes made = allocate_bytes(arena, text.size(), plain);
  copy_changed(made.data, text, change);
  return {made.word};
}

/// Changes the case of the letters from `First`, which is `a` or `A`.
template <char First>
Value flip_case(const Call& call, const Text& text) {
  return change_bytes(call.arena, text, text.plain(), [](char c) {
    return static_cast<char>(static_cast<uint8_t>(c - First) < 26 ? c ^ 0x20 : c);
  });
}

/// Calls `visit` with each piece of `text` between separators, which must not be empty.
template <class Visit>
void for_each_piece(std::string_view text, std::string_view separator, Visit visit) {
  for (size_t found = 0; (found = find_padded(text, separator)) != text.npos;) {
    visit(text.substr(0, found));
    text.remove_prefix(found + separator.size());
  }
  visit(text);
}

Value join(const Call& call, const Text& separator, Items items) {
  bool plain = continues_plainly(separator);
  for (const Word item : items) {
    if (item == kNull) fail("one of the Strings to join is null");
    plain &= known_plain(item);
  }
  return build_string(call.arena, plain, [&](auto emit) {
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) emit(separator);
      emit(bytes_of(items[i]));
    }
  });
}

Value split(const Call& call, const Text& text, std::string_view separator) {
  size_t count = 0;
  if (!separator.empty()) for_each_piece(text, separator, [&](std::string_view) { ++count; });
  if (count <= 1) return {make_list(call.arena, {call.arena.make<Word>(text.word), 1})};
  const NewWords list = allocate_list(call.arena, count);
  Word* next = list.parts.data();
  for_each_piece(text, separator,
                 [&](std::string_view piece) { *next++ = part_of(call.arena, text, piece).word; });
  return {list.word};
}

Value replace_matches(const Call& call, const Text& text, std::string_view glob,
                      const Text& replacement) {
  return build_string(call.arena, text.plain() && continues_plainly(replacement), [&](auto emit) {
    std::string_view rest = text;
    while (const auto fit = pattern::find_glob(rest, glob)) {
      emit(rest.substr(0, fit->start));
      emit(replacement);
      rest.remove_prefix(fit->end);
    }
    emit(rest);
  });
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "+(a: String, b: String) -> String",
        .doc = "a followed by b.",
        .kernel = concatenate,
    },
    {
        .signature = "_concat(a: String, b: String) -> String",
        .doc = "A chain of `+`: its kernel takes any number of arguments.",
        .kernel = concatenate,
    },
    {
        .signature = "length(s: String) -> Integer",
        .doc = "How many characters (Unicode code points) s has.",
        .kernel = lift<length>,
    },
    {
        .signature = "isEmpty(s: String) -> Bool",
        .doc = "Whether s has no characters.",
        .cost = Cost::kTrivial,
        .kernel = lift<[](std::string_view s) { return s.empty(); }>,
    },
    {
        .signature = "substring(s: String, start: Integer, end: Integer) -> String",
        .doc = "The characters from start up to, but without, end. Both count from 0, and are "
               "moved to the nearer end of s if outside it.",
        .kernel = lift<substring>,
    },
    {
        .signature = "prefix(s: String, count: Integer) -> String",
        .doc = "The first count characters, or all if there are fewer.",
        .kernel = lift<[](const Call& call, const Text& s, int64_t count) {
          return substring(call, s, 0, count);
        }>,
    },
    {
        .signature = "suffix(s: String, count: Integer) -> String",
        .doc = "The last count characters, or all if there are fewer.",
        .kernel = lift<[](const Call& call, const Text& s, int64_t count) {
          return substring(call, s, length(s) - std::max<int64_t>(count, 0), INT64_MAX);
        }>,
    },
    {
        .signature = "toLowerCase(s: String) -> String",
        .doc = "s with A to Z in lower case.",
        .kernel = lift<flip_case<'A'>>,
    },
    {
        .signature = "toUpperCase(s: String) -> String",
        .doc = "s with a to z in upper case.",
        .kernel = lift<flip_case<'a'>>,
    },
    {
        .signature = "replace(s: String, old: String, new: String) -> String",
        .doc = "s with every old, taken literally, replaced. An empty old changes nothing.",
        .kernel = lift<replace_text>,
    },
    {
        .signature = "join(separator: String, parts: Coll<String>) -> String",
        .doc = "The parts, with the separator between them. Fails if a part is null.",
        .totality = Totality::kNonNullDeep,
        .cost = Cost::kLarge,
        .kernel = lift<join>,
    },
    {
        .signature = "trim(s: String) -> String",
        .doc = "s without the spaces, tabs and line ends at either end.",
        .kernel =
            lift<[](const Call& call, const Text& s) { return part_of(call.arena, s, trim(s)); }>,
    },
    {
        .signature = "split(s: String, separator: String) -> List<String>",
        .doc =
            "The pieces between separators, empty ones included. An empty separator gives `[s]`.",
        .cost = Cost::kLarge,
        .kernel = lift<split>,
    },
    {
        .signature = "contains(s: String, part: String) -> Bool",
        .doc = "Whether part occurs anywhere in s.",
        .kernel = lift<[](std::string_view s, std::string_view part) {
          return find_padded(s, part) != s.npos;
        }>,
    },
    {
        .signature = "startsWith(s: String, part: String) -> Bool",
        .doc = "Whether s starts with part.",
        .kernel =
            lift<[](std::string_view s, std::string_view part) { return s.starts_with(part); }>,
    },
    {
        .signature = "endsWith(s: String, part: String) -> Bool",
        .doc = "Whether s ends with part.",
        .kernel = lift<[](std::string_view s, std::string_view part) { return s.ends_with(part); }>,
    },
    {
        .signature = "toInteger(s: String) -> Integer?",
        .doc = "The number that s spells, in digits with an optional `-`. Null for any other text.",
        .kernel = lift<parse_integer>,
    },
    {
        .signature = "matches(s: String, glob: String) -> Bool",
        .doc = "Whether all of s fits the glob, in which `*` is any run of characters and `?` is "
               "any one.",
        .cost = Cost::kLarge,
        .kernel = lift<pattern::fits_glob>,
    },
    {
        .signature = "replaceMatches(s: String, glob: String, new: String) -> String",
        .doc = "s with each longest piece that fits the glob replaced, from left to right.",
        .cost = Cost::kLarge,
        .kernel = lift<replace_matches>,
    },
};

}  // namespace

Value replace_text(const Call& call, const Text& text, const Text& old, const Text& replacement) {
  if (old.empty()) return {text.word};
  const bool plain = text.plain() && continues_plainly(replacement);
  if (old.size() == 1 && replacement.size() == 1) {
    const auto change = [from = old[0], to = replacement[0]](char c) { return c == from ? to : c; };
    const bool starts_well = text.empty() || !is_barred_first(change(text[0]));
    return change_bytes(call.arena, text, plain && starts_well, change);
  }
  if (find_padded(text, old) == text.npos) return {text.word};
  return build_string(call.arena, plain, [&](auto emit) {
    for_each_piece(text, old, [&](std::string_view piece) {
      if (piece.data() != text.data()) emit(replacement);
      emit(piece);
    });
  });
}

Family strings() { return {"Strings", kBuiltins}; }

}  // namespace trawl::builtins
