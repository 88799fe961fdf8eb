#include <chrono>
#include <thread>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/cursor_file.h"
#include "cli/loading.h"
#include "cli/profile.h"
#include "cli/queries.h"
#include "engine/cache/plan_cache.h"
#include "engine/source_catalog.h"

namespace trawl::cli {
namespace {

bool is_scan(const Settings& settings) {
  const engine::ScanOptions& scan = settings.scan;
  return scan.partitions || scan.keys || scan.records_per_second > 0 ||
         !settings.cursor_file.empty();
}

/// Standard output, which takes the screen over from a progress line once rows may reach it.
std::unique_ptr<RowSink> output_sink(output::Format format, std::optional<Progress>& progress) {
  output::Destination destination = standard_output().destination();
  destination.write = [&progress](std::string_view bytes) {
    if (!standard_output().is_file()) progress.reset();
    standard_output().write(bytes);
  };
  return output::make_sink(format, std::move(destination));
}

/// Runs queries in turn. They share the snapshot and perhaps plans, but no rows.
class Runner {
 public:
  explicit Runner(const Settings& settings) : settings_(settings), options_(run_options(settings)) {
    if (!settings.no_cache && settings.files.size() > 1) preparing_.plans = &plans_;
  }

  ExitStatus run(const engine::QueryText& text) {
    const engine::Prepare prepare = [&](const engine::QueryOptions& options) {
      return workspace_.prepare(text, options);
    };
    const engine::ScanQuery prepared =
        is_scan(settings_)
            ? engine::ScanQuery::prepare(prepare, preparing_)
            : engine::ScanQuery{std::make_shared<const engine::Query>(prepare(preparing_))};
    const engine::Query& query = *prepared.query;
    print_diagnostics(query);
    if (!query.compiled()) return kWrongUsage;
    open_snapshot(query.network_use().has_value());
    if (query.network_use() && snapshot_ == nullptr) {
      print_diagnostic(query.missing_snapshot(), query);
      return kWrongUsage;
    }
    try {
      is_scan(settings_) ? scan(prepared) : execute(query);
    } catch (const exec::RunError& error) {
      print_diagnostic(query.diagnose(error), query);
      return kRunFailed;
    }
    return kSuccess;
  }

 private:
  /// One that the command line names is opened even if not needed, so that a wrong path shows.
  void open_snapshot(bool needed) {
    if (snapshot_ == nullptr && (needed || settings_.origin.is_given())) {
      snapshot_ = open_given_snapshot(settings_);
    }
  }

  /// A cursor goes on in its own snapshot, unless another is asked for by name.
  SnapshotRef snapshot_for(const std::optional<engine::Cursor>& cursor) const {
    const bool is_open_to_choice =
        !workspace_.store().empty() && given_origin(settings_).location == workspace_.store();
    if (!cursor || !is_open_to_choice || cursor->snapshot == snapshot_->summary().id)
      return snapshot_;
    return store::Store(workspace_.store()).open(cursor->snapshot);
  }

  void scan(const engine::ScanQuery& query) {
    engine::ScanOptions options = settings_.scan;
    options.cursor = read_cursor(settings_.cursor_file);
    const SnapshotRef snapshot = snapshot_for(options.cursor);
    std::atomic<double> done = 0;
    std::optional<Progress> progress;
    const std::unique_ptr<RowSink> sink = output_sink(settings_.format, progress);
    engine::Scan running(query, workspace_.dataset(snapshot, *query.query), snapshot->summary().id,
                         *sink, std::move(options), options_);
    progress.emplace("Scanning", [&] { return done.load(); });
    for (bool more = true; more; standard_output().flush()) {
      std::this_thread::sleep_until(running.due());
      more = running.advance();
      done = running.progress();
    }
    progress.reset();
    if (settings_.cursor_file.empty()) return;
    // Only now that the rows are out: a crash may repeat a page, but never lose one.
    write_cursor(settings_.cursor_file, running.cursor());
    if (running.cursor().done && is_for_people(settings_.format))
      print_remark("The scan is complete");
  }

  void execute(const engine::Query& query) {
    Stream& out = standard_output();
    const engine::Dataset data = snapshot_ != nullptr ? workspace_.dataset(snapshot_, query)
                                                      : engine::with_sources({}, query);
    const auto start = std::chrono::steady_clock::now();
    std::unique_ptr<RowSink> sink;
    std::unique_ptr<exec::Run> running;
    std::optional<Progress> progress;
    sink = output_sink(settings_.format, progress);
    running = query.start(data.view != nullptr ? *data.view : no_snapshot(), *sink, options_);
    progress.emplace("Running", [&] { return running->progress(); });
    for (bool more = true; more; out.flush()) more = running->advance();
    progress.reset();
    if (options_.profile) {
      print_profile(running->profile(), std::chrono::steady_clock::now() - start,
                    settings_.profile_as_json);
    }
  }

  const Settings& settings_;
  engine::PlanCache plans_;
  engine::QueryOptions preparing_ = settings_.query;
  exec::RunOptions options_;
  engine::Workspace workspace_ = workspace_of(given_origin(settings_));
  SnapshotRef snapshot_;
};

}  // namespace

ExitStatus run_command(const Settings& settings) {
  const size_t count = count_queries(settings);
  if (is_scan(settings) && (settings.run.profile || (count > 1 && !settings.cursor_file.empty()))) {
    throw Error(Error::Kind::kUsage, settings.run.profile
                                         ? "a scan cannot be profiled; profile the whole query"
                                         : "a cursor is for one query");
  }
  Runner runner(settings);
  for (size_t i = 0; i < count; ++i) {
    if (i > 0 && is_for_people(settings.format)) standard_output().write("\n");
    if (const ExitStatus status = runner.run(read_query(settings, i))) return status;
  }
  return kSuccess;
}

}  // namespace trawl::cli
