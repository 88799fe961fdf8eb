#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "engine/schema_path.h"
#include "output/listing.h"
#include "store/indexes.h"

namespace trawl::cli {
namespace {

void list_indexes(const store::Indexes& indexes, const Settings& settings) {
  const SnapshotRef snapshot = open_needed_snapshot(settings);
  output::Listing listing({{"path"}, {"state"}, {"bytes", TypeKind::kInteger}});
  for (const std::string& path : indexes.paths()) {
    const std::optional<uint64_t> bytes = indexes.bytes(path, *snapshot);
    listing.add({path,
                 bytes                          ? "built"
                 : find_column(*snapshot, path) ? "not built"
                                                : "in memory",
                 static_cast<int64_t>(bytes.value_or(0))});
  }
  listing.print(settings.format, standard_output().destination());
}

}  // namespace

ExitStatus index_command(const Settings& settings) {
  engine::Workspace workspace(needed_store(settings));
  const store::Indexes indexes(workspace.store());
  if (settings.operands.empty() != (settings.verb == "list")) {
    throw Error(
        Error::Kind::kUsage,
        "`create` and `drop` take paths such as devices.interfaces.mtu, and `list` takes none");
  }
  if (settings.verb == "list") list_indexes(indexes, settings);
  const auto catalog = workspace.catalog();
  std::vector<std::string> paths;
  paths.reserve(settings.operands.size());
  for (const std::string& written : settings.operands)
    paths.push_back(engine::index_path(written, catalog != nullptr ? *catalog : data_model()));
  for (const std::string& path : paths) {
    if (settings.verb == "drop") {
      if (!indexes.drop(path))
        throw Error(Error::Kind::kUsage, fmt::format("there is no index on {}", path));
      continue;
    }
    const SnapshotRef snapshot = open_needed_snapshot(settings);
    indexes.declare(path);
    indexes.build(path, *snapshot);
    print_remark("Indexed " + path);
  }
  return kSuccess;
}

}  // namespace trawl::cli
