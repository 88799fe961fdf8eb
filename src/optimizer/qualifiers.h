#pragma once

#include <span>

#include "optimizer/pass.h"

// What the passes that rearrange a comprehension have in common.

namespace trawl::optimizer {

/// Turns each `where a && b` into `where a where b`, which means the same.
void split_conjunctions(Plan& plan, Expr& comprehension);

/// The first position that the qualifier at `position` could have: after the last one that binds a
/// variable which it reads, and after any `group`.
size_t earliest_position(std::span<Expr* const> parts, size_t position);

/// The first `foreach` in `parts`, or null.
const Expr* first_loop(std::span<Expr* const> parts);

/// Moves the qualifier at `from` up to `to`.
void move_up(std::vector<Expr*>& parts, size_t from, size_t to);

}  // namespace trawl::optimizer
