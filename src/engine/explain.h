#pragma once

#include <string>

#include "engine/query.h"

namespace trawl::engine {

struct ExplainOptions {
  bool plain = false;       ///< Without the brackets of the analyses.
  bool physical = false;    ///< The operators that would run, in place of the plan.
  bool normalized = false;  ///< The text that the plan is cached under, in place of all the rest.
};

// Each takes a query that was prepared with optimizer::Options::explain.

/// The plan, the passes that fired, then those that nearly did. Safe to print on a terminal.
std::string explain_as_text(const Query& query, const ExplainOptions& options);

/// The same as one JSON object, with `plan`, `operators`, `fired` and `nearMisses`; or with
/// `normalized` and `parameters`.
std::string explain_as_json(const Query& query, const ExplainOptions& options);

}  // namespace trawl::engine
