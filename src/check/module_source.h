#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace trawl::check {

struct ModuleText {
  std::string name;  ///< For messages. Two paths that give one name are one module.
  std::string text;  ///< UTF-8.
};

/// Where imports are looked up.
class ModuleSource {
 public:
  virtual ~ModuleSource() = default;

  /// `path` is relative, and has no empty, `.` or `..` segment. May throw an Error.
  virtual std::optional<ModuleText> find(const std::string& path) const = 0;
};

/// Modules by their import path, without `.nqe`.
class ModulesInMemory final : public ModuleSource {
 public:
  std::map<std::string, std::string> texts;

  std::optional<ModuleText> find(const std::string& path) const override {
    const auto found = texts.find(path);
    if (found == texts.end()) return std::nullopt;
    return ModuleText{path + ".nqe", found->second};
  }
};

}  // namespace trawl::check
