#pragma once

#include <memory>
#include <string>
#include <vector>

#include "value/catalog.h"

namespace trawl::engine {

/// A scan that is described rather than written as a query. Its conditions and expressions are NQE
/// on `record`, which is also called `device`, `endpoint` or `row`.
struct Projection {
  std::string set = "devices";  ///< Or `*`, for the metadata of every set.
  std::string where;
  // The columns, in this order. With none, each row is a whole record.
  bool metadata = false;
  std::vector<std::string> fields;                               ///< Paths such as `platform.os`.
  std::vector<std::pair<std::string, std::string>> expressions;  ///< Each with its column's name.

  /// Throws an Error of kind kUsage that names the part at fault.
  std::string query_text(const std::shared_ptr<const Catalog>& catalog) const;
};

}  // namespace trawl::engine
