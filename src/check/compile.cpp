#include "check/compile.h"

#include "check/program.h"
#include "check/query.h"
#include "syntax/render.h"

namespace trawl::check {

std::string Compilation::render(bool colour) const {
  std::string text;
  for (const syntax::Diagnostic& diagnostic : diagnostics) {
    text += syntax::render(diagnostic, sources, colour);
  }
  return text;
}

Compilation compile(std::string text, const Options& options) {
  Compilation result{.plan = std::make_unique<plan::Plan>()};
  syntax::Diagnostics diagnostics;
  try {
    Modules modules(result.sources, diagnostics, options.modules);
    const Module& root = modules.load({options.name, std::move(text)});
    // What could not be parsed or found would cause false errors in all that uses it.
    if (!diagnostics.has_errors()) {
      Program program(*result.plan, *options.catalog, Reporter(result.sources, diagnostics));
      lower_query(program, root, options);
      program.check_unused(modules);
    }
  } catch (const syntax::Refusal&) {
    result.plan.reset();
  }
  if (diagnostics.has_errors()) result.plan.reset();
  result.diagnostics = diagnostics.take();
  return result;
}

}  // namespace trawl::check
