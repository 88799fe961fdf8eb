#include "cli/commands.h"
#include "cli/loading.h"

namespace trawl::cli {

ExitStatus scan_command(const Settings& settings) {
  Settings as_query = settings;
  as_query.expression =
      settings.projection.query_text(workspace_of(given_origin(settings)).catalog());
  return run_command(as_query);
}

}  // namespace trawl::cli
