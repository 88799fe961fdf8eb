#include <chrono>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/profile.h"
#include "cli/queries.h"
#include "engine/cache/plan_cache.h"

namespace trawl::cli {
namespace {

/// Runs queries in turn. They share the snapshot and perhaps plans, but no rows.
class Runner {
 public:
  explicit Runner(const Settings& settings) : settings_(settings), options_(run_options(settings)) {
    if (!settings.no_cache && settings.files.size() > 1) preparing_.plans = &plans_;
  }

  ExitStatus run(engine::QueryText text) {
    const engine::Query query = workspace_.prepare(std::move(text), preparing_);
    print_diagnostics(query);
    if (!query.compiled()) return kWrongUsage;
    open_snapshot(query.network_use().has_value());
    if (query.network_use() && snapshot_ == nullptr) {
      print_diagnostic(query.missing_snapshot(), query);
      return kWrongUsage;
    }
    try {
      execute(query);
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

  void execute(const engine::Query& query) {
    Stream& out = standard_output();
    const engine::Dataset data =
        snapshot_ != nullptr ? workspace_.dataset(snapshot_, query) : engine::Dataset();
    const auto start = std::chrono::steady_clock::now();
    std::unique_ptr<RowSink> sink;
    std::unique_ptr<exec::Run> running;
    std::optional<Progress> progress;
    output::Destination destination = out.destination();
    destination.write = [&](std::string_view bytes) {
      // Rows that may reach the screen take it over.
      if (!out.is_file()) progress.reset();
      out.write(bytes);
    };
    sink = output::make_sink(settings_.format, std::move(destination));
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
  Runner runner(settings);
  for (size_t i = 0; i < count; ++i) {
    if (i > 0 && is_for_people(settings.format)) standard_output().write("\n");
    if (const ExitStatus status = runner.run(read_query(settings, i))) return status;
  }
  return kSuccess;
}

}  // namespace trawl::cli
