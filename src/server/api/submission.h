#pragma once

#include "server/api/call.h"

namespace trawl::server {

/// A query, and how it is to be run, as a call's body gives them.
struct Submission {
  std::string query_id;  ///< Empty if it came as text.
  std::shared_ptr<const engine::Query> query;
  bool is_short = false;
  std::optional<std::chrono::nanoseconds> timeout;
  double records_per_second = 0;
  bool profile = false;

  TypeRef row_type() const;
};

/// Reads how the query is to be run, from `options` or else from the top of the body.
Submission read_submission(Call& call, const Fields& options);

/// Whether it may be compiled and run on an I/O thread.
bool is_quick(const Submission& submission, const Settings& settings);

/// That of `snapshotId` in the URL, or else the latest of `networkId`. Throws a Rejection.
SnapshotRef chosen_snapshot(const Call& call);

/// Finds the query's text and arguments, and compiles it for the tables and indexes of `snapshot`,
/// if that is not null. `text` takes the place of the body's. Throws a Rejection with its mistakes.
void compile(Call& call, Submission& submission, const Snapshot* snapshot,
             const optimizer::Options& optimizer = {}, std::string text = {});

/// Hands a long query to the service. `options.on_done` may be empty.
engine::JobStatus submit(Call& call, const Submission& submission, const SnapshotRef& snapshot,
                         engine::JobOptions options);

/// Runs it, and gives `then` an answer that has rows; a failure is the call's reply. `then` is on
/// an I/O thread only if the caller is, and the rows are few. A long query is aborted if the client
/// goes.
void run(Call& call, const Submission& submission, const SnapshotRef& snapshot,
         std::function<void(const engine::Answer&)> then);

/// Throws a Rejection, or an Error if the fault is the server's, unless the answer has rows.
void require_rows(const engine::Answer& answer, const engine::Query& query,
                  std::string_view snapshot_id);

/// An object with `message`, and `location` if a place in the query's own text is to blame.
json::object error_of(const engine::Answer& answer, const engine::Query& query);

/// The member `trawl` of a reply, with a comma before it.
std::string cache_report(const engine::Query& query, const engine::Answer& answer);

int64_t whole_millis(std::chrono::nanoseconds time);

}  // namespace trawl::server
