#pragma once

#include <optional>

#include "pattern/python_regex.h"

namespace trawl::pattern {

/// A template of Google's TextFSM, compiled. Safe on any thread.
struct FsmTemplate {
  struct Value {
    std::string name;
    std::string regex;  ///< With its outer group named after it.
    bool filldown = false;
    bool fillup = false;
    bool list = false;
    bool required = false;
    /// For a list. Options act in order, so `Required,List` tests the last match and not the list.
    bool requires_last = false;
    /// For a list whose regex has named groups. Its elements are then records of those.
    std::optional<PythonRegex> parts;
  };

  struct Assignment {
    size_t value;
    size_t group;
  };

  enum class LineAction { kNext, kContinue, kError };
  enum class RecordAction { kNoRecord, kRecord, kClear, kClearAll };

  // In place of the index of a state.
  static constexpr size_t kSameState = SIZE_MAX;
  static constexpr size_t kEnd = SIZE_MAX - 1;
  static constexpr size_t kEof = SIZE_MAX - 2;

  struct Rule {
    PythonRegex regex;
    std::vector<Assignment> assignments;
    LineAction line_action = LineAction::kNext;
    RecordAction record_action = RecordAction::kNoRecord;
    std::string target;  ///< The name of the next state, or an error's message.
    size_t next_state = kSameState;
    size_t offset = 0;  ///< In the template.
    size_t line = 0;    ///< From 1.
  };

  /// Throws a SyntaxError.
  explicit FsmTemplate(std::string_view text);

  /// A field for each value, in order.
  TypeRef row_type(TypePool& types) const;

  std::vector<Value> values;
  std::vector<std::vector<Rule>> states;
  size_t start = 0;
  bool records_at_eof = true;
};

}  // namespace trawl::pattern
