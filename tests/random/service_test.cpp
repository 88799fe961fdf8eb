// Random queries through both caches, and on views that hide devices. For a longer run, see
// random_query_test.cpp.

#include "engine/service.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "ingest/ingest.h"
#include "oracle/variants.h"
#include "random/generators.h"
#include "random/judge.h"
#include "random/seeds.h"
#include "store/restricted_view.h"
#include "syntax/render.h"

namespace trawl::testing {
namespace {

using engine::CacheUse;

/// A service with a network, which checks each of its answers against plain evaluation.
class CheckedService {
 public:
  explicit CheckedService(const std::string& devices)
      : data_{ingest::open_json(devices).snapshot, "1"} {}

  std::pair<CacheUse, CacheUse> ask(const std::string& text) {
    history_ += "\n" + text + "\n";
    SCOPED_TRACE(history_);
    const check::Compilation fresh = check::compile(text);
    const auto query = service_.prepare({"query.nqe", text}, {});
    std::string said;
    for (const auto& diagnostic : query->diagnostics())
      said += render(diagnostic, query->sources(), false);
    EXPECT_EQ(said, fresh.render());
    if (!query->compiled()) return {};

    Judge judge(*fresh.plan, *data_.view);
    const engine::Answer answer = service_.run_short({query, data_, "", std::chrono::hours(1)});
    Outcome actual{.error = answer.message};
    for (size_t row = 0; answer.rows && row < answer.rows->size(); ++row)
      actual.rows.push_back(answer.rows->json(row));
    EXPECT_EQ(judge.fault_in(actual, query->plan()), "")
        << "plan " << name_of(query->plan_cache()) << ", result " << name_of(answer.result_cache)
        << "\nexpected " << describe(judge.expected()) << "\nactual   " << describe(actual);
    return {query->plan_cache(), answer.result_cache};
  }

 private:
  engine::Service service_{{}};
  engine::Dataset data_;
  std::string history_;
};

TEST(RandomQueries, AgreeThroughBothCachesWithOtherLiterals) {
  std::map<CacheUse, size_t> plans;
  std::map<CacheUse, size_t> results;
  const uint64_t count = for_each_seed(1500, [&](Choices& choices) {
    const std::string query = random_query(choices);
    CheckedService service(random_devices(choices));
    service.ask(query);
    for (int again = 0; again < 4; ++again) {
      const auto [plan, result] = service.ask(with_other_literals(query, choices));
      ++plans[plan];
      ++results[result];
    }
  });
  fmt::print("plans: {} hit, {} missed; results: {} hit, {} derived, {} missed\n",
             plans[CacheUse::kHit], plans[CacheUse::kMiss], results[CacheUse::kHit],
             results[CacheUse::kDerived], results[CacheUse::kMiss]);
  EXPECT_GT(plans[CacheUse::kHit], 2 * count);
  EXPECT_GT(plans[CacheUse::kMiss], count / 10) << "guards should fail at times";
  EXPECT_GT(results[CacheUse::kHit], count / 10);
  EXPECT_GT(results[CacheUse::kMiss], count);
}

TEST(RandomQueries, AgreeWhenDerivedFromWiderOnes) {
  std::map<std::string, size_t> derived;
  const uint64_t count = for_each_seed(1500, [&](Choices& choices) {
    CheckedService service(random_devices(choices));
    const std::vector<std::string> family = random_family(choices);
    const bool from_groups = family[0].find("group ") != std::string::npos;
    for (const std::string& query : family) {
      const auto [plan, result] = service.ask(query);
      ASSERT_NE(plan, CacheUse::kOff) << "it does not compile:\n"
                                      << query << "\n"
                                      << check::compile(query).render();
      if (result != CacheUse::kDerived) continue;
      for (const char* mark : {"where", "distinct {", "order by", "limit", "link in", "toString"}) {
        derived[mark] += query.find(mark) != std::string::npos ? 1 : 0;
      }
      if (query.find("} as key") != std::string::npos &&
          query.find("key.c1") == std::string::npos) {
        ++derived[from_groups ? "coarser groups" : "groups of rows"];
      }
    }
  });
  ASSERT_EQ(derived.size(), 8);
  for (const auto& [kind, times] : derived) {
    fmt::print("derived with {}: {}\n", kind, times);
    EXPECT_GT(times, count / 20) << kind;
  }
}

TEST(RandomQueries, AgreeOnSomeDevicesWithASnapshotOfThoseAlone) {
  size_t with_rows = 0;
  const uint64_t count = for_each_seed(2000, [&](Choices& choices) {
    const std::string query = random_query(choices);
    const std::string devices = random_devices(choices);
    std::vector<bool> shown;
    std::string some;
    std::istringstream lines(devices);
    for (std::string line; std::getline(lines, line);) {
      shown.push_back(!choices.one_in(3));
      if (shown.back()) some += line + "\n";
    }
    const auto view = store::with_devices(ingest::open_json(devices).snapshot, shown);
    const auto alone = ingest::open_json(some).snapshot;
    const auto checked = check::compile(query).plan;
    Judge judge(*checked, *alone);
    with_rows += judge.expected().rows.empty() ? 0 : 1;
    const auto plan = check::compile(query).plan;
    optimizer::optimize(*plan, {});
    for (const Variant& variant : {Variant(), Variant{"", 3, 2}}) {
      const Outcome actual = execute(*plan, *view, variant);
      EXPECT_EQ(judge.fault_in(actual, *plan), "") << query << "\n" << some;
      for (size_t i = 0; i < shown.size(); ++i) {
        EXPECT_TRUE(shown[i] || !actual.error.ends_with(fmt::format(" on r{}", i))) << actual.error;
      }
    }
  });
  EXPECT_GT(with_rows, count / 6);
}

}  // namespace
}  // namespace trawl::testing
