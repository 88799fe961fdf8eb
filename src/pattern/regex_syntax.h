#pragma once

#include <string>
#include <vector>

#include "pattern/char_set.h"
#include "pattern/literals.h"
#include "pattern/token_kind.h"

namespace trawl::pattern {

inline constexpr int kDeepestRegex = 50;
inline constexpr size_t kMostRegexGroups = 1000;
inline constexpr uint32_t kLargestRepeatCount = 65535;
inline constexpr uint32_t kUnbounded = UINT32_MAX;

/// A part of a regex. Flags have been applied, so none is left to interpret.
struct RegexNode {
  enum Form {
    kSet,            ///< set: one character of it.
    kLineBreak,      ///< `\R`.
    kSequence,       ///< parts.
    kAlternatives,   ///< parts.
    kCapture,        ///< One part; group.
    kRepeat,         ///< One part; least, most, lazy.
    kAtomic,         ///< One part.
    kLookAhead,      ///< One part; negated.
    kLookBehind,     ///< One part; negated.
    kBackReference,  ///< group; any_case.
    kTextStart,
    kTextEnd,
    kLineStart,
    kLineEnd,
    kWordBoundary,  ///< negated.
  };

  Form form = kSequence;
  CharSet set;
  std::vector<RegexNode> parts;
  uint32_t group = 0;  ///< From 1.
  uint32_t least = 0;
  uint32_t most = 0;
  bool lazy = false;
  bool negated = false;
  bool any_case = false;
};

struct RegexField {
  std::string name;
  const TokenKind* kind = nullptr;
  std::vector<uint32_t> groups;  ///< Several only on different sides of a `|`.
};

struct RegexSyntax {
  RegexNode root;
  uint32_t groups = 0;
  std::vector<RegexField> fields;
};

/// Throws a SyntaxError.
RegexSyntax parse_regex(std::string_view body);

}  // namespace trawl::pattern
