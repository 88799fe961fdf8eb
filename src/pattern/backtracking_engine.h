#pragma once

#include <array>
#include <memory>

#include "pattern/regex_engine.h"
#include "pattern/regex_syntax.h"

namespace trawl::pattern {

/// PCRE2, which is quick and knows every form, but whose time can explode. Safe on any thread.
class BacktrackingEngine {
 public:
  /// For one thread. It serves any regex.
  class Scratch {
   public:
    Scratch();
    ~Scratch();

   private:
    friend BacktrackingEngine;
    struct Handles;
    std::unique_ptr<Handles> handles_;
  };

  /// Makes machine code only when it is first run.
  explicit BacktrackingEngine(const RegexNode& root);

  /// For a regex that is already in the syntax of PCRE2. It can only search.
  explicit BacktrackingEngine(std::string spelled);
  ~BacktrackingEngine();

  /// Why it cannot run this regex; empty if it can.
  std::string_view problem() const { return problem_; }

  /// Fills `groups` on a match. Gives up after `step_limit` steps from any one starting place.
  Outcome match(std::string_view text, size_t from, Anchoring anchoring, uint32_t step_limit,
                std::span<GroupSpan> groups, Scratch& scratch) const;

 private:
  struct Code;

  std::string spelled_;
  std::string problem_;
  std::unique_ptr<std::array<Code, 2>> codes_;  ///< By Anchoring.
};

}  // namespace trawl::pattern
