#include "cli/profile.h"
#include "engine/explain.h"
#include "server/api/handlers.h"
#include "server/api/page.h"
#include "server/api/submission.h"

namespace trawl::server {
namespace {

SnapshotRef chosen_snapshot(const Call& call) {
  const std::string network_id = call.request().parameter("networkId");
  const std::string snapshot_id = call.request().parameter("snapshotId");
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  if (!network_id.empty()) return atlas->snapshot(network_id, snapshot_id);
  if (!snapshot_id.empty()) return atlas->snapshot(snapshot_id);
  throw Rejection(Rejection::kBadRequest, "Give `networkId` or `snapshotId` in the URL.");
}

void answer_query(Call& call, Submission submission, const Fields& options) {
  const SnapshotRef snapshot = chosen_snapshot(call);
  Page page = read_page(options);
  compile(call, submission, snapshot->id);
  check_arrangement(page.arrangement, submission.row_type());
  run(call, submission, snapshot,
      [&call, submission, snapshot, page = std::move(page)](const engine::Answer& answer) {
        std::string members = cache_report(*submission.query, answer);
        if (submission.profile) {
          members += R"(,"profile":)" + cli::profile_json(answer.profile, answer.runtime);
        }
        reply_with_page(call, answer.rows, page, http::kJson, snapshot->id, members);
      });
}

}  // namespace

void run_query(Call& call) {
  const Fields options = call.body().object("queryOptions");
  Submission submission = read_submission(call, options);
  if (is_quick(submission, call.site.settings) || WorkerPool::is_current()) {
    return answer_query(call, std::move(submission), options);
  }
  call.continue_on(call.site.workers,
                   [&call, submission, options] { answer_query(call, submission, options); });
}

void profile_query(Call& call) {
  const Fields options = call.body().object("queryOptions");
  Submission submission = read_submission(call, options);
  submission.profile = true;
  answer_query(call, std::move(submission), options);
}

void explain_query(Call& call) {
  Submission submission = read_submission(call, Fields(nullptr));
  compile(call, submission, "", {.explain = true});
  call.reply(http::Response{.body = engine::explain_as_json(*submission.query, {})});
}

}  // namespace trawl::server
