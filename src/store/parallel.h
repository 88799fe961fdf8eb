#pragma once

#include <cstddef>
#include <functional>

namespace trawl::store {

/// Calls `task(worker, index)` for each index below `count`, starting them in order. `worker` is
/// below `workers`, and no two calls with the same one overlap.
///
/// Once a task throws, no more are started, and the exception of the lowest index is passed on.
void run_in_parallel(unsigned workers, size_t count,
                     const std::function<void(unsigned, size_t)>& task);

}  // namespace trawl::store
