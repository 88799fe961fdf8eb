#include "syntax/expression_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/literal_text.h"
#include "syntax/parser.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

/// From 1, the loosest; 0 for a token that is no binary operator.
int precedence(TokenKind kind) {
  switch (kind) {
    case kOr: return 1;
    case kAnd: return 2;
    case kEqual:
    case kNotEqual: return 3;
    case kLess:
    case kLessEqual:
    case kGreater:
    case kGreaterEqual:
    case kIn:
    case kNot: return 4;
    case kPlus:
    case kMinus: return 5;
    case kStar:
    case kSlash:
    case kPercent: return 6;
    default: return 0;
  }
}

NodeKind literal_kind(TokenKind kind) {
  switch (kind) {
    case kInteger: return NodeKind::kInteger;
    case kFloat: return NodeKind::kFloat;
    case kCsv: return NodeKind::kCsv;
    case kJson: return NodeKind::kJson;
    case kRegex: return NodeKind::kRegex;
    case kPattern: return NodeKind::kPattern;
    case kBlockPattern: return NodeKind::kBlockPattern;
    default: return NodeKind::kString;
  }
}

bool is_generic(std::string_view name) {
  return name == "List" || name == "Bag" || name == "Set" || name == "Regex" || name == "Pattern" ||
         name == "PatternBlocks";
}

std::string_view closer_text(TokenKind closer) {
  if (closer == kCloseParen) return "`,` or `)`";
  return closer == kCloseBracket ? "`,` or `]`" : "`,` or `}`";
}

}  // namespace

/// Bounds the recursion, which runs ahead of the nodes whose height `make` checks.
class ExpressionParser::Nesting {
 public:
  explicit Nesting(ExpressionParser& parser) : depth_(parser.depth_) {
    if (++depth_ > kDeepestSyntax) parser.refuse_depth();
  }
  ~Nesting() { --depth_; }

 private:
  size_t& depth_;
};

void ExpressionParser::refuse_depth() {
  tokens_.refuse(Code::kTooDeep, tokens_.here(),
                 fmt::format("an expression may nest or chain {} levels at most", kDeepestSyntax),
                 "put the values in a list, or name a part with a declaration");
}

Node* ExpressionParser::make(NodeKind kind, uint32_t first, std::span<const Node* const> children,
                             Name name) {
  size_t height = 0;
  for (const Node* child : children) {
    if (child != nullptr) height = std::max<size_t>(height, child->height);
  }
  height += kind == NodeKind::kPath || kind == NodeKind::kComprehension ? children.size() : 1;
  if (height > kDeepestSyntax) refuse_depth();
  const auto** kept = arena_.allocate<const Node*>(children.size());
  std::ranges::copy(children, kept);
  return arena_.make<Node>(Node{.kind = kind,
                                .height = static_cast<uint16_t>(height),
                                .token = name.place.first_token,
                                .place = tokens_.since(first),
                                .text = name.text,
                                .children = {kept, children.size()}});
}

Name ExpressionParser::take_token() {
  Name taken{tokens_.spelling(), tokens_.here()};
  if (is_literal(tokens_.kind())) {
    const auto [text, problem] = literal_text(tokens_.kind(), taken.text, arena_);
    if (!problem.empty()) tokens_.report(Code::kBadString, taken.place, std::string(problem));
    taken.text = text;
  }
  tokens_.advance();
  return taken;
}

Name ExpressionParser::name(std::string_view what) {
  if (!is_word(tokens_.kind()) && !tokens_.at(kString)) tokens_.fail_expected(what);
  return take_token();
}

Name ExpressionParser::identifier(std::string_view what) {
  if (!is_word(tokens_.kind())) tokens_.fail_expected(what);
  if (!tokens_.at(kIdentifier)) {
    tokens_.report(Code::kUnexpectedToken, tokens_.here(),
                   fmt::format("expected {}, found `{}`", what, tokens_.spelling()),
                   "this word is reserved");
  }
  return take_token();
}

const Node* ExpressionParser::body() {
  return tokens_.at(kForeach) ? comprehension() : expression();
}

const Node* ExpressionParser::binary(int loosest) {
  const uint32_t first = tokens_.index();
  const Node* left = unary();
  for (int level = 0; (level = precedence(tokens_.kind())) >= loosest;) {
    const bool negated = tokens_.take(kNot);
    if (negated && !tokens_.at(kIn)) tokens_.fail_expected("`in` after `not`");
    const Name symbol = take_token();
    Node* node = make(NodeKind::kBinary, first, {left, binary(level + 1)}, symbol);
    node->flag = negated;
    left = node;
  }
  return left;
}

