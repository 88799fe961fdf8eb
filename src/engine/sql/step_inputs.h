#pragma once

#include "engine/dataset.h"
#include "output/table.h"
#include "value/extended_catalog.h"

namespace trawl::engine {

/// The rows of steps that have run, as the extensions that later steps read.
class StepInputs {
 public:
  struct Part {
    std::shared_ptr<const output::Table> rows;
    int64_t snapshot = 0;
  };

  /// Adds the rows of all parts as one list. `row_type` is theirs, and must outlive this. If
  /// `numbered`, each row gets the field `snapshot` too.
  void add(std::string name, TypeRef row_type, std::vector<Part> parts, bool numbered = false);

  /// With no other extension.
  const std::shared_ptr<const Catalog>& catalog() const { return catalog_; }

  /// It has no version to cache results under.
  Dataset over(const Dataset& base) const;

 private:
  std::vector<Extension> extensions_;
  std::vector<std::vector<Part>> parts_;
  std::shared_ptr<const Catalog> catalog_ = extended_catalog({}, {});
};

}  // namespace trawl::engine
