#pragma once

#include <string>

namespace trawl {

/// Loads a module that comes with Trawl, for good. Throws a std::runtime_error with the reason.
void* module_symbol(const std::string& module, const char* symbol);

template <class Function>
Function* module_entry(const std::string& module, const char* symbol) {
  return reinterpret_cast<Function*>(module_symbol(module, symbol));
}

}  // namespace trawl
