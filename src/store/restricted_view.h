#pragma once

#include <memory>
#include <vector>

#include "value/view.h"

namespace trawl::store {

/// A view in which only some devices exist: `shown` has a flag for each device of `whole`. Rows are
/// numbered as if the others had never been imported, so nothing that reads a view can reach them.
std::shared_ptr<const View> with_devices(std::shared_ptr<const View> whole,
                                         const std::vector<bool>& shown);

/// A view that throws an Error of kind kUsage for any read of a configuration's lines or of what a
/// command printed. To give nothing instead would let checks pass that should fail.
std::shared_ptr<const View> without_raw_text(std::shared_ptr<const View> whole);

}  // namespace trawl::store
