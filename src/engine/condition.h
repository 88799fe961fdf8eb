#pragma once

#include <memory>
#include <string>

#include "engine/query.h"

namespace trawl::engine {

/// Compiles a query of Trawl's own around a user's expression, which stands in parentheses between
/// `before` and `after` and can import nothing. Throws an Error of kind kUsage that says what is
/// wrong with the expression, which it calls `what`, and where in it.
std::shared_ptr<const Query> compile_condition(std::string_view before, std::string_view condition,
                                               std::string_view after,
                                               std::shared_ptr<const Catalog> catalog,
                                               std::string_view what = "the condition");

}  // namespace trawl::engine
