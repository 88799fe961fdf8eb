#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/sets/sets_read.h"
#include "plan/plan.h"
#include "syntax/diagnostic.h"
#include "value/catalog.h"

namespace trawl::engine {

struct Outline;

/// All that checking and optimizing make of a query's text.
struct Compiled {
  std::shared_ptr<const plan::Plan> plan;  ///< Null if there is an error.
  std::vector<syntax::Diagnostic> diagnostics;
  syntax::Sources sources;
  std::optional<Place> network_use;
  std::shared_ptr<const Outline> outline;  ///< Its literals are slots of the plan.
  std::shared_ptr<const Catalog> catalog;  ///< Where its types live; null for the plain data model.
  SetsRead sets_read;

  /// Roughly the memory that it holds.
  size_t bytes() const;
};

}  // namespace trawl::engine
