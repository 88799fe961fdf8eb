#pragma once

#include "semantic/request.h"

/// Picks the sources that answer a request.
namespace trawl::semantic {

/// How a source gets at an attribute.
struct Path {
  /// The column of the source: the attribute itself, a key to look it up by, or its calendar's
  /// finest. None if the time is that of each snapshot.
  std::optional<ColumnId> through;
  const Source* lookup = nullptr;  ///< The dimension's source, which has the key and the attribute.
};

/// Null if the source cannot give the attribute.
std::optional<Path> find_path(const Model& model, const Source& source, ColumnId attribute);

/// Whether the source has the measure already aggregated.
bool is_summary(const Model& model, const Source& source, ColumnId measure);

/// The measures that are aggregated together.
struct Branch {
  const Source* source = nullptr;
  std::vector<Shift> shifts;
  std::vector<size_t> measures;  ///< Indexes of Request::measures.
};

/// Those without shifts come first. None if the request names no column. Throws a Mistake.
std::vector<Branch> navigate(const Model& model, const Request& request);

/// The finest level of a calendar that `exprs` mention.
std::optional<Period> finest_period(const Model& model, size_t calendar,
                                    std::span<const Expr> exprs);

}  // namespace trawl::semantic
