#include <fmt/core.h>

#include <utility>

#include "base/utf8.h"
#include "server/api/handlers.h"
#include "server/api/job_label.h"
#include "server/api/page.h"
#include "server/api/submission.h"
#include "server/wall_clock.h"

// An execution is a job that keeps its rows, and its key is the job's.

namespace trawl::server {
namespace {

using Phase = engine::JobStatus::Phase;

constexpr size_t kMostListedCharacters = 1000;

struct Job {
  engine::JobStatus status;
  JobLabel label;
};

/// Another user's job is no different from one that never was.
[[noreturn]] void refuse_key(const std::string& key) {
  throw Rejection(Rejection::kNotFound,
                  fmt::format("The key `{}` is unknown, or has expired.", key));
}

Job find_job(const Call& call, const std::string& key) {
  const std::optional<engine::JobStatus> status = call.site.service.job(key);
  if (!status) refuse_key(key);
  Job job{*status, JobLabel::of(*status)};
  if (!job.label.is_visible(job.status, call)) refuse_key(key);
  return job;
}

Job find_execution(const Call& call) {
  Job job = find_job(call, call.path_value(1));
  if (!job.label.is_execution || job.label.network_id != call.path_value(0)) {
    refuse_key(job.status.key);
  }
  return job;
}

json::object execution_json(const engine::JobStatus& job) {
  constexpr std::array kPhases{"SUBMITTED", "EXECUTING", "COMPLETED"};
  json::object status{{"status", kPhases[static_cast<size_t>(job.phase)]}};
  if (job.phase != Phase::kQueued) {
    status["millisExecuting"] = whole_millis(job.answer ? job.answer->runtime : job.runtime);
    status["rowsProduced"] = job.rows;
  }
  if (job.timeout) {
    status["timeoutMinutes"] = std::chrono::ceil<std::chrono::minutes>(*job.timeout).count();
  }
  if (!job.answer) return status;
  // Clients know no outcome for an abort.
  const engine::Outcome outcome = job.answer->outcome == engine::Outcome::kAborted
                                      ? engine::Outcome::kUserError
                                      : job.answer->outcome;
  status["outcome"] = name_of(outcome);
  if (outcome == engine::Outcome::kUserError) status["error"] = error_of(*job.answer, *job.query);
  return status;
}

void reply_with_execution(const Call& call, const engine::JobStatus& job) {
  json::object status = execution_json(job);
  status["executionKey"] = job.key;
  std::string body = to_json(status);
  if (job.answer) body.insert(body.size() - 1, cache_report(*job.query, *job.answer));
  call.reply(http::Response{.body = std::move(body)});
}

json::object job_json(const engine::JobStatus& job, const JobLabel& label) {
  const std::string_view text = job.query->sources()[0].text;
  json::object all{{"key", job.key},
                   {"user", job.user},
                   {"networkId", label.network_id},
                   {"snapshotId", label.snapshot_id},
                   {"query", text.substr(0, skip_characters(text, 0, kMostListedCharacters))},
                   {"submittedAt", iso_time(epoch_millis(job.submitted))},
                   {"millisQueued", whole_millis(job.time_queued)},
                   {"percentDone", static_cast<int64_t>(job.progress * 100)}};
  if (!label.query_id.empty()) all["queryId"] = label.query_id;
  if (job.records_per_second > 0) all["recordsPerSecond"] = job.records_per_second;
  for (const auto& member : execution_json(job)) all[member.key()] = member.value();
  if (job.answer) {
    all["outcome"] = name_of(job.answer->outcome);
    all["resultCache"] = name_of(job.answer->result_cache);
  }
  return all;
}

}  // namespace

void start_execution(Call& call) {
  const SnapshotRef snapshot = call.site.networks.atlas()->snapshot(
      call.path_value(0), call.request().parameter("snapshotId"));
  const Arrangement arrangement = read_arrangement(call.body());
  Submission submission = read_submission(call, call.body().object("queryOptions"));
  // It needs a key, so is a job whatever its duration.
  if (std::exchange(submission.is_short, false) && !submission.timeout) {
    submission.timeout = call.site.settings.service.short_timeout;
  }
  compile(call, submission, snapshot.get());
  check_arrangement(arrangement, submission.row_type());
  JobLabel label = JobLabel::of(call.rights(), *snapshot, submission.query_id);
  label.is_execution = true;
  label.arrangement = arrangement_json(arrangement);
  reply_with_execution(
      call, submit(call, submission, snapshot, {.label = label.text(), .keeps_rows = true}));
}

void get_execution(Call& call) { reply_with_execution(call, find_execution(call).status); }

void get_execution_result(Call& call) {
  const auto [job, label] = find_execution(call);
  const Page page{read_arrangement(Fields(&label.arrangement)),
                  call.count_parameter("offset", 0).value_or(0),
                  call.count_parameter("limit", 1).value_or(SIZE_MAX)};
  const auto media_type = http::negotiate(call.request().header("Accept"), kResultTypes);
  if (!media_type) {
    throw Rejection(
        Rejection::kNotAcceptable,
        "A result is application/json, application/x-ndjson, application/jsonl or text/csv.");
  }
  if (!job.answer) throw Rejection(Rejection::kConflict, "The query is still running.");
  if (job.answer->outcome == engine::Outcome::kSystemError) {
    throw Rejection(Rejection::kBadRequest, "The execution ended with a system error.");
  }
  require_rows(*job.answer, *job.query, label.snapshot_id);
  if (!job.answer->rows) refuse_key(job.key);
  reply_with_page(call, job.answer->rows, page, *media_type, label.snapshot_id,
                  cache_report(*job.query, *job.answer));
}

void list_jobs(Call& call) {
  json::array jobs;
  for (const engine::JobStatus& job : call.site.service.jobs()) {
    const JobLabel label = JobLabel::of(job);
    if (label.is_visible(job, call)) jobs.emplace_back(job_json(job, label));
  }
  call.reply(jobs);
}

void get_job(Call& call) {
  const Job job = find_job(call, call.path_value(0));
  call.reply(job_json(job.status, job.label));
}

void abort_job(Call& call) {
  if (!call.site.service.abort(find_job(call, call.path_value(0)).status.key)) {
    throw Rejection(Rejection::kConflict, "The job has already ended.");
  }
  call.reply_done();
}

}  // namespace trawl::server
