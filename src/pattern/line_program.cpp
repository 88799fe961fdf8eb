#include "pattern/line_program.h"

#include "base/blanks.h"
#include "base/error.h"

namespace trawl::pattern {

namespace {

/// Whether the next token of `text` is `word`, in which case it is taken off.
bool take_word(std::string_view word, std::string_view& text) {
  text = trim_start(text);
  if (text.size() < word.size()) return false;
  for (size_t i = 0; i < word.size(); ++i) {
    if (text[i] != word[i]) return false;
  }
  text.remove_prefix(word.size());
  return text.empty() || is_blank(text.front());
}

}  // namespace

std::string_view take_for(const TokenKind& kind, std::string_view& text) {
  if (!kind.takes_rest()) return take_token(text);
  return trim(std::exchange(text, text.substr(text.size())));
}

LineProgram::LineProgram(const Term& line) {
  compile(line, 0);
  add({Step::kAccept});
}

std::vector<std::string_view> LineProgram::leading_words() const {
  std::vector<std::string_view> words;
  while (steps_[words.size()].op == Step::kWord) words.emplace_back(steps_[words.size()].word);
  return words;
}

uint32_t LineProgram::add(Step step) {
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

uint32_t LineProgram::add_remembering(Step::Op op, uint32_t rows) {
  return add({.op = op, .memory_row = std::exchange(memory_rows_, memory_rows_ + rows)});
}

void LineProgram::compile(const Term& term, uint32_t open_rounds) {
  switch (term.form) {
    case Term::kWord: add({.op = Step::kWord, .word = term.text}); break;
    case Term::kToken: add({.op = Step::kToken, .kind = term.kind}); break;
    case Term::kEof: add({Step::kEof}); break;
    case Term::kChoice: {
      const uint32_t fork = add_remembering(Step::kFork, open_rounds + 1);
      compile(term.parts[0], open_rounds);
      const uint32_t jump = add({Step::kJump});
      land(fork);
      compile(term.parts[1], open_rounds);
      land(jump);
      break;
    }
    case Term::kStar: compile_star(term.parts[0], open_rounds); break;
    case Term::kPlus:  // A star that takes a token.
      add({Step::kBeginRound});
      compile_star(term.parts[0], open_rounds + 1);
      add({Step::kProgress});
      break;
    case Term::kNot: {
      const uint32_t test = add_remembering(Step::kNot, 2);
      compile(term.parts[0], 0);
      add({Step::kAccept});
      land(test);
      break;
    }
    default:
      for (const Term& part : term.parts) compile(part, open_rounds);
  }
}

void LineProgram::compile_star(const Term& body, uint32_t open_rounds) {
  const uint32_t fork = add_remembering(Step::kFork, open_rounds + 1);
  add({Step::kBeginRound});
  compile(body, open_rounds + 1);
  add({.op = Step::kEndRound, .target = fork});
  land(fork);
}

class LineProgram::Machine {
 public:
  Machine(const LineProgram& program, std::string_view text, Scratch& scratch)
      : steps_(program.steps_), text_(text), scratch_(scratch) {}

  /// Whether a kAccept can be reached. Only a `!` makes it recurse.
  bool run(uint32_t first_step, size_t place) {
    const size_t older_forks = scratch_.forks.size();
    State state{first_step, 0, text_.substr(place)};
    while (steps_[state.step].op != Step::kAccept) {
      if (advance(state)) continue;
      if (scratch_.forks.size() == older_forks) return false;
      state = backtrack();
    }
    scratch_.forks.resize(older_forks);
    return true;
  }

 private:
  struct State {
    uint32_t step;
    uint32_t idle_rounds;
    std::string_view rest;
  };

  size_t place_of(const State& state) const { return text_.size() - state.rest.size(); }

  size_t bit(uint32_t row, const State& state) const {
    return row * (text_.size() + 1) + place_of(state);
  }

  /// Takes one step; false if it fails.
  bool advance(State& state) {
    const Step& step = steps_[state.step++];
    switch (step.op) {
      case Step::kWord: state.idle_rounds = 0; return take_word(step.word, state.rest);
      case Step::kToken: {
        state.idle_rounds = 0;
        const std::string_view token = take_for(*step.kind, state.rest);
        return !token.empty() && step.kind->accepts(token);
      }
      case Step::kEof: return trim_start(state.rest).empty();
      case Step::kFork: return fork(step, state);
      case Step::kBeginRound: ++state.idle_rounds; return true;
      case Step::kEndRound:
        if (state.idle_rounds == 0) {
          state.step = step.target;
        } else {
          --state.idle_rounds;
        }
        return true;
      case Step::kProgress: return state.idle_rounds == 0;
      case Step::kNot:
        if (matches_ahead(step, state)) return false;
        [[fallthrough]];
      default: state.step = step.target; return true;
    }
  }

  bool fork(const Step& step, const State& state) {
    const size_t tried = bit(step.memory_row + state.idle_rounds, state);
    if (scratch_.memory[tried]) return false;
    scratch_.memory[tried] = true;
    if (open_tests_ > 0) scratch_.marks.push_back(tried);
    scratch_.forks.push_back(
        {step.target, state.idle_rounds, place_of(state), scratch_.decisions.size()});
    scratch_.decisions.push_back(false);
    return true;
  }

  State backtrack() {
    const Scratch::Fork fork = scratch_.forks.back();
    scratch_.forks.pop_back();
    scratch_.decisions.resize(fork.decisions);
    scratch_.decisions.push_back(true);
    return {fork.step, fork.idle_rounds, text_.substr(fork.place)};
  }

  /// Runs the steps under a `!`, once for each place.
  bool matches_ahead(const Step& step, const State& state) {
    const size_t known = bit(step.memory_row, state);
    const size_t outcome = bit(step.memory_row + 1, state);
    if (scratch_.memory[known]) return scratch_.memory[outcome];
    const size_t decisions = scratch_.decisions.size();
    const size_t marks = scratch_.marks.size();
    ++open_tests_;
    const bool matched = run(state.step, place_of(state));
    --open_tests_;
    // The states on the way to a success have not failed, and may serve another place.
    for (size_t i = marks; matched && i < scratch_.marks.size(); ++i) {
      scratch_.memory[scratch_.marks[i]] = false;
    }
    scratch_.marks.resize(marks);
    scratch_.decisions.resize(decisions);
    scratch_.memory[known] = true;
    scratch_.memory[outcome] = matched;
    return matched;
  }

  const std::vector<Step>& steps_;
  std::string_view text_;
  Scratch& scratch_;
  int open_tests_ = 0;
};

bool LineProgram::run(std::string_view text, Scratch& scratch) const {
  if (memory_rows_ > 0) {
    constexpr size_t kMostBits = size_t{1} << 31;
    const size_t bits = memory_rows_ * (text.size() + 1);
    if (bits > kMostBits) {
      throw Error(Error::Kind::kRun, "a text is too long for a pattern with so many choices");
    }
    // Not `assign`, which clears all the room that the longest text ever took.
    scratch.memory.clear();
    scratch.memory.resize(bits);
    scratch.decisions.clear();
  }
  return Machine(*this, text, scratch).run(0, 0);
}

}  // namespace trawl::pattern
