#include "cli/profile.h"
#include "engine/explain.h"
#include "server/api/handlers.h"
#include "server/api/page.h"
#include "server/api/submission.h"

namespace trawl::server {
namespace {

void answer_query(Call& call, Submission submission, const Fields& options) {
  const SnapshotRef snapshot = chosen_snapshot(call);
  Page page = read_page(options);
  compile(call, submission, snapshot.get());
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
  const bool names_one = !call.request().parameter("networkId").empty() ||
                         !call.request().parameter("snapshotId").empty();
  compile(call, submission, names_one ? chosen_snapshot(call).get() : nullptr, {.explain = true});
  call.reply(http::Response{.body = engine::explain_as_json(*submission.query, {})});
}

}  // namespace trawl::server
