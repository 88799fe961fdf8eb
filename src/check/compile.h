#pragma once

#include <memory>
#include <string>
#include <vector>

#include "check/module_source.h"
#include "plan/plan.h"
#include "syntax/diagnostic.h"
#include "value/catalog.h"

namespace trawl::check {

/// A value for one parameter of the `@query` function.
struct NamedArgument {
  std::string name;
  /// JSON; or else, as people type it, the text of a string, an address or an enum without quotes.
  std::string value;
};

struct Options {
  std::string name = "query.nqe";         ///< Of the file, for messages.
  const ModuleSource* modules = nullptr;  ///< Without one, no import is found.
  std::string arguments_json;             ///< An object of `@query` arguments, or empty.
  std::vector<NamedArgument> arguments;   ///< These win over those of `arguments_json`.
  bool shared_arguments = false;          ///< Those that the query does not take are ignored.
  /// The plan is for analysis only: a library is accepted, and missing arguments are made up.
  bool lint = false;
  const Catalog* catalog = &data_model();
};

struct Compilation {
  std::unique_ptr<plan::Plan> plan;  ///< Null if there is an error. Needs nothing else here.
  std::vector<syntax::Diagnostic> diagnostics;
  syntax::Sources sources;  ///< Turns the plan's places into text.

  /// Every diagnostic, as text.
  std::string render(bool colour = false) const;
};

/// Parses and checks a query, which is UTF-8, and lowers it to a plan that is not yet optimized.
/// Mistakes in it are diagnostics, never exceptions.
Compilation compile(std::string text, const Options& options = {});

}  // namespace trawl::check
