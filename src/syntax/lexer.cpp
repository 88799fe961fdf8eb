#include "syntax/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/utf8.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

struct Spelling {
  std::string_view text;
  TokenKind kind;
};

constexpr auto kReservedWords = std::to_array<Spelling>({
    {"else", kElse},
    {"export", kExport},
    {"false", kFalse},
    {"foreach", kForeach},
    {"if", kIf},
    {"import", kImport},
    {"in", kIn},
    {"is", kIs},
    {"let", kLet},
    {"not", kNot},
    {"null", kNull},
    {"otherwise", kOtherwise},
    {"select", kSelect},
    {"then", kThen},
    {"true", kTrue},
    {"when", kWhen},
    {"where", kWhere},  //
});

/// A mark comes before any that it starts with.
constexpr auto kPunctuation = std::to_array<Spelling>({
    {".", kDot},          {",", kComma},         {":", kColon},      {"(", kOpenParen},
    {")", kCloseParen},   {"{", kOpenBrace},     {"}", kCloseBrace}, {"[", kOpenBracket},
    {"]", kCloseBracket}, {";", kSemicolon},     {"==", kEqual},     {"=", kAssign},
    {"!=", kNotEqual},    {"!", kBang},          {"&&", kAnd},       {"||", kOr},
    {"?.", kQuestionDot}, {"->", kArrow},        {"-", kMinus},      {"<=", kLessEqual},
    {"<", kLess},         {">=", kGreaterEqual}, {">", kGreater},    {"+", kPlus},
    {"*", kStar},         {"/", kSlash},         {"%", kPercent},    {"^", kCaret},
    {"@", kAt},  //
});

constexpr std::string_view kTripleQuote = R"(""")";
constexpr std::string_view kTripleBacktick = "```";
constexpr size_t kNowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool in_word(char c) { return is_letter(c) || is_digit(c); }
bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view advice_on_stray(std::string_view character) {
  if (character == "'") return "strings are written in double quotes";
  if (character == "&") return "write `&&`";
  if (character == "|") return "write `||`";
  if (character == "#") return "a comment starts with `//`";
  if (character == "?") return "`?` is written only in `?.`; for a choice use `if`";
  if (character == "\u201c" || character == "\u201d") return "a curly quote: type a plain `\"`";
  if (character == "\u00a0") return "a no-break space: type a plain space";
  if (character == "\ufeff" || character == "\u200b") return "an invisible character: delete it";
  if (character.size() > 1) return "names are ASCII; other text goes in double quotes";
  return {};
}

class Lexer {
 public:
  Lexer(SourceFile& file, Diagnostics& diagnostics)
      : file_(file), text_(file.text), diagnostics_(diagnostics) {}

  void run() {
    file_.tokens.reserve(text_.size() / 4 + 2);
    for (skip(is_space); at_ < text_.size(); skip(is_space)) {
      start_ = at_;
      if (take_comment()) continue;
      const TokenKind kind = token();
      file_.tokens.push_back({kind, span().begin, span().end});
    }
    // The end stands just after the last token, which is where something is missing.
    const uint32_t end = file_.tokens.empty() ? 0 : file_.tokens.back().end;
    file_.tokens.push_back({kEnd, end, end});
  }

 private:
  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  Span span() const {
    return {file_.id, static_cast<uint32_t>(start_), static_cast<uint32_t>(at_)};
  }
  std::string_view spelling() const { return text_.substr(start_, at_ - start_); }

  template <class Test>
  void skip(Test test) {
    while (at_ < text_.size() && test(text_[at_])) ++at_;
  }

  bool take(std::string_view wanted) {
    if (peek() != wanted[0] || !text_.substr(at_).starts_with(wanted)) return false;
    at_ += wanted.size();
    return true;
  }

  TokenKind invalid(Code code, std::string message, std::string_view advice = {}) {
    diagnostics_.report({code, span(), std::move(message), std::string(advice)});
    return kInvalid;
  }

  TokenKind unclosed(std::string_view what, std::string_view closer) {
    invalid(Code::kUnclosed, fmt::format("this {} is never closed", what),
            fmt::format("it needs a closing {}", closer));
    at_ = text_.size();
    return kInvalid;
  }

  TokenKind enclosed(TokenKind kind, std::string_view what, std::string_view closer) {
    const size_t end = text_.find(closer, at_);
    if (end == kNowhere) return unclosed(what, closer);
    at_ = end + closer.size();
    return kind;
  }

