#pragma once

#include <memory>
#include <string>
#include <vector>

#include "output/table.h"
#include "value/catalog.h"

namespace trawl::engine {

/// The entries of the table `waivers` that have not expired (docs/checks.md).
class Waivers {
 public:
  /// There are none without a view, a catalog or such a table. Throws an Error of kind kUsage if
  /// its columns are not those of one.
  Waivers(const View* view, const std::shared_ptr<const Catalog>& catalog);

  /// Takes the violations that are waived out of a check's, and returns how many those were.
  size_t apply(std::string_view check, output::Table& violations) const;

 private:
  /// Globs. The last two may be empty, for any.
  struct Waiver {
    std::string check;
    std::string device;
    std::string match;
  };

  std::vector<Waiver> waivers_;
};

}  // namespace trawl::engine
