#pragma once

#include <optional>

#include "pattern/backtracking_engine.h"
#include "pattern/linear_engine.h"
#include "pattern/regex_facts.h"

namespace trawl::pattern {

/// The value of a `Regex<T>`.
class Regex final : public Matcher {
 public:
  enum class Captures { kReturned, kOnlyTested };

  /// Throws a SyntaxError.
  Regex(std::string_view body, Captures captures);

  std::string_view text() const override { return text_; }
  const RegexSyntax& syntax() const { return syntax_; }
  const RegexFacts& facts() const { return facts_; }
  TypeRef captures_type(TypePool& types) const;

 private:
  friend class RegexSearch;

  std::string text_;
  Captures captures_;
  RegexSyntax syntax_;
  RegexFacts facts_;
  BacktrackingEngine backtracking_;
  std::optional<LinearEngine> linear_;
};

inline const Regex& regex_of(Word word) { return static_cast<const Regex&>(*unbox<Matcher>(word)); }

/// Runs regexes on one thread, and holds the last match.
///
/// A short text goes to the backtracking engine, for a bounded number of steps; a long one, or one
/// on which that gives up, goes to the linear engine. Where that is no option and the steps run
/// out, it throws an Error of kind kRun.
class RegexSearch {
 public:
  /// Whether all of `text` matches. Bytes that are not UTF-8 match as kStrayByte.
  /// `ascii` promises that there is no need to look for them.
  bool match_whole(const Regex& regex, std::string_view text, bool ascii) {
    if (!regex.facts_.may_match_whole(text)) return false;
    start(regex, text, ascii);
    return run(Anchoring::kWhole);
  }

  /// Prepares for `find_next`. Both `regex` and `text` must outlive the search.
  void start(const Regex& regex, std::string_view text, bool ascii);

  /// Moves to the next match that does not overlap the last.
  bool find_next();

  GroupSpan span(size_t group) const { return groups_[group]; }

  /// Nothing if the group took no part.
  std::optional<std::string_view> group(size_t group) const;
  std::optional<std::string_view> field(const RegexField& field) const;

  /// Whether each group that took part is a token of its type.
  bool converts() const;

  /// The record of captures. `converts` must hold.
  Word captures(const CaptureMaker& maker) const;

 private:
  Outcome locate_then_capture();
  bool run(Anchoring anchoring);
  Outcome backtrack(Anchoring anchoring, uint32_t step_limit);

  const Regex* regex_ = nullptr;
  std::string_view text_;
  std::string_view valid_text_;  ///< Of the same length.
  std::string mended_;
  size_t from_ = 0;
  bool try_backtracking_ = false;
  std::vector<GroupSpan> groups_;
  BacktrackingEngine::Scratch scratch_;
  LinearEngine::Subject subject_;
};

}  // namespace trawl::pattern
