#include "base/companion.h"

#include <filesystem>

namespace trawl {

std::string companion_path(const std::string& name) {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return exists(folder / name) ? folder / name : folder / "../lib/trawl" / name;
}

}  // namespace trawl