const Node* ExpressionParser::unary() {
  const Nesting nesting(*this);
  const uint32_t first = tokens_.index();
  if (tokens_.at(kBang) || tokens_.at(kMinus)) {
    const Name symbol = take_token();
    return make(NodeKind::kUnary, first, {unary()}, symbol);
  }
  const Node* base = postfix();
  if (!tokens_.at(kCaret)) return base;
  const Name symbol = take_token();
  return make(NodeKind::kBinary, first, {base, unary()}, symbol);
}

const Node* ExpressionParser::postfix() {
  const uint32_t first = tokens_.index();
  const Node* start = primary();
  Nodes parts;
  while (true) {
    const uint32_t step_first = tokens_.index();
    const Node* step = nullptr;
    if (tokens_.at(kDot) || tokens_.at(kQuestionDot)) {
      step = field_step();
    } else if (tokens_.take(kOpenBracket)) {
      const Node* index = expression();
      tokens_.expect(kCloseBracket, "`]`");
      step = make(NodeKind::kIndex, step_first, {index});
    } else if (tokens_.at(kOpenParen) && !parts.empty() && parts.back()->is(NodeKind::kField)) {
      step = bracketed(NodeKind::kArguments, &ExpressionParser::body, kCloseParen);
    } else {
      return parts.empty() ? start : make(NodeKind::kPath, first, parts);
    }
    if (parts.empty()) parts.push_back(start);
    parts.push_back(step);
  }
}

const Node* ExpressionParser::field_step() {
  const uint32_t first = tokens_.index();
  const bool optional = tokens_.at(kQuestionDot);
  tokens_.advance();
  Node* step = make(NodeKind::kField, first, {}, name("the name of a field"));
  step->flag = optional;
  return step;
}

const Node* ExpressionParser::primary() {
  const uint32_t first = tokens_.index();
  switch (tokens_.kind()) {
    case kIdentifier: return name_or_call();
    case kNull: return null_literal();
    case kIf: return conditional();
    case kWhen: return when();
    case kForeach: return bare_comprehension();
    case kOpenBrace: return bracketed(NodeKind::kRecord, &ExpressionParser::entry, kCloseBrace);
    case kOpenBracket:
      return bracketed(NodeKind::kList, &ExpressionParser::expression, kCloseBracket);
    case kOpenParen: {
      tokens_.advance();
      const Node* inner = body();
      tokens_.expect(kCloseParen, "`)`");
      return make(NodeKind::kParentheses, first, {inner});
    }
    default: return literal();
  }
}

const Node* ExpressionParser::literal() {
  const uint32_t first = tokens_.index();
  const TokenKind kind = tokens_.kind();
  const bool is_bool = kind == kTrue || kind == kFalse;
  if (!is_bool && !is_literal(kind)) tokens_.fail_expected("an expression");
  Node* node = make(is_bool ? NodeKind::kBool : literal_kind(kind), first, {}, take_token());
  node->flag = kind == kTrue;
  return node;
}

const Node* ExpressionParser::null_literal() {
  const Place place = take_token().place;
  if (!tokens_.take(kColon)) {
    tokens_.report(Code::kBareNull, place, "`null` needs a type",
                   "write `null : String` or the like; to test for null, use `isPresent`");
    throw Derailed{};
  }
  return make(NodeKind::kNull, place.first_token, {type()});
}

const Node* ExpressionParser::name_or_call() {
  const uint32_t first = tokens_.index();
  const Name called = take_token();
  Nodes children;
  const bool typed = called.text == "extractJson" && tokens_.take(kOpenBracket);
  if (typed) {
    children.push_back(type());
    tokens_.expect(kCloseBracket, "`]`");
    if (!tokens_.at(kOpenParen)) tokens_.fail_expected("`(`");
  }
  if (!tokens_.at(kOpenParen)) return make(NodeKind::kName, first, {}, called);
  const Node* arguments = bracketed(NodeKind::kArguments, &ExpressionParser::body, kCloseParen);
  children.insert(children.end(), arguments->children.begin(), arguments->children.end());
  Node* call = make(NodeKind::kCall, first, children, called);
  call->flag = typed;
  return call;
}

