#include <thread>

#include "unit/engine/service_fixture.h"

namespace trawl::engine {
namespace {

using namespace std::chrono_literals;
using Phase = JobStatus::Phase;
using ::testing::HasSubstr;

class Jobs : public ServiceTest {
 protected:
  std::string submit(Request made, bool keeps_rows = true) const {
    return service->submit(std::move(made), {.keeps_rows = keeps_rows}).key;
  }

  /// Waits until a job's status passes a test.
  template <class Test>
  JobStatus once(const std::string& key, Test test) const {
    for (;; std::this_thread::sleep_for(1ms)) {
      JobStatus status = service->job(key).value_or(JobStatus{.phase = Phase::kDone});
      if (test(status) || status.phase == Phase::kDone) return status;
    }
  }

  JobStatus started(const std::string& key) const {
    return once(key, [](const JobStatus& status) { return status.phase != Phase::kQueued; });
  }

  Answer answer_to(const std::string& key) const {
    return once(key, [](const JobStatus&) { return false; })
        .answer.value_or(Answer{.message = "gone"});
  }

  Request numbers(int count, double rate = 0) const {
    Request made = request("foreach n in fromTo(1, " + std::to_string(count) + ") select {n}");
    made.records_per_second = rate;
    return made;
  }
};

TEST_F(Jobs, GiveTheirRowsToTheCallerAndKeepThemIfAsked) {
  std::promise<JobStatus> done;
  const std::string key =
      service
          ->submit(numbers(3),
                   {.on_done = [&](const JobStatus& status) { done.set_value(status); }})
          .key;
  const JobStatus status = done.get_future().get();
  EXPECT_EQ(text_of(status.answer.value_or(Answer())), "1 2 3");
  EXPECT_EQ(status.rows, 3);
  EXPECT_EQ(answer_to(key).rows, nullptr);

  const JobStatus repeat = service->submit(numbers(3), {.keeps_rows = true});
  EXPECT_EQ(repeat.phase, Phase::kDone);
  EXPECT_EQ(text_of(answer_to(repeat.key)), "1 2 3");
}

TEST_F(Jobs, AreNotWhatShortQueriesBecome) {
  configure({.short_timeout = 20ms});
  const Answer answer = service->run_short(request(kEndless));
  EXPECT_EQ(answer.outcome, Outcome::kTimedOut);
  EXPECT_THAT(answer.message, HasSubstr("0.02 s"));
  EXPECT_TRUE(service->jobs().empty());
}

TEST_F(Jobs, QueueUpToALimitAndCanBeAborted) {
  configure({.long_queries_at_once = 1, .queue_length = 2});
  const std::string running = submit(request(kEndless));
  EXPECT_EQ(started(running).phase, Phase::kRunning);
  const std::string dropped = submit(numbers(1));
  Request patient = numbers(2);
  patient.timeout = 5s;
  const std::string last = submit(patient);
  EXPECT_THROW(submit(numbers(3)), Busy);
  EXPECT_EQ(service->load().queued, 2);
  EXPECT_EQ(service->jobs().at(0).key, last);

  EXPECT_TRUE(service->abort(dropped));
  EXPECT_EQ(answer_to(dropped).outcome, Outcome::kAborted);
  EXPECT_TRUE(service->abort(running));
  EXPECT_EQ(answer_to(running).outcome, Outcome::kAborted);
  EXPECT_EQ(text_of(answer_to(last)), "1 2");
  EXPECT_FALSE(service->abort(last));
  EXPECT_FALSE(service->abort("unknown"));
}

TEST_F(Jobs, OfTheUserWithFewestStartFirst) {
  configure({.result_cache_enabled = false, .long_queries_at_once = 2});
  const std::string first = submit(request(kEndless));
  const std::string second = submit(request(kEndless));
  started(second);
  submit(request(kEndless));
  Request other = numbers(1);
  other.user = "other";
  const std::string theirs = submit(other);
  service->abort(first);
  EXPECT_EQ(text_of(answer_to(theirs)), "1");
}

TEST_F(Jobs, TimeOutOnlyIfAskedOrConfigured) {
  Request made = request(kEndless);
  made.timeout = 10ms;
  EXPECT_EQ(answer_to(submit(made)).outcome, Outcome::kTimedOut);
  EXPECT_FALSE(started(submit(request(kEndless))).timeout);
  configure({.long_timeout = 10ms});
  EXPECT_EQ(answer_to(submit(request(kEndless))).outcome, Outcome::kTimedOut);
  EXPECT_EQ(answer_to(submit(numbers(1000, 1))).outcome, Outcome::kTimedOut);
}

TEST_F(Jobs, GoOnWhenTheIdenticalOneThatTheyWaitedForIsAborted) {
  const std::string leader = submit(request(kEndless));
  started(leader);
  const std::string follower = submit(request(kEndless));
  started(follower);
  service->abort(leader);
  EXPECT_EQ(answer_to(leader).outcome, Outcome::kAborted);
  EXPECT_EQ(started(follower).phase, Phase::kRunning);
}

TEST_F(Jobs, AreHeldToTheirRateAndKeepNobodyQueued) {
  configure({.long_queries_at_once = 1});
  const auto start = std::chrono::steady_clock::now();
  const std::string slow = submit(numbers(1'000'000, 100));
  const JobStatus status = once(slow, [](const JobStatus& now) { return now.rows >= 10; });
  EXPECT_LE(status.rows,
            100 * std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  EXPECT_GT(status.progress, 0);
  EXPECT_LT(status.progress, 0.5);
  EXPECT_EQ(text_of(answer_to(submit(numbers(2)))), "1 2");
  service->abort(slow);
  EXPECT_EQ(answer_to(slow).outcome, Outcome::kAborted);
}

TEST_F(Jobs, ShareTheirUsersQuota) {
  service->set_quota("user", 500);
  const auto start = std::chrono::steady_clock::now();
  for (const std::string& key : {submit(numbers(40)), submit(numbers(60))})
    EXPECT_EQ(answer_to(key).outcome, Outcome::kOk);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 190ms);

  EXPECT_EQ(service->run_short(numbers(500'000)).outcome, Outcome::kOk);
  EXPECT_THROW(service->run_short(numbers(1)), Busy);
  service->set_quota("user", 0);
  EXPECT_EQ(text_of(service->run_short(numbers(1))), "1");
}

TEST_F(Jobs, AreForgottenOldestFirst) {
  configure({.query_max_done = 2});
  const std::string kept = submit(numbers(1));
  answer_to(kept);
  for (int count = 2; count < 6; ++count) answer_to(submit(numbers(count), false));
  EXPECT_EQ(service->jobs().size(), 2);
  EXPECT_EQ(text_of(answer_to(kept)), "1")
      << "queries that were waited for should not drive out rows yet to be fetched";
  for (int count = 2; count < 4; ++count) answer_to(submit(numbers(count)));
  EXPECT_FALSE(service->job(kept));
}

TEST_F(Jobs, FailWhenTheirRowsOutgrowTheirMemory) {
  configure({.query_memory = 4'000'000});
  const Answer answer = answer_to(submit(numbers(100'000'000)));
  EXPECT_EQ(answer.outcome, Outcome::kUserError);
  EXPECT_THAT(answer.message, HasSubstr("4.0 MB"));
}

}  // namespace
}  // namespace trawl::engine
