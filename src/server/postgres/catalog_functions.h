#pragma once

#include <span>
#include <string>

#include "value/type.h"

namespace trawl::server::postgres {

/// An expression in SQLite's dialect, where a Bool is 0 or 1 and an array is JSON.
struct Term {
  std::string sql;
  TypeKind type = TypeKind::kString;
};

/// A call of one of PostgreSQL's functions or operators. A cast is named as in `::int4`.
Term catalog_call(std::string_view name, std::span<const Term> arguments);

/// Fails if it is evaluated, saying that the catalog has no `what`.
Term lacking(std::string_view what);

}  // namespace trawl::server::postgres
