#include <algorithm>

#include "base/plural.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/queries.h"
#include "engine/checker.h"
#include "engine/source_catalog.h"
#include "output/listing.h"

namespace trawl::cli {
namespace {

using output::ReportFormat;

std::vector<engine::QueryFile> files_to_check(const Settings& settings) {
  if (!settings.expression && settings.files.empty()) {
    return engine::list_query_files(std::vector<std::string>{"@trawl/checks", "@trawl/reports"});
  }
  count_queries(settings);
  return engine::list_query_files(settings.files);
}

void list_checks(const Settings& settings) {
  output::Listing listing({{"check"}, {"severity"}, {"intent"}});
  for (const engine::QueryFile& file : files_to_check(settings)) {
    output::CheckResult check;
    describe_check(engine::Query::lint(file.read(), file.with_root(settings.query)), check);
    listing.add({file.path, check.severity, check.intent});
  }
  listing.print(output::Format::kTable, standard_output().destination());
}

size_t most_rows(const Settings& settings, ReportFormat format) {
  constexpr size_t kOnScreen = 20;
  constexpr size_t kOnPage = 1000;
  if (settings.most_rows) return *settings.most_rows;
  if (format == ReportFormat::kHtml) return kOnPage;
  return standard_output().is_terminal() ? kOnScreen : SIZE_MAX;
}

void save_report(const output::Report& report, ReportFormat format, const std::string& path,
                 size_t rows) {
  std::string text;
  write_report(report, format, {[&](std::string_view bytes) { text += bytes; }}, rows);
  local_files().create(path).write_at(0, text);
}

/// A check that the user chose, and that could judge no device, must not pass for a success. The
/// whole library always has some that do not apply.
ExitStatus status_without_violations(const output::Report& report, const Settings& settings) {
  const auto is_library = [](const std::string& path) {
    return path == "@trawl/checks" || path == "@trawl/reports";
  };
  const bool whole_library =
      !settings.expression && std::ranges::all_of(settings.files, is_library);
  const size_t blind = report.count(output::Verdict::kNoData);
  if (blind == 0 || whole_library || settings.allow_no_data) return kSuccess;
  print_error("no device had the data for " + count_of(blind, "check") +
              "; capture it, or give --allow-no-data");
  return status_for(Error::Kind::kInput);
}

}  // namespace

ExitStatus check_command(const Settings& settings) {
  if (settings.list_checks) {
    list_checks(settings);
    return kSuccess;
  }
  const std::vector<engine::QueryFile> files = files_to_check(settings);
  const SnapshotRef snapshot = settings.files.empty() && !settings.expression
                                   ? open_needed_snapshot(settings)
                                   : open_given_snapshot(settings);
  const engine::Dataset data = snapshot != nullptr
                                   ? workspace_of(given_origin(settings)).dataset(snapshot)
                                   : engine::Dataset();
  engine::QueryOptions preparing = settings.query;
  preparing.catalog = engine::with_sources_of(settings.query.catalog, data.catalog);
  engine::Checker checker(
      data.view.get(), {preparing, run_options(settings), settings.show_secrets, print_diagnostic});
  if (settings.expression) checker.add(read_query(settings, 0));
  for (const engine::QueryFile& file : files) checker.add(file);

  output::Report& report = checker.report();
  if (report.checks.empty()) throw Error(Error::Kind::kUsage, "none of the files has a query");
  report.network = settings.origin.demo ? "The demo network" : given_origin(settings).location;
  print_while_read([&] {
    write_report(report, settings.report_format, standard_output().destination(),
                 most_rows(settings, settings.report_format));
  });
  for (const auto& [format, path] : settings.report_files) {
    save_report(report, format, path, most_rows(settings, format));
  }
  ExitStatus worst = report.count(output::Verdict::kFailed) > 0 ? kFound : kSuccess;
  for (const Error::Kind failure : checker.failures()) worst = std::max(worst, status_for(failure));
  return worst == kSuccess ? status_without_violations(report, settings) : worst;
}

}  // namespace trawl::cli