const Node* ExpressionParser::bracketed(NodeKind kind, Rule element, TokenKind closer) {
  const uint32_t first = tokens_.index();
  tokens_.advance();
  const int brackets = tokens_.open_brackets();
  Nodes elements;
  while (!tokens_.take(closer)) {
    try {
      elements.push_back((this->*element)());
      if (!tokens_.at(kComma) && !tokens_.at(closer)) tokens_.fail_expected(closer_text(closer));
    } catch (const Derailed&) {
      if (!tokens_.skip_to({kComma, closer}, brackets)) throw;
    }
    if (tokens_.take(kComma) && tokens_.at(kCloseParen) && closer == kCloseParen) {
      tokens_.report_expected("an argument");
    }
  }
  return make(kind, first, elements);
}

const Node* ExpressionParser::entry() {
  const uint32_t first = tokens_.index();
  if (!tokens_.at(kIdentifier) || tokens_.kind(1) == kColon) {
    const Name field = name("the name of a field");
    tokens_.expect(kColon, "`:`");
    return make(NodeKind::kEntry, first, {expression()}, field);
  }
  Nodes parts = {variable()};
  while (tokens_.at(kDot) || tokens_.at(kQuestionDot)) parts.push_back(field_step());
  if (tokens_.at(kOpenParen) || tokens_.at(kAssign) || precedence(tokens_.kind()) > 0) {
    tokens_.report(Code::kUnexpectedToken, tokens_.since(first), "this field needs a name",
                   "write `name: value`");
    throw Derailed{};
  }
  const Node* value = parts.size() == 1 ? parts[0] : make(NodeKind::kPath, first, parts);
  Node* node =
      make(NodeKind::kEntry, first, {value}, {parts.back()->text, parts.back()->text_place()});
  node->flag = true;
  return node;
}

const Node* ExpressionParser::variable() {
  const uint32_t first = tokens_.index();
  return make(NodeKind::kName, first, {}, identifier("a name"));
}

const Node* ExpressionParser::type() {
  const Nesting nesting(*this);
  const uint32_t first = tokens_.index();
  if (tokens_.at(kOpenBrace)) {
    return bracketed(NodeKind::kRecordType, &ExpressionParser::typed_entry, kCloseBrace);
  }
  const Name written = identifier("a type");
  if (!is_generic(written.text)) return make(NodeKind::kTypeName, first, {}, written);
  tokens_.expect(kLess, "`<` and a type");
  const Node* argument = type();
  tokens_.expect_closing_angle();
  return make(NodeKind::kTypeName, first, {argument}, written);
}

const Node* ExpressionParser::typed_entry() {
  const uint32_t first = tokens_.index();
  const Name field = name("the name of a field");
  tokens_.expect(kColon, "`:` and a type");
  return make(NodeKind::kEntry, first, {type()}, field);
}

const Node* ExpressionParser::conditional() {
  const uint32_t first = take_token().place.first_token;
  const Node* condition = expression();
  if (!tokens_.take(kThen)) tokens_.fail_expected("`then`", {"then"});
  const Node* chosen = expression();
  if (!tokens_.take(kElse)) tokens_.fail_expected("`else`, which every `if` needs", {"else"});
  return make(NodeKind::kIf, first, {condition, chosen, expression()});
}

const Node* ExpressionParser::when() {
  const uint32_t first = take_token().place.first_token;
  Nodes parts = {expression()};
  tokens_.expect(kIs, "`is`");
  do {
    parts.push_back(arm());
  } while (!parts.back()->flag && tokens_.at_arm(1) && tokens_.take(kSemicolon));
  return make(NodeKind::kWhen, first, parts);
}

const Node* ExpressionParser::arm() {
  const uint32_t first = tokens_.index();
  const bool otherwise = tokens_.at(kOtherwise);
  const Node* type_name = nullptr;
  const Node* binding = nullptr;
  if (!otherwise && tokens_.kind(1) == kDot) {
    type_name = variable();
    tokens_.advance();
  }
  const Name alternative = otherwise ? take_token() : identifier("an alternative or `otherwise`");
  if (!otherwise && tokens_.take(kOpenParen)) {
    binding = variable();
    tokens_.expect(kCloseParen, "`)`");
  }
  tokens_.expect(kArrow, "`->`");
  Node* node = make(NodeKind::kArm, first, {expression(), type_name, binding}, alternative);
  node->flag = otherwise;
  return node;
}

}  // namespace trawl::syntax