  bool take_comment() {
    if (take("//")) {
      skip([](char c) { return !is_line_end(c); });
    } else if (!take("/*")) {
      return false;
    } else if (enclosed(kEnd, "comment", "*/") == kInvalid) {
      file_.tokens.push_back({kInvalid, span().begin, span().end});
      return true;
    }
    file_.comments.push_back(span());
    return true;
  }

  TokenKind token() {
    if (take("re`")) return enclosed(kRegex, "regex", "`");
    if (is_letter(peek())) return word();
    if (is_digit(peek())) return number();
    if (take(kTripleQuote)) return text_block();
    if (take("\"")) return string();
    if (take(kTripleBacktick)) return enclosed(kBlockPattern, "block pattern", kTripleBacktick);
    if (take("`")) return enclosed(kPattern, "pattern", "`");
    for (const Spelling& mark : kPunctuation) {
      if (take(mark.text)) return mark.kind;
    }
    return stray();
  }

  TokenKind word() {
    skip(in_word);
    const auto* reserved = std::ranges::find(kReservedWords, spelling(), &Spelling::text);
    return reserved == kReservedWords.end() ? kIdentifier : reserved->kind;
  }

  TokenKind number() {
    skip(is_digit);
    if (peek() != '.' || !is_digit(peek(1))) return kInteger;
    ++at_;
    skip(is_digit);
    if (peek() == '.' && is_digit(peek(1))) {
      skip([](char c) { return is_digit(c) || c == '.'; });
      return invalid(Code::kBadNumber, "this is not a number",
                     fmt::format("an address is written ipAddress(\"{:.40}\")", spelling()));
    }
    const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      at_ += 1 + sign;
      skip(is_digit);
    }
    return kFloat;
  }

  TokenKind string() {
    while (at_ < text_.size() && !is_line_end(peek())) {
      if (take("\"")) return kString;
      at_ += peek() == '\\' && (peek(1) == '"' || peek(1) == '\\') ? 2 : 1;
    }
    return invalid(Code::kUnclosed, "this string is not closed on its line",
                   R"(text of several lines goes between """ and """)");
  }

  TokenKind text_block() {
    if (take_format("csv")) return data(kCsv);
    if (take_format("json")) return data(kJson);
    return enclosed(kTextBlock, "text block", kTripleQuote);
  }

  /// Takes `name` if it is all that is left of the line.
  bool take_format(std::string_view name) {
    const size_t before = at_;
    if (take(name)) {
      skip(is_blank);
      if (is_line_end(peek())) return true;
    }
    at_ = before;
    return false;
  }

  /// Data ends at quotes that start a line. Indented ones count unless they open a CSV item.
  TokenKind data(TokenKind kind) {
    const size_t body = at_;
    while ((at_ = text_.find_first_of("\r\n", at_)) != kNowhere) {
      const size_t line = ++at_;
      skip(is_blank);
      const bool indented = at_ > line;
      if (!take(kTripleQuote)) continue;
      const bool opens_item = in_word(peek()) || peek() == '"';
      if (!indented || !opens_item) return kind;
    }
    at_ = body;
    return unclosed("data literal", R"(""" at the start of a line)");
  }

  TokenKind stray() {
    ++at_;
    skip(is_continuation);
    const std::string_view character = spelling();
    // Quoted text is one mistake, not two.
    const std::string_view closer = character == "\u201c" ? "\u201d" : "'";
    if (character == "'" || character == "\u201c") {
      const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
      if (const size_t end = line.find(closer); end != kNowhere) at_ += end + closer.size();
    }
    if (character.size() > 1) skip([](char c) { return (c & 0x80) != 0; });
    if (character == "#") skip([](char c) { return !is_line_end(c); });
    return invalid(Code::kStrayCharacter, fmt::format("unexpected character `{}`", character),
                   advice_on_stray(character));
  }

  SourceFile& file_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  size_t start_ = 0;  ///< Of the token being read.
  size_t at_ = 0;
};

}  // namespace

void lex(SourceFile& file, Diagnostics& diagnostics) {
  if (file.text.size() > kLargestSource) {
    diagnostics.refuse({Code::kTooLarge,
                        {.file = file.id},
                        fmt::format("a query file may have {} MiB at most", kLargestSource >> 20)});
  }
  Lexer(file, diagnostics).run();
}

}  // namespace trawl::syntax
