#include "cli/queries.h"

#include "cli/console.h"
#include "syntax/render.h"

namespace trawl::cli {

size_t count_queries(const Settings& settings) {
  if (settings.expression && !settings.files.empty()) {
    throw Error(Error::Kind::kUsage, "give either -e or files, not both");
  }
  if (settings.expression) return 1;
  if (!settings.files.empty()) return settings.files.size();
  throw Error(Error::Kind::kUsage, "give a query: a file, `-e TEXT`, or `-` for standard input");
}

engine::QueryText read_query(const Settings& settings, size_t index) {
  if (settings.expression) return {"<query>", *settings.expression};
  return engine::QueryFile{settings.files[index]}.read();
}

void print_diagnostic(const syntax::Diagnostic& diagnostic, const engine::Query& query) {
  standard_error().write(syntax::render(diagnostic, query.sources(), standard_error().colour()));
}

void print_diagnostics(const engine::Query& query) {
  for (const syntax::Diagnostic& diagnostic : query.diagnostics()) {
    print_diagnostic(diagnostic, query);
  }
}

}  // namespace trawl::cli
