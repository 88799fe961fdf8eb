#include "cli/commands.h"
#include "cli/loading.h"
#include "engine/source_catalog.h"

namespace trawl::cli {

ExitStatus scan_command(const Settings& settings) {
  Settings as_query = settings;
  as_query.expression = settings.projection.query_text(engine::with_sources_of(
      settings.query.catalog, workspace_of(given_origin(settings)).catalog()));
  return run_command(as_query);
}

}  // namespace trawl::cli
