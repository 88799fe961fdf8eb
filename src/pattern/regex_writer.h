#pragma once

#include <string>

#include "pattern/regex_syntax.h"

namespace trawl::pattern {

/// Writes a regex in the notation that both engines share, and which leaves nothing to their
/// options. Each engine adds what it spells its own way.
class RegexWriter {
 public:
  virtual ~RegexWriter() = default;

  /// Gives one unit, which a quantifier may follow.
  std::string unit(const RegexNode& node);

 protected:
  /// `\R` but for `\r` and `\n`.
  static CharSet rare_line_breaks();

  /// Gives one unit.
  virtual std::string spell_set(const CharSet& set) const;

  /// A kLineBreak, kLineStart or kLineEnd.
  virtual std::string spell_line_form(RegexNode::Form form) const = 0;

 private:
  std::string spell(const RegexNode& node);
  std::string spell_parts(const RegexNode& node, std::string_view separator);
  std::string spell_repeat(const RegexNode& node);
};

}  // namespace trawl::pattern
