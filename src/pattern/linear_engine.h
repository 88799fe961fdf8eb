#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pattern/regex_engine.h"
#include "pattern/regex_syntax.h"

namespace trawl::pattern {

/// RE2, whose time is linear in the text. Compiles when first run. Safe on any thread.
///
/// RE2 knows only `\n` as a line end, and cannot look ahead to keep `\r\n` together. Where that
/// matters it is given the text with each `\r` and `\n` recoded to say what it is part of.
class LinearEngine {
 public:
  /// A text to search, by one thread.
  class Subject {
   public:
    void reset(std::string_view text) {
      text_ = text;
      examined_ = false;
    }

   private:
    friend LinearEngine;

    /// A place just after a recoded character.
    struct Landmark {
      size_t plain;
      size_t recoded;
    };

    /// False if the text has no `\r`, so needs no recoding.
    bool recode();
    size_t translate(size_t offset, size_t Landmark::* from, size_t Landmark::* to) const;

    std::string_view text_;
    bool examined_ = false;
    std::string recoded_;
    std::vector<Landmark> landmarks_;
  };

  /// Whether a regex has no form that needs backtracking.
  static bool suits(const RegexNode& root);

  /// `root` must suit it, and outlive it.
  explicit LinearEngine(const RegexNode& root);
  ~LinearEngine();

  /// Fills `groups` on a match. Gives up only if the regex is too large for it.
  Outcome match(Subject& subject, size_t from, Anchoring anchoring,
                std::span<GroupSpan> groups) const;

 private:
  struct Programs;

  Outcome match_recoded(const Subject& subject, size_t from, Anchoring anchoring,
                        std::span<GroupSpan> groups) const;

  const RegexNode& root_;
  bool minds_line_ends_;
  std::unique_ptr<Programs> programs_;
};

}  // namespace trawl::pattern
