#include "engine/rights.h"

#include <fmt/core.h>

#include "engine/device_condition.h"
#include "store/restricted_view.h"

namespace trawl::engine {

void check_device_filter(const std::string& condition,
                         const std::shared_ptr<const Catalog>& catalog) {
  static_cast<void>(DeviceCondition(condition, catalog));
}

std::string to_text(const Rights& rights) {
  return fmt::format("\n{}:{}{}", rights.device_filter.size(), rights.device_filter,
                     rights.raw_text ? "" : "\nno raw text");
}

Dataset restrict(const Dataset& whole, const Rights& rights, const exec::RunOptions& run) {
  Dataset part = whole;
  if (!rights.device_filter.empty()) {
    try {
      const DeviceCondition filter(rights.device_filter, whole.catalog);
      part.view = store::with_devices(part.view, filter.test(*whole.view, run));
      part.version = whole.version_for(filter.sets_read());
    } catch (const Error& error) {
      // The message could name a device that the filter is there to hide.
      throw Error(error.kind(),
                  "your role's security filter failed; an administrator can see why by running it "
                  "as a query");
    }
  }
  if (!rights.raw_text) part.view = store::without_raw_text(part.view);
  if (!rights.is_everything()) part.version += to_text(rights);
  return part;
}

}  // namespace trawl::engine
