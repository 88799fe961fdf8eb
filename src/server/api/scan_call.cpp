#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "engine/scan/projection.h"
#include "engine/scan/scan.h"
#include "engine/source_catalog.h"
#include "server/api/handlers.h"
#include "server/api/job_label.h"
#include "server/api/reply_pipe.h"
#include "server/api/submission.h"
#include "value/text_form.h"

namespace trawl::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array<std::string_view, 2> kScanTypes{http::kJson, "application/x-ndjson"};

engine::ScanOptions read_options(const Fields& body) {
  engine::ScanOptions options{.page_size = body.integer("pageSize", 1, INT64_MAX)};
  if (const auto partitions = body.text("partitions")) options.partitions.emplace(*partitions);
  if (body.find("keys") != nullptr) options.keys = body.texts("keys");
  if (const auto cursor = body.text("cursor")) options.cursor = engine::Cursor::from_json(*cursor);
  return options;
}

/// Empty if the body gives a query instead.
std::string described_query(const Call& call, const Fields& body, const Snapshot& snapshot) {
  if (body.find("query") != nullptr || body.find("queryId") != nullptr) return "";
  engine::Projection projection{body.text("set").value_or("devices"),
                                body.text("where").value_or(""),
                                body.flag("metadata").value_or(false)};
  if (body.find("fields") != nullptr) projection.fields = body.texts("fields");
  const Fields select = body.object("select");
  if (const json::value* columns = body.find("select")) {
    for (const auto& column : columns->get_object())
      projection.expressions.emplace_back(column.key(), select.required_text(column.key()));
  }
  return projection.query_text(
      engine::with_sources_of(call.site.settings.sources, snapshot.whole().catalog));
}

/// A cursor goes on in its own snapshot, unless the URL names one.
SnapshotRef snapshot_for(const Call& call, const std::optional<engine::Cursor>& cursor) {
  SnapshotRef chosen = chosen_snapshot(call);
  if (!cursor || !call.request().parameter("snapshotId").empty()) return chosen;
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  for (const SnapshotRef& snapshot : atlas->network(chosen->network_id).snapshots) {
    if (snapshot->stored.summary.id == cursor->snapshot) chosen = snapshot;
  }
  return chosen;
}

/// What a scan's job does.
struct Streaming {
  engine::ScanQuery query;
  engine::Dataset data;
  SnapshotRef snapshot;
  engine::ScanOptions options;
  std::shared_ptr<ReplyPipe> pipe;
  bool as_lines;

  void operator()(const exec::RunOptions& run, engine::Overseer& overseer) const {
    std::string before =
        as_lines ? "" : fmt::format(R"({{"snapshotId":"{}","items":)", snapshot->id);
    const auto write = [&](std::string_view bytes) {
      pipe->write(std::exchange(before, {}));
      pipe->write(bytes);
    };
    const auto sink =
        output::make_sink(as_lines ? output::Format::kJsonLines : output::Format::kJson, {write});
    engine::Scan scan(query, data, snapshot->stored.summary.id, *sink, options, run);
    while (scan.advance()) {
      overseer.report(scan.progress());
      overseer.pass(scan.rows());
      pipe->flush(overseer, *run.stop);
      if (scan.due() <= Clock::now()) continue;
      overseer.stand_aside([&] {
        while (!run.stop->raised() && Clock::now() < scan.due()) {
          std::this_thread::sleep_until(
              std::min(scan.due(), Clock::now() + std::chrono::milliseconds(50)));
        }
      });
      run.stop->check();
    }
    if (!as_lines)
      write(fmt::format(R"(,"done":{},"cursor":{}}})", scan.cursor().done,
                        json_string(scan.cursor().to_json())));
    pipe->finish(overseer, *run.stop);
  }
};

}  // namespace

void scan(Call& call) {
  const Fields body = call.body();
  engine::ScanOptions options = read_options(body);
  const auto media_type = http::negotiate(call.request().header("Accept"),
                                          std::span(kScanTypes).first(options.page_size ? 1 : 2));
  if (!media_type)
    throw Rejection(Rejection::kNotAcceptable,
                    "A scan is application/json; or without `pageSize`, application/x-ndjson.");
  const SnapshotRef snapshot = snapshot_for(call, options.cursor);
  Submission submission = read_submission(call, Fields(nullptr));
  submission.is_short = false;
  options.records_per_second = std::exchange(submission.records_per_second, 0);
  const engine::ScanQuery query = engine::ScanQuery::prepare(
      [&](const engine::QueryOptions& with) {
        compile(call, submission, snapshot.get(), with.optimizer,
                described_query(call, body, *snapshot));
        return *submission.query;
      },
      {});

  const auto pipe = std::make_shared<ReplyPipe>(call.shared_from_this(), *media_type);
  const auto report_failure = [pipe, snapshot](const engine::JobStatus& job) {
    if (!pipe->has_begun()) require_rows(*job.answer, *job.query, snapshot->id);
    if (job.answer->outcome != engine::Outcome::kOk) pipe->cut_short();
  };
  const engine::Dataset data = call.dataset(*snapshot);
  engine::require_same_tables(*query.query, data);
  const std::string key =
      submit(call, submission, snapshot,
             {.label = JobLabel::of(call.rights(), *snapshot, submission.query_id).text(),
              .on_done = report_failure,
              .work = Streaming{query, engine::with_sources(data, *query.query), snapshot,
                                std::move(options), pipe, *media_type != http::kJson}})
          .key;
  call.exchange().on_abandon([&service = call.site.service, key] { service.abort(key); });
  pipe->belong_to(key);
}

}  // namespace trawl::server
