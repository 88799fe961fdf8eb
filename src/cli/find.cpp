#include "base/blanks.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "engine/collect.h"
#include "value/text_form.h"

namespace trawl::cli {

ExitStatus find_command(const Settings& settings) {
  const std::string_view target = trim(settings.target);
  if (target.empty()) {
    throw Error(Error::Kind::kUsage, "give an IP address, a subnet, a MAC address or some text");
  }
  const engine::Dataset data =
      workspace_of(given_origin(settings)).dataset(open_needed_snapshot(settings));
  const std::shared_ptr<const View>& snapshot = data.view;
  engine::QueryOptions options = settings.query;
  options.catalog = data.catalog;
  options.arguments = {{"what", json_string(target)}};
  const engine::SecretMask mask(snapshot.get());
  const output::Table places = engine::collect_rows(
      engine::read_query("@trawl/find"), options, *snapshot, run_options(settings),
      {.mask = settings.show_secrets ? nullptr : &mask});
  places.print(settings.format, standard_output().destination());
  return kSuccess;
}

}  // namespace trawl::cli
