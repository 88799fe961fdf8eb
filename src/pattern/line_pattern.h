#pragma once

#include <functional>

#include "pattern/line_program.h"

namespace trawl::pattern {

/// A pattern for the tokens of one line: text in, captures out. Immutable.
class LinePattern {
 public:
  using Scratch = LineProgram::Scratch;
  using Rewrite = std::function<std::string(std::string_view)>;

  /// `line` has been through line_types.h.
  LinePattern(Term line, std::string written);

  std::string_view written() const { return written_; }

  /// The tokens that every matching text starts with.
  std::vector<std::string_view> leading_words() const { return program_.leading_words(); }

  /// Whether its captures are a record, rather than a bare value.
  bool yields_record() const { return line_.yield == Term::kRecord; }
  size_t fields() const { return line_.fields; }

  bool matches(std::string_view text, Scratch& scratch) const {
    return program_.run(text, scratch);
  }

  /// The captures, which do not refer to `text`; null if it does not match.
  Word match(std::string_view text, Scratch& scratch, const CaptureMaker& maker) const;

  /// The same pattern, with each word outside braces rewritten and split at blanks again.
  LinePattern with_words(const Rewrite& rewrite) const;

 private:
  Term line_;
  std::string written_;
  LineProgram program_;
};

}  // namespace trawl::pattern
