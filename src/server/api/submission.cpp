#include "server/api/submission.h"

#include <fmt/core.h>

#include "base/decode_text.h"
#include "cli/option_values.h"
#include "engine/source_catalog.h"
#include "server/api/job_label.h"

namespace trawl::server {
namespace {

using enum Rejection::Status;

/// A short query cannot be aborted, so cannot be given for ever.
constexpr std::chrono::nanoseconds kLongestShortTimeout = std::chrono::seconds(10);
/// Filtering and sorting more would hold up an I/O thread.
constexpr size_t kMostQuickRows = 2000;

json::object position_json(syntax::Position at) {
  return {{"line", at.line - 1}, {"character", at.column - 1}};
}

json::object error_json(std::string message, std::optional<syntax::Span> span,
                        const syntax::Sources& sources) {
  if (span && span->file != 0) message += " (at " + sources.location(*span) + ")";
  json::object error{{"message", message}};
  if (span && span->file == 0) {
    error["location"] = {{"start", position_json(sources[0].position(span->begin))},
                         {"end", position_json(sources[0].position(span->end))}};
  }
  return error;
}

[[noreturn]] void refuse_query(const json::array& errors, std::string_view completion,
                               std::string_view snapshot_id) {
  const std::string snapshot =
      snapshot_id.empty() ? "" : fmt::format(R"(,"snapshotId":"{}")", snapshot_id);
  throw Rejection(
      kBadRequest, "The query failed: " + std::string(errors.front().at("message").as_string()),
      fmt::format(R"(,"reason":"NQE_RUNTIME_ERROR"{},"completionType":"{}","errors":{})", snapshot,
                  completion, to_json(errors)));
}

json::array mistakes_in(const engine::Query& query) {
  json::array errors;
  for (const syntax::Diagnostic& mistake : query.diagnostics()) {
    if (!mistake.is_error()) continue;
    errors.emplace_back(error_json(
        mistake.advice.empty() ? mistake.message : mistake.message + "; " + mistake.advice,
        mistake.span, query.sources()));
  }
  return errors;
}

/// A query's text, and the commit of the users' repository that it imports from.
struct Written {
  engine::QueryText text;
  size_t serial;
};

Written from_library(const Repository& org, const std::string& id, const std::string& commit_id) {
  const bool is_built_in = id.starts_with("FQ_");
  const Repository& repository = is_built_in ? Repository::built_in() : org;
  if (repository.history(id) == nullptr) {
    throw Rejection(kNotFound, fmt::format("There is no query with the id `{}`.", id));
  }
  const size_t serial = repository.serial_of(commit_id);
  const QueryVersion* version = repository.with_id(id, serial);
  if (version == nullptr) {
    throw Rejection(kBadRequest,
                    fmt::format("The query `{}` {}.", id,
                                commit_id.empty() ? "was deleted" : "is not in that commit"));
  }
  return {{version->path, decode_text(*version->source)}, is_built_in ? 0 : serial};
}

engine::Request request_for(const Call& call, const Submission& submission,
                            const Snapshot& snapshot) {
  engine::Dataset data = call.dataset(snapshot);
  engine::require_same_tables(*submission.query, data);
  return {.query = submission.query,
          .data = engine::with_sources(std::move(data), *submission.query),
          .user = call.user().name,
          .timeout = submission.timeout,
          .records_per_second = submission.records_per_second,
          .profile = submission.profile};
}

void record(const Call& call, const Submission& submission, std::string_view snapshot_id,
            const engine::Answer& answer) {
  call.site.record({call.user().name, snapshot_id, submission.query_id, *submission.query, answer,
                    submission.is_short, call.age()});
}

}  // namespace

TypeRef Submission::row_type() const { return query->plan().main->type->element; }

Submission read_submission(Call& call, const Fields& options) {
  const Fields body = call.body();
  const auto holder = [&](std::string_view name) -> const Fields& {
    return options.find(name) != nullptr ? options : body;
  };
  Submission submission{
      .query_id = body.text("queryId").value_or(""),
      .is_short = holder("expectedDuration").choice("expectedDuration", {"SHORT", "LONG"}) == 0U,
      .records_per_second = holder("recordsPerSecond").number("recordsPerSecond").value_or(0)};
  if (const std::optional<std::string> timeout = holder("timeout").scalar("timeout")) {
    submission.timeout = cli::parse_timeout(*timeout, "`timeout`");
  }
  if (submission.is_short &&
      submission.timeout >
          std::max(kLongestShortTimeout, call.site.settings.service.short_timeout)) {
    throw Rejection(kBadRequest, "A short query's `timeout` is at most 10 seconds.");
  }
  return submission;
}

bool is_quick(const Submission& submission, const Settings& settings) {
  // Even to compile may mean to wait for a source.
  return settings.sources == nullptr && submission.is_short &&
         submission.timeout <= settings.service.short_timeout;
}

SnapshotRef chosen_snapshot(const Call& call) {
  const std::string network_id = call.request().parameter("networkId");
  const std::string snapshot_id = call.request().parameter("snapshotId");
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  if (!network_id.empty()) return atlas->snapshot(network_id, snapshot_id);
  if (!snapshot_id.empty()) return atlas->snapshot(snapshot_id);
  throw Rejection(Rejection::kBadRequest, "Give `networkId` or `snapshotId` in the URL.");
}

void compile(Call& call, Submission& submission, const Snapshot* snapshot,
             const optimizer::Options& optimizer, std::string text) {
  const Fields body = call.body();
  const std::string_view snapshot_id = snapshot != nullptr ? std::string_view(snapshot->id) : "";
  if (text.empty()) text = body.text("query").value_or("");
  if (text.empty() == submission.query_id.empty()) {
    throw Rejection(kBadRequest, "Give exactly one of `query` and `queryId`.");
  }
  const std::shared_ptr<const Repository> org = call.site.library.repository();
  Written written =
      text.empty() ? from_library(*org, submission.query_id, body.text("commitId").value_or(""))
                   : Written{{"query", decode_text(std::move(text))}, org->head()};
  const RepositoryModules modules(*org, written.serial);
  engine::QueryOptions options{.modules = &modules, .optimizer = optimizer};
  if (snapshot != nullptr) options.catalog = snapshot->whole().catalog;
  options.catalog = engine::with_sources_of(call.site.settings.sources, options.catalog);
  if (const json::value* parameters = body.find("parameters")) {
    if (!parameters->is_object()) body.refuse("parameters", "an object");
    options.arguments_json = member_json(call.body_text(), "parameters");
  }
  try {
    submission.query = call.site.service.prepare(std::move(written.text), std::move(options));
  } catch (const sources::SourceError& error) {
    refuse_query(json::array(1, json::object{{"message", error.what()}}), "FINISHED", snapshot_id);
  }
  if (submission.query->compiled()) return;
  const json::array errors = mistakes_in(*submission.query);
  record(call, submission, snapshot_id,
         {.outcome = engine::Outcome::kUserError,
          .message = std::string(errors.front().at("message").as_string())});
  refuse_query(errors, "FINISHED", snapshot_id);
}

engine::JobStatus submit(Call& call, const Submission& submission, const SnapshotRef& snapshot,
                         engine::JobOptions options) {
  options.on_done = [self = call.shared_from_this(), submission, snapshot,
                     then = std::move(options.on_done)](const engine::JobStatus& job) {
    self->continue_on(self->site.workers, [&call = *self, submission, snapshot, then, job] {
      record(call, submission, snapshot->id, *job.answer);
      if (then) then(job);
    });
  };
  return call.site.service.submit(request_for(call, submission, *snapshot), std::move(options));
}

void run(Call& call, const Submission& submission, const SnapshotRef& snapshot,
         std::function<void(const engine::Answer&)> then) {
  if (submission.is_short) {
    const engine::Answer answer =
        call.site.service.run_short(request_for(call, submission, *snapshot));
    record(call, submission, snapshot->id, answer);
    require_rows(answer, *submission.query, snapshot->id);
    if (answer.rows->size() <= kMostQuickRows || WorkerPool::is_current()) return then(answer);
    return call.continue_on(call.site.workers, [then = std::move(then), answer] { then(answer); });
  }
  const auto finish = [&call, snapshot, then = std::move(then)](const engine::JobStatus& job) {
    call.confirm_login();
    require_rows(*job.answer, *job.query, snapshot->id);
    then(*job.answer);
  };
  const std::string label = JobLabel::of(call.rights(), *snapshot, submission.query_id).text();
  const std::string key =
      submit(call, submission, snapshot, {.label = label, .on_done = finish}).key;
  call.exchange().on_abandon([&service = call.site.service, key] { service.abort(key); });
}

void require_rows(const engine::Answer& answer, const engine::Query& query,
                  std::string_view snapshot_id) {
  using enum engine::Outcome;
  if (answer.outcome == kOk) return;
  if (answer.outcome == kSystemError) throw Error(Error::Kind::kInput, answer.message);
  refuse_query(json::array(1, error_of(answer, query)),
               answer.outcome == kTimedOut  ? "TIMED_OUT"
               : answer.outcome == kAborted ? "CANCELED"
                                            : "FINISHED",
               snapshot_id);
}

json::object error_of(const engine::Answer& answer, const engine::Query& query) {
  return error_json(answer.message, answer.span, query.sources());
}

std::string cache_report(const engine::Query& query, const engine::Answer& answer) {
  return fmt::format(R"(,"trawl":{{"planCache":"{}","resultCache":"{}","millisExecuting":{}}})",
                     name_of(query.plan_cache()), name_of(answer.result_cache),
                     whole_millis(answer.runtime));
}

int64_t whole_millis(std::chrono::nanoseconds time) {
  return std::chrono::round<std::chrono::milliseconds>(time).count();
}

}  // namespace trawl::server
