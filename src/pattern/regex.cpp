#include "pattern/regex.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"

namespace trawl::pattern {
namespace {

// PCRE2 counts steps afresh at each starting place, and not at all while it scans for a repeated
// class, so only a bound on the text's length as well bounds its time.
constexpr size_t kLongestShortText = 1024;
constexpr uint32_t kStepsBeforeLinear = 5'000;
constexpr uint32_t kMostSteps = 50'000'000;

bool is_ascii(std::string_view text) {
  char all = 0;
  for (const char byte : text) all = static_cast<char>(all | byte);
  return (all & 0x80) == 0;
}

/// `text`, or a copy in `mended` with kStrayByte for each byte that is not part of a character.
std::string_view as_valid_utf8(std::string_view text, std::string& mended) {
  mended.clear();
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    if (read_character(text, at)) continue;
    if (mended.empty()) mended = text;
    mended.replace(start, at - start, at - start, kStrayByte);
  }
  return mended.empty() ? text : mended;
}

}  // namespace

Regex::Regex(std::string_view body, Captures captures)
    : text_(fmt::format("re`{}`", body)),
      captures_(captures),
      syntax_(parse_regex(body)),
      facts_(facts_of(syntax_.root)),
      backtracking_(syntax_.root) {
  if (LinearEngine::suits(syntax_.root)) linear_.emplace(syntax_.root);
  if (backtracking_.problem().empty()) return;
  LinearEngine::Subject trial;
  trial.reset("");
  if (!linear_ || linear_->match(trial, 0, Anchoring::kWhole, {}) == Outcome::kGaveUp) {
    throw SyntaxError{std::string(backtracking_.problem()), 0};
  }
}

TypeRef Regex::captures_type(TypePool& types) const {
  std::vector<Field> fields;
  fields.reserve(syntax_.fields.size());
  for (const RegexField& field : syntax_.fields) {
    fields.push_back({.name = field.name,
                      .type = scalar_type(field.kind->type),
                      .nullable = !always_captures(syntax_.root, field.groups)});
  }
  return types.record(std::move(fields));
}

CompiledLiteral compile_regex(std::string_view body, TypePool& types) {
  const auto regex = std::make_shared<Regex>(body, Regex::Captures::kReturned);
  return {regex, regex->captures_type(types)};
}

void RegexSearch::start(const Regex& regex, std::string_view text, bool ascii) {
  regex_ = &regex;
  text_ = text;
  valid_text_ = ascii || is_ascii(text) ? text : as_valid_utf8(text, mended_);
  from_ = 0;
  try_backtracking_ = text.size() <= kLongestShortText;
  groups_.resize(regex.syntax_.groups + 1);
  subject_.reset(valid_text_);
}

bool RegexSearch::find_next() {
  if (from_ + regex_->facts_.shortest > text_.size() || !run(Anchoring::kSearch)) return false;
  from_ = groups_[0].end;
  if (groups_[0].start == from_) from_ = next_character(valid_text_, from_);
  return true;
}

Outcome RegexSearch::backtrack(Anchoring anchoring, uint32_t step_limit) {
  if (!regex_->backtracking_.problem().empty()) return Outcome::kGaveUp;
  return regex_->backtracking_.match(valid_text_, from_, anchoring, step_limit, groups_, scratch_);
}

/// RE2 is quick to find a match and slow to find its groups. Once the place is known, PCRE2 has
/// only that one to try, so its steps are bounded.
Outcome RegexSearch::locate_then_capture() {
  GroupSpan whole;
  const Outcome found = regex_->linear_->match(subject_, from_, Anchoring::kSearch, {&whole, 1});
  if (found != Outcome::kMatch) return found;
  from_ = whole.start;
  const bool agrees = backtrack(Anchoring::kSearch, kStepsBeforeLinear) == Outcome::kMatch &&
                      groups_[0].start == whole.start && groups_[0].end == whole.end;
  return agrees ? Outcome::kMatch : Outcome::kGaveUp;
}

bool RegexSearch::run(Anchoring anchoring) {
  Outcome outcome = Outcome::kGaveUp;
  if (regex_->linear_) {
    if (try_backtracking_) outcome = backtrack(anchoring, kStepsBeforeLinear);
    if (outcome != Outcome::kGaveUp) return outcome == Outcome::kMatch;
    try_backtracking_ = false;
    outcome = anchoring == Anchoring::kSearch && groups_.size() > 1 ? locate_then_capture()
                                                                    : Outcome::kGaveUp;
    if (outcome == Outcome::kGaveUp)
      outcome = regex_->linear_->match(subject_, from_, anchoring, groups_);
  }
  if (outcome == Outcome::kGaveUp) outcome = backtrack(anchoring, kMostSteps);
  if (outcome == Outcome::kGaveUp) {
    throw Error(Error::Kind::kRun,
                fmt::format("{} needs too much backtracking on a text of {} bytes; without "
                            "look-around, back-references and counts over 1000 it would need none",
                            regex_->text(), text_.size()));
  }
  return outcome == Outcome::kMatch;
}

std::optional<std::string_view> RegexSearch::group(size_t group) const {
  const auto [start, end] = groups_[group];
  if (start == GroupSpan::kAbsent) return std::nullopt;
  return text_.substr(start, end - start);
}

std::optional<std::string_view> RegexSearch::field(const RegexField& field) const {
  // In a repetition several of its groups may have taken part, and the last round counts.
  const auto place = [&](uint32_t index) {
    const GroupSpan span = groups_[index];
    return span.start == GroupSpan::kAbsent ? 0 : span.start + span.end + 1;
  };
  return group(std::ranges::max(field.groups, {}, place));
}

bool RegexSearch::converts() const {
  return std::ranges::all_of(regex_->syntax_.fields, [&](const RegexField& each) {
    const auto text = field(each);
    return !text || each.kind->accepts(*text);
  });
}

Word RegexSearch::captures(const CaptureMaker& maker) const {
  const std::vector<RegexField>& fields = regex_->syntax_.fields;
  if (fields.empty() || regex_->captures_ == Regex::Captures::kOnlyTested) return empty_record();
  const NewWords record = allocate_record(maker.arena, fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto text = field(fields[i]);
    record.parts[i] = text ? fields[i].kind->value(*text, maker) : kNull;
  }
  return record.word;
}

}  // namespace trawl::pattern
