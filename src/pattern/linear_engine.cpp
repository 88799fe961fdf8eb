#include "pattern/linear_engine.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "base/utf8.h"
#include "pattern/regex_facts.h"
#include "pattern/regex_writer.h"

namespace trawl::pattern {
namespace {

/// A recoded character. It starts with `\n` if a line ends before it, ends with `\n` if one starts
/// after it, and is marked by a surrogate, which no text and no CharSet holds.
struct Code {
  std::string_view bytes;
  std::string_view spelled;
};

constexpr Code kLoneFeed{"\n\xed\xa0\x80\n", R"(\n\x{d800}\n)"};
constexpr Code kLoneReturn{"\n\xed\xa0\x81\n", R"(\n\x{d801}\n)"};
constexpr Code kPairedReturn{"\n\xed\xa0\x82", R"(\n\x{d802})"};
constexpr Code kPairedFeed{"\xed\xa0\x83\n", R"(\x{d803}\n)"};

const Code& code_at(std::string_view text, size_t at) {
  if (text[at] == '\r') return text.substr(at).starts_with("\r\n") ? kPairedReturn : kLoneReturn;
  return text.substr(0, at).ends_with('\r') ? kPairedFeed : kLoneFeed;
}

/// For text in which `\r` does not occur, or does not matter.
class PlainWriter : public RegexWriter {
 protected:
  std::string spell_line_form(RegexNode::Form form) const override {
    if (form == RegexNode::kLineStart) return "(?m:^)";
    if (form == RegexNode::kLineEnd) return "(?m:$)";
    return fmt::format("(?:{}|{})", common_line_breaks(), spell_set(rare_line_breaks()));
  }

  virtual std::string common_line_breaks() const { return "\\n"; }
};

class RecodedWriter final : public PlainWriter {
  std::string spell_set(const CharSet& set) const override {
    const std::string others = RegexWriter::spell_set(set.without({{'\n', '\n'}, {'\r', '\r'}}));
    std::string text = "(?:" + others;
    if (set.contains('\n')) text += fmt::format("|{}|{}", kLoneFeed.spelled, kPairedFeed.spelled);
    if (set.contains('\r')) {
      text += fmt::format("|{}|{}", kLoneReturn.spelled, kPairedReturn.spelled);
    }
    return text + ')';
  }

  std::string common_line_breaks() const override {
    return fmt::format("{0}{1}|{1}|{2}|{3}", kPairedReturn.spelled, kPairedFeed.spelled,
                       kLoneFeed.spelled, kLoneReturn.spelled);
  }
};

/// The whole match is group 1. A search must not start inside a character, so it skips whole ones.
std::string spell_skipping(RegexWriter&& writer, const RegexNode& root) {
  const std::string any = writer.unit({RegexNode::kSet, CharSet().complement()});
  return fmt::format("{}*?({})", any, writer.unit(root));
}

class LazyProgram {
 public:
  template <class Spell>
  const RE2& get(Spell spell) {
    std::call_once(once_, [&] {
      RE2::Options options(RE2::Quiet);
      options.set_max_mem(int64_t{64} << 20);
      program_.emplace(spell(), options);
    });
    return *program_;
  }

 private:
  std::once_flag once_;
  std::optional<RE2> program_;
};

/// Fills `groups` with RE2's groups from `first_group`.
Outcome run(const RE2& program, std::string_view text, size_t from, RE2::Anchor anchor,
            size_t first_group, std::span<GroupSpan> groups) {
  if (!program.ok()) return Outcome::kGaveUp;
  thread_local std::vector<re2::StringPiece> found;
  found.resize(first_group + groups.size());
  if (!program.Match({text.data(), text.size()}, from, text.size(), anchor, found.data(),
                     static_cast<int>(found.size()))) {
    return Outcome::kNoMatch;
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    const re2::StringPiece piece = found[first_group + i];
    groups[i] = {};
    if (piece.data() == nullptr) continue;
    groups[i].start = piece.data() - text.data();
    groups[i].end = groups[i].start + piece.size();
  }
  return Outcome::kMatch;
}

}  // namespace

bool LinearEngine::Subject::recode() {
  if (std::exchange(examined_, true)) return !landmarks_.empty();
  landmarks_.clear();
  if (text_.find('\r') == text_.npos) return false;
  recoded_.clear();
  landmarks_.push_back({0, 0});
  for (size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] != '\r' && text_[at] != '\n') {
      recoded_ += text_[at];
      continue;
    }
    recoded_ += code_at(text_, at).bytes;
    landmarks_.push_back({at + 1, recoded_.size()});
  }
  return true;
}

size_t LinearEngine::Subject::translate(size_t offset, size_t Landmark::* from,
                                        size_t Landmark::* to) const {
  const Landmark& before = std::ranges::upper_bound(landmarks_, offset, {}, from)[-1];
  return before.*to + (offset - before.*from);
}

struct LinearEngine::Programs {
  LazyProgram plain;
  LazyProgram recoded_search;
  LazyProgram recoded_whole;
};

bool LinearEngine::suits(const RegexNode& root) {
  return !uses_any(root, {RegexNode::kAtomic, RegexNode::kLookAhead, RegexNode::kLookBehind,
                          RegexNode::kBackReference});
}

LinearEngine::LinearEngine(const RegexNode& root)
    : root_(root),
      minds_line_ends_(
          uses_any(root, {RegexNode::kLineBreak, RegexNode::kLineStart, RegexNode::kLineEnd})),
      programs_(std::make_unique<Programs>()) {}

LinearEngine::~LinearEngine() = default;

Outcome LinearEngine::match(Subject& subject, size_t from, Anchoring anchoring,
                            std::span<GroupSpan> groups) const {
  if (minds_line_ends_ && subject.recode()) return match_recoded(subject, from, anchoring, groups);
  const RE2& program = programs_->plain.get([&] { return PlainWriter().unit(root_); });
  const std::string_view text = subject.text_;
  if (anchoring == Anchoring::kWhole) return run(program, text, 0, RE2::ANCHOR_BOTH, 0, groups);
  while (true) {
    const Outcome outcome = run(program, text, from, RE2::UNANCHORED, 0, groups);
    if (outcome != Outcome::kMatch) return outcome;
    // RE2 finds `\B` between the bytes of a character too.
    from = groups[0].start;
    if (from == text.size() || !is_continuation(text[from])) return outcome;
    from = next_character(text, from);
  }
}

Outcome LinearEngine::match_recoded(const Subject& subject, size_t from, Anchoring anchoring,
                                    std::span<GroupSpan> groups) const {
  using Landmark = Subject::Landmark;
  const bool whole = anchoring == Anchoring::kWhole;
  const RE2& program =
      whole ? programs_->recoded_whole.get([&] { return RecodedWriter().unit(root_); })
            : programs_->recoded_search.get([&] { return spell_skipping(RecodedWriter(), root_); });
  const Outcome outcome =
      run(program, subject.recoded_, subject.translate(from, &Landmark::plain, &Landmark::recoded),
          whole ? RE2::ANCHOR_BOTH : RE2::ANCHOR_START, whole ? 0 : 1, groups);
  if (outcome != Outcome::kMatch) return outcome;
  for (GroupSpan& group : groups) {
    if (group.start == GroupSpan::kAbsent) continue;
    group.start = subject.translate(group.start, &Landmark::recoded, &Landmark::plain);
    group.end = subject.translate(group.end, &Landmark::recoded, &Landmark::plain);
  }
  return outcome;
}

}  // namespace trawl::pattern
