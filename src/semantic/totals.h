#pragma once

#include "semantic/navigator.h"
#include "semantic/plan.h"

namespace trawl::semantic {

/// A branch's measures at the grain of the request.
struct Totals {
  /// NQE over steps. Each element has `key`, with `k0` for the request's first key, and `m0` for
  /// its first measure if that is the branch's.
  std::string rows;
  std::vector<TypeKind> key_types;
  std::map<size_t, TypeKind> measure_types;  ///< By the index of Request::measures.
};

/// Adds the steps that it reads to the plan. The source aggregates by its own columns; looking up
/// dimensions and rolling up come after, so that no row of a fact is ever joined to two.
Totals plan_totals(const Model& model, const Request& request, const Branch& branch,
                   const RowTypeOf& row_type_of, Plan& plan);

}  // namespace trawl::semantic
