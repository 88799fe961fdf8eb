#pragma once

#include <initializer_list>
#include <vector>

#include "base/arena.h"
#include "syntax/token_cursor.h"
#include "syntax/tree.h"

namespace trawl::syntax {

/// Parses expressions and types by recursive descent. Every function may throw Derailed.
class ExpressionParser {
 public:
  ExpressionParser(TokenCursor& tokens, Arena& arena) : tokens_(tokens), arena_(arena) {}

  /// A comprehension or any other expression.
  const Node* body();
  const Node* type();

  /// A word, reserved or not, or a string.
  Name name(std::string_view what);
  Name identifier(std::string_view what);

 private:
  class Nesting;
  using Nodes = std::vector<const Node*>;
  using Rule = const Node* (ExpressionParser::*)();

  const Node* expression() { return binary(1); }
  const Node* binary(int loosest);
  const Node* unary();
  const Node* postfix();
  const Node* primary();
  const Node* literal();
  const Node* null_literal();
  const Node* name_or_call();
  const Node* field_step();
  const Node* entry();
  const Node* typed_entry();
  const Node* conditional();
  const Node* when();
  const Node* arm();
  const Node* bare_comprehension();
  const Node* comprehension();
  const Node* qualifier();
  const Node* group();
  const Node* select();
  const Node* sort_key();
  const Node* variable();

  /// What `element` parses, any number of times with commas between, in the brackets that open
  /// here.
  const Node* bracketed(NodeKind kind, Rule element, TokenKind closer);

  /// The value of the literal that comes next.

  /// A node that reaches from token `first` to the one last taken.
  Node* make(NodeKind kind, uint32_t first, std::span<const Node* const> children, Name name = {});
  Node* make(NodeKind kind, uint32_t first, std::initializer_list<const Node*> children,
             Name name = {}) {
    return make(kind, first, std::span(children.begin(), children.size()), name);
  }

  /// Takes the next token, whatever it is.
  Name take_token();

  [[noreturn]] void refuse_depth();

  TokenCursor& tokens_;
  Arena& arena_;
  size_t depth_ = 0;
};

}  // namespace trawl::syntax
