#include "check/modules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "check/limits.h"
#include "syntax/parser.h"

namespace trawl::check {
namespace {

bool stays_in_library(const std::string& path) {
  const std::string enclosed = "/" + path + "/";
  using namespace std::string_view_literals;
  return std::ranges::none_of(std::array{"//"sv, "/./"sv, "/../"sv, "\0"sv},
                              [&](auto part) { return enclosed.find(part) != enclosed.npos; });
}

}  // namespace

const Definition* Module::find_own(std::string_view name) const {
  const auto found = definitions.find(name);
  return found == definitions.end() ? nullptr : found->second;
}

const Definition* Module::find(const syntax::Name& name, const Reporter& reporter) const {
  const Definition* found = find_own(name.text);
  if (found != nullptr) return found;
  for (const Module* imported : imports) {
    const Definition* candidate = imported->find_own(name.text);
    if (candidate == nullptr || !candidate->syntax->exported) continue;
    if (found != nullptr) {
      reporter.report({Code::kAmbiguousName, name.place,
                       fmt::format("`{}` is exported by two imported modules", name.text)});
    }
    found = candidate;
  }
  return found;
}

const Module& Modules::load(ModuleText file) {
  Module& module = by_name_[file.name];
  syntax::SourceFile& source = sources_.add(std::move(file.name), std::move(file.text));
  module.tree = syntax::parse(source, arena_, diagnostics_);
  declare(module);
  for (const syntax::Name& path : module.tree.imports) {
    const Module* imported = import_module(path);
    if (imported != nullptr && std::ranges::count(module.imports, imported) == 0) {
      module.imports.push_back(imported);
    }
  }
  module.loading = false;
  return module;
}

void Modules::declare(Module& module) {
  const auto repeated = [&](const syntax::Name& name) {
    reporter_.report(
        {Code::kRepeatedName, name.place, fmt::format("`{}` is declared twice", name.text)});
  };
  for (const syntax::Declaration& declaration : module.tree.declarations) {
    definitions_.push_back({&declaration, &module, static_cast<uint32_t>(definitions_.size())});
    if (!module.definitions.emplace(declaration.name.text, &definitions_.back()).second) {
      repeated(declaration.name);
    }
    const auto& parameters = declaration.parameters;
    for (auto later = parameters.begin(); later != parameters.end(); ++later) {
      const auto same = [&](const auto& earlier) { return earlier.name.text == later->name.text; };
      if (std::any_of(parameters.begin(), later, same)) repeated(later->name);
    }
  }
}

const Module* Modules::import_module(const syntax::Name& written) {
  const std::string path(written.text.substr(written.text.starts_with('/') ? 1 : 0));
  if (!stays_in_library(path)) {
    reporter_.report({Code::kBadImportPath, written.place,
                      "a module's path may have no empty, `.` or `..` part",
                      "paths start at the library's root, not at this file"});
    return nullptr;
  }
  const Module*& module = by_path_[path];
  if (module == nullptr) module = read(path, written.place);
  if (module == nullptr || !module->loading) return module;
  reporter_.report({Code::kImportCycle, written.place,
                    fmt::format("module `{}` imports itself by way of this import", path)});
  return nullptr;
}

const Module* Modules::read(const std::string& path, Place place) {
  std::optional<ModuleText> file;
  try {
    if (library_ != nullptr) file = library_->find(path);
  } catch (const Error& error) {
    reporter_.report({Code::kModuleNotFound, place, error.what()});
    return nullptr;
  }
  if (!file) {
    reporter_.report({Code::kModuleNotFound, place, fmt::format("module `{}` not found", path),
                      "modules are looked for beside the query, then in each library folder"});
    return nullptr;
  }
  if (const auto known = by_name_.find(file->name); known != by_name_.end()) return &known->second;
  if (by_name_.size() > kMostModules) {
    reporter_.refuse({Code::kTooLarge, place,
                      fmt::format("a query may import {} modules at most", kMostModules)});
  }
  return &load(std::move(*file));
}

}  // namespace trawl::check
