#pragma once

#include <cstddef>

/// What a query may ask of the compiler. Each is far above real use; docs/language.md lists them.
namespace trawl::check {

/// Through calls, constants and `let` variables too. Later stages recurse this deep.
inline constexpr size_t kDeepestPlan = 2000;

/// See Type::weight.
inline constexpr size_t kHeaviestType = 10'000;

/// How many tuples of argument types one function may be called with.
inline constexpr size_t kMostSpecialisations = 1000;

/// A function's expressions count once for each specialisation.
inline constexpr size_t kMostExpressions = 2'000'000;

inline constexpr size_t kMostModules = 1000;

}  // namespace trawl::check
