#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/queries.h"
#include "output/listing.h"

namespace trawl::cli {
namespace {

void list_diagnostics(const engine::Query& query, output::Listing& listing) {
  for (const syntax::Diagnostic& found : query.diagnostics()) {
    const syntax::SourceFile& file = query.sources()[found.span.file];
    const syntax::Position at = file.position(found.span.begin);
    listing.add({file.name, at.line, at.column, found.is_error() ? "error" : "warning",
                 code_text(found.code), found.message, found.advice, found.suggestion});
  }
}

}  // namespace

ExitStatus lint_command(const Settings& settings) {
  const bool as_rows = settings.format != output::Format::kTable;
  output::Listing listing({{"file"},
                           {"line", TypeKind::kInteger},
                           {"column", TypeKind::kInteger},
                           {"severity"},
                           {"code"},
                           {"message"},
                           {"advice"},
                           {"suggestion"}});
  ExitStatus worst = kSuccess;
  count_queries(settings);
  engine::Workspace workspace = workspace_of(given_origin(settings));
  for (const engine::QueryFile& file : settings.expression
                                           ? std::vector<engine::QueryFile>(1)
                                           : engine::list_query_files(settings.files)) {
    try {
      const engine::Query query =
          workspace.lint(settings.expression ? read_query(settings, 0) : file.read(),
                         file.with_root(settings.query));
      as_rows ? list_diagnostics(query, listing) : print_diagnostics(query);
      if (!query.compiled()) worst = std::max(worst, kWrongUsage);
    } catch (const Error& error) {
      print_error(error.what());
      worst = kBadInput;
    }
  }
  if (as_rows) listing.print(settings.format, standard_output().destination());
  return worst;
}

}  // namespace trawl::cli
