#include "pattern/python_regex.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"

namespace trawl::pattern {

/// Respells a regex for PCRE2, whose syntax is nearly Python's, and numbers its named groups.
class PythonRegex::Translator {
 public:
  Translator(std::string_view body, PythonRegex& regex) : body_(body), rest_(body), regex_(regex) {}

  std::string translate() && {
    while (!rest_.empty()) {
      start_ = body_.size() - rest_.size();
      rest_[0] == '\\' ? escape() : in_class_ ? class_member() : atom();
    }
    if (in_class_) reject("a `[` is never closed");
    if (depth_ > 0) reject("a `(` is never closed");
    return std::move(out_);
  }

 private:
  bool take(const RE2& form, auto*... groups) { return RE2::Consume(&rest_, form, groups...); }

  void copy(size_t bytes) {
    out_.append(rest_.data(), bytes);
    rest_.remove_prefix(bytes);
  }

  void escape() {
    static const RE2 kCode(R"(\\(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|U([[:xdigit:]]{8})))");
    if (std::string a, b, c; take(kCode, &a, &b, &c)) {
      out_ += fmt::format("\\x{{{}{}{}}}", a, b, c);
      return;
    }
    if (rest_.size() == 1) reject("it ends in a backslash");
    const char letter = rest_[1];
    const std::string_view known = in_class_ ? "abdDfnrsStvwW" : "aAbBdDfnrsStvwWZ";
    const bool is_letter = (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
    if (is_letter && known.find(letter) == known.npos) {
      reject(fmt::format("`\\{}` is not an escape that can be used here", letter));
    }
    if (letter != 'Z' && letter != 'v') return copy(2);
    out_ += letter == 'Z' ? "\\z" : "\\x0b";
    rest_.remove_prefix(2);
  }

  void class_member() {
    if (rest_[0] == '[') out_ += '\\';  // Python has no `[:alpha:]`.
    in_class_ = rest_[0] != ']';
    copy(1);
  }

  void atom() {
    static const RE2 kClassStart(R"((\[\^?)(\]?)([:.=]?))");
    static const RE2 kOpenCount(R"(\{,(\d*)\})");
    static const RE2 kComment(R"(\(\?#[^)]*\))");
    std::string text;
    if (std::string bracket, mark; take(kClassStart, &text, &bracket, &mark)) {
      out_ += text + bracket + (mark.empty() ? "" : '\\' + mark);
      in_class_ = true;
    } else if (take(kOpenCount, &text)) {
      out_ += "{0," + text + '}';
    } else if (take(kComment)) {
      return;
    } else if (rest_[0] == '(') {
      open_group();
    } else {
      if (rest_[0] == ')' && depth_-- == 0) reject("a `)` closes nothing");
      copy(1);
    }
  }

  void open_group() {
    static const RE2 kNamed(R"(\(\?P<([\pL_][\pL\pN_]*)>)");
    static const RE2 kReference(R"(\(\?P=([^)]*)\))");
    static const RE2 kCondition(R"(\(\?\((?:(\d+)|([^)]*))\))");
    static const RE2 kPlain(R"((\(\?(?:[:=!>]|<[=!]|[imsx]*(?:-[imsx]+)?:)))");
    std::string text;
    if (take(kReference, &text)) {
      out_ += fmt::format("\\g{{{}}}", number_of(text));
      return;
    }
    ++depth_;
    if (take(kNamed, &text)) {
      if (std::ranges::count(regex_.named_, text, &NamedGroup::name) > 0) {
        reject(fmt::format("`{}` is captured twice", text));
      }
      regex_.named_.push_back({text, ++regex_.groups_});
      out_ += '(';
    } else if (std::string name; take(kCondition, &text, &name)) {
      out_ += fmt::format("(?({})", text.empty() ? std::to_string(number_of(name)) : text);
    } else if (take(kPlain, &text)) {
      out_ += text;
    } else if (rest_.starts_with("(?") || rest_.starts_with("(*")) {
      reject("this is not a kind of group that can be used here");
    } else {
      ++regex_.groups_;
      copy(1);
    }
  }

  size_t number_of(const std::string& name) const {
    const auto found = std::ranges::find(regex_.named_, name, &NamedGroup::name);
    if (found == regex_.named_.end()) reject(fmt::format("no earlier group is named `{}`", name));
    return found->number;
  }

  [[noreturn]] void reject(std::string message) const {
    throw SyntaxError{std::move(message), start_};
  }

  std::string_view body_;
  re2::StringPiece rest_;
  PythonRegex& regex_;
  std::string out_;
  size_t start_ = 0;  ///< Of the part being read.
  size_t depth_ = 0;
  bool in_class_ = false;
};

PythonRegex::PythonRegex(std::string_view body)
    : engine_(std::make_unique<BacktrackingEngine>(
          "(*UCP)\\A(?:" + Translator(body, *this).translate() + ')')) {
  if (!engine_->problem().empty()) throw SyntaxError{std::string(engine_->problem())};
}

bool PythonRegex::match(std::string_view text, Match& match) const {
  constexpr uint32_t kMostSteps = 50'000'000;
  match.groups.resize(groups_ + 1);
  const Outcome outcome =
      engine_->match(text, 0, Anchoring::kSearch, kMostSteps, match.groups, match.scratch);
  if (outcome == Outcome::kGaveUp) fail("a regex of the template backtracks too much");
  return outcome == Outcome::kMatch;
}

std::optional<std::string_view> PythonRegex::Match::group(std::string_view text,
                                                          size_t number) const {
  const GroupSpan span = groups[number];
  if (span.start == GroupSpan::kAbsent) return std::nullopt;
  return text.substr(span.start, span.end - span.start);
}

}  // namespace trawl::pattern
