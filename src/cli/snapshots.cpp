#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "output/listing.h"

namespace trawl::cli {

ExitStatus snapshots_command(const Settings& settings) {
  std::string folder = settings.store.empty() ? settings.default_snapshot : settings.store;
  if (folder.empty()) throw Error(Error::Kind::kUsage, "give the folder of a store");
  // TRAWL_SNAPSHOT may name one snapshot of its store.
  if (settings.store.empty() && !store::Store(folder).exists()) {
    folder = folder.substr(0, folder.rfind('@'));
  }
  const store::Store found(folder);
  if (!found.exists()) {
    throw Error(Error::Kind::kInput,
                fmt::format("{} is not a store; `trawl import` makes one", folder));
  }
  output::Listing listing({{"name"},
                           {"id"},
                           {"created", TypeKind::kTimestamp},
                           {"devices", TypeKind::kInteger},
                           {"bytes", TypeKind::kInteger}});
  for (const auto& [name, summary] : found.list()) {
    listing.add({name, summary.id, summary.created.seconds, int64_t{summary.devices},
                 static_cast<int64_t>(summary.bytes)});
  }
  listing.print(settings.format, standard_output().destination());
  return kSuccess;
}

}  // namespace trawl::cli
