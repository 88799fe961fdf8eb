#include "base/companion.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace trawl {
namespace {

/// The program or shared library that this code is in.
std::filesystem::path own_file() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool is_library = object != nullptr && object->l_name[0] != '\0';
  return is_library ? object->l_name : std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace

std::string companion_path(const std::string& name) {
  const std::filesystem::path folder = own_file().parent_path();
  return exists(folder / name) ? folder / name : folder / "../lib/trawl" / name;
}

}  // namespace trawl
