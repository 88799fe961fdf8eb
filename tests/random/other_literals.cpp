#include "random/generators.h"
#include "syntax/lexer.h"

namespace trawl::testing {
namespace {

std::string other_literal(syntax::TokenKind kind, std::string_view spelling, Choices& choices) {
  using enum syntax::TokenKind;
  // A long range would only make the case too large to check.
  if (kind == kInteger) return choices.pick({"0", "1", "2", "3", "5", "17"});
  if (kind == kFloat) return choices.pick({"0.0", "1.5", "2.25"});
  if (kind == kTrue || kind == kFalse) return choices.pick({"true", "false"});
  if (kind != kString) return std::string(spelling);
  if (spelling.find('/') != spelling.npos) {
    return choices.pick({R"("10.0.0.0/8")", R"("10.1.0.0/16")", R"("2001:db8::/32")", R"("/")"});
  }
  return choices.pick({R"("a")", R"("b")", R"("r0")", R"("e1")", R"("")", R"("10.2.0.1")",
                       R"("a\"b")", R"("""r1""")"});
}

}  // namespace

std::string with_other_literals(const std::string& query, Choices& choices) {
  syntax::SourceFile file{.text = query};
  syntax::Diagnostics unused;
  syntax::lex(file, unused);
  const size_t seldom = 2 + choices.below(8);
  std::string text;
  for (const syntax::Token& token : file.tokens) {
    const std::string_view spelling = file.spelling(token);
    text += choices.one_in(seldom) ? other_literal(token.kind, spelling, choices)
                                   : std::string(spelling);
    text += choices.one_in(10) ? choices.pick({"\n", "  ", " /* 1 */ ", " // \"a\"\n"}) : " ";
  }
  return text;
}

}  // namespace trawl::testing
