#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/explain.h"
#include "engine/scan/projection.h"
#include "engine/scan/scan.h"
#include "engine/snapshots.h"
#include "engine/update/update_request.h"
#include "output/report/report.h"

namespace trawl::cli {

enum ExitStatus : int {
  kSuccess = 0,
  kFound = 1,       ///< Violations; or differences, if asked.
  kWrongUsage = 2,  ///< Or a query that does not compile.
  kRunFailed = 3,
  kBadInput = 4,
};

inline ExitStatus status_for(Error::Kind failure) {
  if (failure == Error::Kind::kUsage) return kWrongUsage;
  return failure == Error::Kind::kRun ? kRunFailed : kBadInput;
}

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
  std::string inventory;
  std::vector<std::string> cve_files;
  std::vector<std::string> oui_files;
  exec::RunOptions run;
  bool no_cache = false;
  bool profile_as_json = false;

  output::ReportFormat report_format = output::ReportFormat::kText;
  std::vector<std::pair<output::ReportFormat, std::string>> report_files;
  std::optional<size_t> most_rows;
  bool show_secrets = false;
  bool allow_no_data = false;
  bool list_checks = false;
  bool exit_code = false;
  std::string target;  ///< What to find.

  std::string store;
  std::string snapshot_name;
  std::string schema_path;

  engine::ScanOptions scan;  ///< Without its cursor.
  std::string cursor_file;
  engine::Projection projection;

  std::string verb;  ///< Such as `create`, for `index` and `table`.
  std::vector<std::string> operands;
  std::string columns;
  std::string key_columns;
  std::optional<int64_t> generation;

  std::string model_file;
  std::optional<std::string> role;
  bool explain_sql = false;
  bool list_columns = false;

  engine::UpdateRequest update{.sets = {}};
  std::string lua_file;
  bool dry_run = false;
  bool resume = false;
  bool list_updates = false;
  std::optional<int64_t> update_to_abort;
};

}  // namespace trawl::cli
