#pragma once

#include <array>

#include "ingest/config/statement.h"
#include "ingest/model/number_set.h"

namespace trawl::ingest {

/// What a pattern captured from a statement. Captures count from 0, optional ones included.
struct Match {
  struct Value {
    Token token;  ///< Its first word; empty if it was optional and is not there.
    int64_t number = 0;
    IpSubnet prefix;
  };

  const Statement& statement;
  Words rest;  ///< What follows the pattern.
  std::array<Value, 4> values;

  bool has(size_t i) const { return !word(i).empty(); }
  std::string_view word(size_t i = 0) const { return values[i].token.text; }
  uint32_t line(size_t i = 0) const { return values[i].token.line; }
  int64_t number(size_t i = 0) const { return values[i].number; }
  const IpSubnet& prefix(size_t i = 0) const { return values[i].prefix; }
  const IpAddress& address(size_t i = 0) const { return values[i].prefix.address; }

  /// The rest as a statement of its own, for another table to read.
  Statement tail() const { return {rest, statement.line, statement.beneath}; }
};

/// A pattern for the start of a statement, such as `ip|ipv6 route [vrf {word}] {prefix}`.
///
/// | `a|b`         | one of these words                                              |
/// | `{a|b}`       | the same, captured                                              |
/// | `[...]`       | all of it or none; taken wherever it fits                       |
/// | `$`           | the end of the statement                                        |
/// | `{word}`      | any word                                                        |
/// | `{number}`    | also `{vlan}`, `{as}` and `{area}`, each in the forms it has    |
/// | `{address}`   | also `{prefix}`, and `{host}` for a prefix or a bare address    |
class StatementPattern {
 public:
  explicit StatementPattern(std::string_view text);

  static constexpr size_t kWordClasses = 64;

  /// Tells most keywords apart. Only the end of a statement has the class 0.
  static size_t word_class(std::string_view word) {
    if (word.empty()) return 0;
    const auto byte = [](char c) -> size_t { return static_cast<uint8_t>(c); };
    return 1 + (byte(word.front()) * 7 + byte(word.back()) * 3 + word.size()) % (kWordClasses - 1);
  }

  /// True of the class of the first word of every statement that matches.
  bool may_start(size_t first) const { return first == 0 || (first_classes_ >> first & 1) != 0; }

  enum class Fit : uint8_t { kNo, kMalformed, kYes };

  /// kMalformed if the words fit but a value does not; `complaint` then says how.
  Fit match(Match& match, std::string& complaint) const;

 private:
  struct Step {
    enum Kind : uint8_t {
      kLiteral,
      kChoice,
      kEnd,
      kWord,
      kNumber,
      kVlan,
      kAs,
      kArea,
      kAddress,
      kPrefix,
      kHost
    };

    Kind kind = kLiteral;
    std::string_view text;
    size_t slot = 0;
    size_t optional_steps = 0;  ///< How many steps, from this one, form an optional group.
  };

  static bool take(const Step& step, Match& match);

  std::vector<Step> steps_;
  uint64_t first_classes_ = 0;
};

}  // namespace trawl::ingest
