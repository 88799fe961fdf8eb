#include "pattern/line_syntax.h"

#include <fmt/core.h>

#include <cctype>

#include "base/blanks.h"
#include "base/string_literal.h"

namespace trawl::pattern {
namespace {

Term around(Term::Form form, size_t offset, Term part) {
  Term term{.form = form, .offset = offset};
  term.parts.push_back(std::move(part));
  return term;
}

/// One term stands for itself.
Term sequence_of(std::vector<Term> terms, size_t offset) {
  if (terms.size() == 1) return std::move(terms.front());
  return {.form = Term::kSequence, .offset = offset, .parts = std::move(terms)};
}

Term choice_of(Term left, Term right) {
  const size_t offset = left.offset;
  Term choice = around(Term::kChoice, offset, std::move(left));
  choice.parts.push_back(std::move(right));
  return choice;
}

class LineParser {
 public:
  LineParser(std::string_view line, size_t offset) : rest_(line), end_(offset + line.size()) {}

  Term line() {
    Term line{.form = Term::kSequence, .offset = here()};
    while (!(rest_ = trim_start(rest_)).empty()) {
      line.parts.push_back(rest_.starts_with('{') ? braces() : word());
    }
    return line;
  }

 private:
  /// Where the next thing starts.
  size_t here() {
    rest_ = trim_start(rest_);
    return end_ - rest_.size();
  }

  bool take(char c) {
    rest_ = trim_start(rest_);
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_front(size_t size) {
    const std::string_view front = rest_.substr(0, size);
    rest_.remove_prefix(front.size());
    return front;
  }

  Term word() {
    const size_t offset = here();
    const std::string_view text = take_front(rest_.find_first_of(" \t\r\n{"));
    return {.form = Term::kWord, .offset = offset, .text = std::string(text)};
  }

  Term braces() {
    const std::string_view written = rest_;
    Term term{.form = Term::kBraces, .offset = here()};
    term.parts = enclosed('{', '}');
    term.text = written.substr(0, written.size() - rest_.size());
    return term;
  }

  std::vector<Term> enclosed(char open, char close) {
    const size_t offset = here();
    take(open);
    std::vector<Term> terms = choice();
    if (!take(close)) throw SyntaxError{fmt::format("this `{}` has no `{}`", open, close), offset};
    return terms;
  }

  /// The terms of a sequence, or one choice.
  std::vector<Term> choice() {
    const Nesting nesting(*this);
    const size_t offset = here();
    std::vector<Term> terms;
    do {
      terms.push_back(term());
    } while (here() != end_ && std::string_view("|)}").find(rest_[0]) == rest_.npos);
    if (!take('|')) return terms;
    const size_t right = here();
    Term both = choice_of(sequence_of(std::move(terms), offset), sequence_of(choice(), right));
    terms = {};
    terms.push_back(std::move(both));
    return terms;
  }

  Term term() {
    const size_t offset = here();
    const std::string_view before = rest_;
    const std::string_view name = identifier();
    if (name.empty() || !take(':')) {
      rest_ = before;
      return unary();
    }
    Term named = around(Term::kNamed, offset, unary());
    named.text = name;
    return named;
  }

  Term unary() {
    const size_t offset = here();
    if (take('!')) {
      const Nesting nesting(*this);
      return around(Term::kNot, offset, unary());
    }
    Term term = atom();
    if (take('*')) return around(Term::kStar, offset, std::move(term));
    if (take('+')) return around(Term::kPlus, offset, std::move(term));
    if (take('?')) return choice_of(std::move(term), {.form = Term::kEmpty, .offset = offset});
    return term;
  }

  Term atom() {
    const size_t offset = here();
    if (rest_.starts_with('(')) return sequence_of(enclosed('(', ')'), offset);
    if (rest_.starts_with('"')) return quoted();
    const std::string_view name = identifier();
    if (name == "empty") return {.form = Term::kEmpty, .offset = offset};
    if (name == "eof") return {.form = Term::kEof, .offset = offset};
    if (const TokenKind* kind = token_kind_named(name)) {
      return {.form = Term::kToken, .offset = offset, .kind = kind};
    }
    if (name.empty()) {
      throw SyntaxError{"expected a kind such as `string`, or quoted text", offset};
    }
    throw SyntaxError{unknown_kind(name), offset};
  }

  static std::string unknown_kind(std::string_view name) {
    std::string message = fmt::format(
        R"(`{0}` is not a kind of token; write "{0}" to match the word itself, or one of)", name);
    for (const TokenKind& kind : token_kinds()) message += fmt::format(" {},", kind.name);
    return message + " empty, eof";
  }

  Term quoted() {
    const size_t offset = here();
    const StringLiteral literal = read_string_literal(rest_);
    if (!literal.problem.empty()) {
      throw SyntaxError{std::string(literal.problem), offset + literal.problem_offset};
    }
    rest_.remove_prefix(literal.size);
    std::vector<Term> words;
    add_words(literal.value, offset, words);
    return sequence_of(std::move(words), offset);
  }

  /// Empty if none comes next.
  std::string_view identifier() {
    size_t size = 0;
    for (; size < rest_.size(); ++size) {
      const auto c = static_cast<unsigned char>(rest_[size]);
      const bool fits = c == '_' || (size == 0 ? std::isalpha(c) : std::isalnum(c)) != 0;
      if (c >= 128 || !fits) break;
    }
    return take_front(size);
  }

  struct Nesting {
    explicit Nesting(LineParser& parser) : depth(parser.depth_) {
      if (++depth <= kDeepestPattern) return;
      throw SyntaxError{
          fmt::format("a pattern cannot nest more than {} levels or alternatives", kDeepestPattern),
          parser.here()};
    }
    ~Nesting() { --depth; }
    int& depth;
  };

  std::string_view rest_;
  size_t end_;
  int depth_ = 0;
};

}  // namespace

Term parse_line(std::string_view line, size_t offset) { return LineParser(line, offset).line(); }

void add_words(std::string_view text, size_t offset, std::vector<Term>& terms) {
  for (auto word = take_token(text); !word.empty(); word = take_token(text)) {
    terms.push_back({.form = Term::kWord, .offset = offset, .text = std::string(word)});
  }
}

}  // namespace trawl::pattern
