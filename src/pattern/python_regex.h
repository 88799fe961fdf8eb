#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pattern/backtracking_engine.h"

namespace trawl::pattern {

/// A regex in the syntax of Python's `re`, which TextFSM templates use. Safe on any thread.
class PythonRegex {
 public:
  struct NamedGroup {
    std::string name;
    size_t number;
  };

  /// What one thread needs, and the last match that it found.
  struct Match {
    BacktrackingEngine::Scratch scratch;
    std::vector<GroupSpan> groups;

    /// Nothing if the group took no part.
    std::optional<std::string_view> group(std::string_view text, size_t number) const;
  };

  /// Throws a SyntaxError.
  explicit PythonRegex(std::string_view body);

  const std::vector<NamedGroup>& named_groups() const { return named_; }

  /// Whether it matches at the start of `text`, which is valid UTF-8. Throws a Fault if it
  /// backtracks too much.
  bool match(std::string_view text, Match& match) const;

 private:
  class Translator;

  std::vector<NamedGroup> named_;
  size_t groups_ = 0;
  std::unique_ptr<BacktrackingEngine> engine_;
};

}  // namespace trawl::pattern
