#pragma once

#include <span>
#include <string>

#include "base/file_system.h"
#include "check/module_source.h"

namespace trawl::engine {

/// A query or module as UTF-8. It stops reading once the text is too long to compile.
std::string read_source(const File& file);

/// Modules on disk: the first `ROOT/path.nqe` that exists, else the first `ROOT/path`.
class ModuleFolders final : public check::ModuleSource {
 public:
  /// The roots, in order. They must outlive this.
  ModuleFolders(const std::string& own, std::span<const std::string> libraries)
      : own_(own), libraries_(libraries) {}

  std::optional<check::ModuleText> find(const std::string& path) const override;

 private:
  const std::string& own_;
  std::span<const std::string> libraries_;
};

}  // namespace trawl::engine
