#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/query.h"

namespace trawl::engine {

/// An NQE expression over `device` that picks some devices, such as a role's security filter.
class DeviceCondition {
 public:
  /// Throws an Error of kind kUsage that says what is wrong, and where.
  DeviceCondition(const std::string& condition, std::shared_ptr<const Catalog> catalog);

  const SetsRead& sets_read() const { return query_->sets_read(); }

  /// For each device of the view, whether the condition is true; null counts as false. Throws what
  /// exec::Run::advance does.
  std::vector<bool> test(const View& view, const exec::RunOptions& run) const;

 private:
  std::shared_ptr<const Query> query_;
};

}  // namespace trawl::engine
