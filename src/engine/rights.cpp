#include "engine/rights.h"

#include <fmt/core.h>

#include "engine/device_condition.h"
#include "store/restricted_view.h"

namespace trawl::engine {

void check_device_filter(const std::string& condition) { DeviceCondition{condition}; }

std::string restricted_version(const Dataset& whole, const Rights& rights) {
  if (rights.is_everything()) return whole.version;
  return fmt::format("{}\n{}:{}{}", whole.version, rights.device_filter.size(),
                     rights.device_filter, rights.raw_text ? "" : "\nno raw text");
}

Dataset restrict(const Dataset& whole, const Rights& rights, const exec::RunOptions& run) {
  Dataset part{whole.view, restricted_version(whole, rights), whole.expires};
  if (!rights.device_filter.empty()) {
    try {
      part.view = store::with_devices(part.view,
                                      DeviceCondition(rights.device_filter).test(*whole.view, run));
    } catch (const Error& error) {
      // The message could name a device that the filter is there to hide.
      throw Error(error.kind(),
                  "your role's security filter failed; an administrator can see why by running it "
                  "as a query");
    }
  }
  if (!rights.raw_text) part.view = store::without_raw_text(part.view);
  return part;
}

}  // namespace trawl::engine
