#pragma once

#include <functional>

#include "semantic/sql.h"
#include "value/type.h"

/// SQL's values and its three-valued logic, written in NQE.
namespace trawl::semantic {

struct Operand {
  TypeKind type = TypeKind::kNothing;  ///< Stays so for a bare NULL.
  std::string text;                    ///< May be evaluated only where the guards hold.
  std::vector<std::string> guards;     ///< To be tested in order. If one fails, the value is null.
  std::optional<Expr> literal;         ///< A string literal, which takes the type beside it.
  /// For AND, OR and NOT, whose text is "it is true": the test that it is false.
  std::string falsity;

  /// NQE that may give null.
  static Operand nullable(TypeKind type, const std::string& text);
  static Operand null() { return {.text = "null", .guards = {"false"}}; }

  // Each is NQE that can be evaluated anywhere, and needs no parentheses.
  std::string value() const;
  std::string is_present() const;
  std::string is_true() const;
  std::string is_false() const;
};

/// NQE for a call's result, which is null if any of `args` is.
Operand strict(TypeKind type, std::string text, std::span<const Operand> args);

bool is_number(TypeKind type);

/// Gives the operand for each name, and for any other part that it knows better.
using Scope = std::function<std::optional<Operand>(const Expr&)>;

// Each throws a Mistake.

Operand translate(const Expr& expr, const Scope& scope);

/// NQE that tests whether it is true.
std::string translate_condition(const Expr& expr, const Scope& scope);

/// As that type, if it is a literal, NULL, or an Integer where a Float is wanted.
Operand coerce(Operand operand, TypeKind type, const Expr& where);

/// A field of a physical table. What SQL has no type for becomes text.
Operand read_field(const std::string& row, const Field& field);

std::string name_of(TypeKind type);

}  // namespace trawl::semantic
