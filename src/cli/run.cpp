#include <chrono>

#include "builtins/oui_table.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/profile.h"
#include "cli/queries.h"

namespace trawl::cli {
namespace {

constexpr size_t kMostNotes = 10;

/// Runs queries in turn. They share the snapshot, and nothing else.
class Runner {
 public:
  explicit Runner(const Settings& settings) : settings_(settings), options_(settings.run) {
    for (const std::string& path : settings.oui_files) {
      oui_.add_registry(path, local_files().read(path));
      options_.oui = &oui_;
    }
  }

  ExitStatus run(engine::QueryText text) {
    const engine::Query query = engine::Query::prepare(std::move(text), settings_.query);
    print_diagnostics(query);
    if (!query.compiled()) return kWrongUsage;
    open_snapshot(query.network_use().has_value());
    if (query.network_use() && snapshot_ == nullptr) {
      print_diagnostic({syntax::Code::kNoSnapshot, *query.network_use(),
                        "this query reads `network`, but no snapshot is given",
                        "pass `--snapshot PATH`, or try it with `--demo`"},
                       query);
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
    engine::Origin origin = settings_.origin;
    if (!origin.is_given() && needed) origin.location = settings_.default_snapshot;
    if (snapshot_ != nullptr || !origin.is_given()) return;
    const ingest::Opened opened = engine::open_snapshot(origin, Loading(settings_).options());
    print_notes(opened.report, kMostNotes);
    snapshot_ = opened.snapshot;
  }

  void execute(const engine::Query& query) {
    Stream& out = standard_output();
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
    running = query.start(snapshot_ != nullptr ? *snapshot_ : no_snapshot(), *sink, options_);
    progress.emplace("Running", [&] { return running->progress(); });
    for (bool more = true; more; out.flush()) more = running->advance();
    progress.reset();
    if (options_.profile) {
      print_profile(running->profile(), std::chrono::steady_clock::now() - start,
                    settings_.profile_as_json);
    }
  }

  const Settings& settings_;
  exec::RunOptions options_;
  builtins::OuiTable oui_;
  std::shared_ptr<const View> snapshot_;
};

}  // namespace

ExitStatus run_command(const Settings& settings) {
  const size_t count = count_queries(settings);
  const bool for_people =
      settings.format == output::Format::kTable || settings.format == output::Format::kMarkdown;
  Runner runner(settings);
  for (size_t i = 0; i < count; ++i) {
    if (i > 0 && for_people) standard_output().write("\n");
    if (const ExitStatus status = runner.run(read_query(settings, i))) return status;
  }
  return kSuccess;
}

}  // namespace trawl::cli
