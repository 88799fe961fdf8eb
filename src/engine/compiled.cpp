#include "engine/compiled.h"

#include "engine/derive/outline.h"

namespace trawl::engine {

size_t Compiled::bytes() const {
  return sources.bytes() + (plan != nullptr ? plan->bytes() : 0) +
         (outline != nullptr ? outline->nodes.bytes() : 0);
}

}  // namespace trawl::engine
