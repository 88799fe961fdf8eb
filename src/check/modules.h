#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "base/arena.h"
#include "check/module_source.h"
#include "check/reporter.h"
#include "syntax/tree.h"

namespace trawl::check {

struct Module;

/// A constant or function as written.
struct Definition {
  const syntax::Declaration* syntax;
  const Module* module;
  uint32_t id;  ///< Counts from 0 through all modules.

  std::string_view name() const { return syntax->name.text; }
};

struct Module {
  syntax::Tree tree;
  std::unordered_map<std::string_view, const Definition*> definitions;
  std::vector<const Module*> imports;  ///< Each once.
  bool loading = true;

  /// This module's declaration of that name, else the one that an import exports; otherwise null.
  /// Reports a name that two imports export.
  const Definition* find(const syntax::Name& name, const Reporter& reporter) const;

  /// This module's own declaration of that name, or null.
  const Definition* find_own(std::string_view name) const;
};

/// A query and all that it imports, parsed.
class Modules {
 public:
  Modules(syntax::Sources& sources, syntax::Diagnostics& diagnostics, const ModuleSource* library)
      : sources_(sources),
        diagnostics_(diagnostics),
        reporter_(sources, diagnostics),
        library_(library) {}

  /// Parses a file, then what it imports. The result lives as long as this does.
  const Module& load(ModuleText file);

  const std::deque<Definition>& definitions() const { return definitions_; }

 private:
  void declare(Module& module);

  /// Null after a mistake.
  const Module* import_module(const syntax::Name& written);
  const Module* read(const std::string& path, Place place);

  syntax::Sources& sources_;
  syntax::Diagnostics& diagnostics_;
  Reporter reporter_;
  const ModuleSource* library_;
  Arena arena_;
  std::deque<Definition> definitions_;
  std::unordered_map<std::string, Module> by_name_;
  std::unordered_map<std::string, const Module*> by_path_;
};

}  // namespace trawl::check
