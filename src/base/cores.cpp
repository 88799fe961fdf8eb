#include "base/cores.h"

#include <sched.h>

namespace trawl {

size_t core_count() {
  // Asking oneTBB would start it, which a short command never needs.
  static const size_t kCores = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }();
  return kCores;
}

}  // namespace trawl
