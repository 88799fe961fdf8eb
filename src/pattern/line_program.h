#pragma once

#include <cstdint>
#include <vector>

#include "pattern/line_syntax.h"

namespace trawl::pattern {

/// A line pattern as steps for a backtracking machine, which remembers where it has failed.
///
/// Its state is a step, a place in the text, and how many of the open rounds of repetitions have
/// taken no token yet. No state is tried twice, so time is polynomial.
class LineProgram {
 public:
  /// Reused from one match to the next, by one thread.
  struct Scratch {
    struct Fork {
      uint32_t step;
      uint32_t idle_rounds;
      size_t place;
      size_t decisions;
    };

    /// After a match: for each choice met, whether its right side was taken, and for each chance
    /// of another round, whether it was passed up.
    std::vector<bool> decisions;
    std::vector<Fork> forks;
    std::vector<bool> memory;
    std::vector<size_t> marks;  ///< Bits of `memory` set inside a `!`.
  };

  explicit LineProgram(const Term& line);

  std::vector<std::string_view> leading_words() const;

  bool run(std::string_view text, Scratch& scratch) const;

 private:
  class Machine;

  struct Step {
    enum Op : uint8_t {
      kWord,
      kToken,
      kEof,
      kFork,        ///< Goes on, and to `target` if that fails.
      kJump,        ///< To `target`.
      kBeginRound,  ///<
      kEndRound,    ///< Back to `target`, unless the round took no token.
      kProgress,    ///< Fails if the round took no token.
      kNot,         ///< Goes to `target` if the steps that follow fail.
      kAccept,
    };

    Op op;
    uint32_t target = 0;
    uint32_t memory_row = 0;  ///< The first of its rows, each with a bit for every place.
    std::string word;
    const TokenKind* kind = nullptr;
  };

  uint32_t add(Step step);
  uint32_t add_remembering(Step::Op op, uint32_t rows);
  void land(uint32_t step) { steps_[step].target = steps_.size(); }
  void compile(const Term& term, uint32_t open_rounds);
  void compile_star(const Term& body, uint32_t open_rounds);

  std::vector<Step> steps_;
  uint32_t memory_rows_ = 0;
};

/// Takes what a kind would match off `text`. Empty if nothing is left.
std::string_view take_for(const TokenKind& kind, std::string_view& text);

}  // namespace trawl::pattern
