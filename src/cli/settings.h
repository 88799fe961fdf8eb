#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/explain.h"
#include "engine/snapshots.h"
#include "output/sink.h"

namespace trawl::cli {

enum ExitStatus : int {
  kSuccess = 0,
  kWrongUsage = 2,  ///< Or a query that does not compile.
  kRunFailed = 3,
  kBadInput = 4,
};

/// All that the command line says. Each command reads its own part.
struct Settings {
  std::vector<std::string> files;         ///< Queries; `-` is standard input.
  std::optional<std::string> expression;  ///< The text of a query.
  engine::QueryOptions query;
  engine::ExplainOptions explain;
  output::Format format = output::Format::kTable;

  engine::Origin origin;
  std::string default_snapshot;  ///< From TRAWL_SNAPSHOT.
  std::string os;
  std::vector<std::string> oui_files;
  exec::RunOptions run;
  bool profile_as_json = false;

  std::string store;
  std::string snapshot_name;
  std::string schema_path;
};

}  // namespace trawl::cli
