#include "engine/dataset.h"

namespace trawl::engine {

std::string Dataset::version_for(const SetsRead& read) const {
  std::string text = version;
  for (const SetVersion& set : sets) {
    if (read.has(set.name) && !set.version.empty()) text += '\n' + set.name + ' ' + set.version;
  }
  return text;
}

std::optional<std::chrono::system_clock::time_point> Dataset::expires(const SetsRead& read) const {
  std::optional<std::chrono::system_clock::time_point> first;
  for (const SetVersion& set : sets) {
    if (read.has(set.name) && set.expires && (!first || set.expires < first)) first = set.expires;
  }
  return first;
}

}  // namespace trawl::engine
