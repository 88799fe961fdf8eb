#include "optimizer/pass.h"

#include <algorithm>

namespace trawl::optimizer {

/// Passes run more than once, and on each copy of an inlined function. A place gets one remark of
/// each kind from each, and no near miss if the pass got there in the end.
void PassContext::add(Remark remark) {
  const auto here = [&](const Remark& r) {
    return r.pass == remark.pass && r.place == remark.place;
  };
  if (remark.fired) std::erase_if(*remarks_, [&](const Remark& r) { return here(r) && !r.fired; });
  const auto said = [&](const Remark& r) {
    return here(r) && (!remark.fired || r.message == remark.message);
  };
  if (std::none_of(remarks_->begin(), remarks_->end(), said))
    remarks_->push_back(std::move(remark));
}

}  // namespace trawl::optimizer
