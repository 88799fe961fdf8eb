// The part of ExpressionParser that reads `foreach ... select`.

#include "syntax/expression_parser.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

bool starts_expression(TokenKind kind) {
  switch (kind) {
    case kIdentifier:
    case kTrue:
    case kFalse:
    case kNull:
    case kIf:
    case kWhen:
    case kForeach:
    case kBang:
    case kMinus: return true;
    default: return is_literal(kind) || is_opener(kind);
  }
}

}  // namespace

const Node* ExpressionParser::bare_comprehension() {
  tokens_.report(Code::kBareComprehension, tokens_.here(),
                 "a comprehension must be in parentheses here", "write `(foreach ... select ...)`");
  return comprehension();
}

const Node* ExpressionParser::comprehension() {
  const uint32_t first = tokens_.index();
  const int brackets = tokens_.open_brackets();
  Nodes parts;
  while (!tokens_.at(kSelect)) {
    try {
      parts.push_back(qualifier());
    } catch (const Derailed&) {
      if (!tokens_.skip_to({kForeach, kWhere, kLet, kSelect}, brackets)) throw;
    }
  }
  parts.push_back(select());
  const uint32_t limit = tokens_.index();
  if (tokens_.take_word("limit")) {
    parts.push_back(make(NodeKind::kLimit, limit, {expression()}));
    if (tokens_.at_word("order")) {
      tokens_.report(Code::kUnexpectedToken, tokens_.here(), "`order by` comes before `limit`");
      throw Derailed{};
    }
  }
  return make(NodeKind::kComprehension, first, parts);
}

const Node* ExpressionParser::qualifier() {
  const uint32_t first = tokens_.index();
  if (tokens_.take(kWhere)) return make(NodeKind::kWhere, first, {expression()});
  if (tokens_.at_word("group")) return group();
  const bool loops = tokens_.take(kForeach);
  if (!loops && !tokens_.take(kLet)) {
    tokens_.fail_expected("`select` or another qualifier",
                          {"select", "where", "foreach", "let", "group"});
  }
  const Name bound = identifier("the name of a variable");
  tokens_.expect(loops ? kIn : kAssign, loops ? "`in`" : "`=`");
  return make(loops ? NodeKind::kForeach : NodeKind::kLet, first, {expression()}, bound);
}

const Node* ExpressionParser::group() {
  const uint32_t first = take_token().place.first_token;
  const Node* value = expression();
  tokens_.expect_word("as");
  const Node* values_name = variable();
  tokens_.expect_word("by");
  const Node* key = expression();
  tokens_.expect_word("as");
  return make(NodeKind::kGroup, first, {value, values_name, key, variable()});
}

const Node* ExpressionParser::select() {
  const uint32_t first = take_token().place.first_token;
  const bool distinct = starts_expression(tokens_.kind(1)) && tokens_.take_word("distinct");
  Nodes parts = {expression()};
  if (tokens_.take_word("order")) {
    tokens_.expect_word("by");
    do {
      parts.push_back(sort_key());
    } while (tokens_.take(kComma));
  }
  Node* node = make(NodeKind::kSelect, first, parts);
  node->flag = distinct;
  return node;
}

const Node* ExpressionParser::sort_key() {
  const uint32_t first = tokens_.index();
  const Node* key = expression();
  const bool descending = tokens_.at_word("descending") || tokens_.at_word("desc");
  if (descending || tokens_.at_word("ascending") || tokens_.at_word("asc")) tokens_.advance();
  Node* node = make(NodeKind::kSortKey, first, {key});
  node->flag = descending;
  return node;
}

}  // namespace trawl::syntax
