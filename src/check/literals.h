#pragma once

#include "check/reporter.h"
#include "plan/plan.h"
#include "syntax/tree.h"

namespace trawl::check {

/// A number, string, Bool, matcher or data literal as a kLiteral, of the error type if malformed.
plan::Expr* lower_literal(const syntax::Node& node, plan::Plan& plan, const Reporter& reporter);

/// Where a byte of a String literal's value lies in its spelling; 0 if it has escapes.
size_t offset_in_string(std::string_view spelling, size_t offset);

/// The value of a token that fills a slot of this type; nothing if it is malformed.
std::optional<Word> read_token(syntax::TokenKind kind, std::string_view spelling, TypeRef type,
                               Arena& arena);

}  // namespace trawl::check
