#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/queries.h"

namespace trawl::cli {

ExitStatus explain_command(const Settings& settings) {
  if (count_queries(settings) > 1) throw Error(Error::Kind::kUsage, "`explain` takes one query");
  const bool as_json = settings.format == output::Format::kJson;
  if (!as_json && settings.format != output::Format::kTable) {
    throw Error(Error::Kind::kUsage, "`explain` prints text or json");
  }
  const engine::Query query =
      workspace_of(given_origin(settings)).prepare(read_query(settings, 0), settings.query);
  print_diagnostics(query);
  if (!query.compiled()) return kWrongUsage;
  standard_output().write(as_json ? engine::explain_as_json(query, settings.explain)
                                  : engine::explain_as_text(query, settings.explain));
  return kSuccess;
}

}  // namespace trawl::cli
