#include "base/module_entry.h"

#include <dlfcn.h>

#include <stdexcept>

#include "base/companion.h"

namespace trawl {

void* module_symbol(const std::string& module, const char* symbol) {
  void* loaded = dlopen(companion_path(module).c_str(), RTLD_NOW);
  if (void* entry = loaded != nullptr ? dlsym(loaded, symbol) : nullptr) return entry;
  throw std::runtime_error("it needs " + module + " beside the program (" + dlerror() + ")");
}

}  // namespace trawl
