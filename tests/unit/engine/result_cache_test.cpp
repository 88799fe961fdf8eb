#include "unit/engine/service_fixture.h"

namespace trawl::engine {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Results : public ServiceTest {
 protected:
  /// As in `derived: 1 2`.
  std::string ask(std::string_view text, const QueryOptions& options = {}) const {
    const Answer answer = service->run_short(request(text, options));
    return std::string(name_of(answer.result_cache)) + ": " + text_of(answer);
  }

  std::string ports(const std::string& rest) const {
    return ask("foreach d in network.devices foreach i in d.interfaces " + rest);
  }
};

TEST_F(Results, RepeatWithTheFirstRunsRowsAndRuntime) {
  const Answer first = service->run_short(request("foreach d in network.devices select {d.name}"));
  const Answer second =
      service->run_short(request("foreach d in network.devices // Again.\nselect { d.name }"));
  EXPECT_EQ(first.result_cache, CacheUse::kMiss);
  EXPECT_EQ(second.result_cache, CacheUse::kHit);
  EXPECT_EQ(second.rows, first.rows);
  EXPECT_EQ(second.runtime, first.runtime);
}

TEST_F(Results, DependOnArgumentsImportsAndTheDatasVersion) {
  check::ModulesInMemory modules;
  modules.texts["m"] = "export k = 1;";
  const auto with = [&](const char* arguments) {
    return ask(R"(import "m"; @query f(n: Integer) = [{x: n + k}];)",
               {.modules = &modules, .arguments_json = arguments});
  };
  EXPECT_EQ(with(R"({"n": 1})"), "miss: 2");
  EXPECT_EQ(with(R"({ "n":1 })"), "hit: 2");
  EXPECT_EQ(with(R"({"n": 2})"), "miss: 3");
  modules.texts["m"] = "export k = 5;";
  EXPECT_EQ(with(R"({"n": 2})"), "miss: 7");
  data.version = "2";
  EXPECT_EQ(with(R"({"n": 2})"), "miss: 7");
}

TEST_F(Results, EndWhenTheirDataExpires) {
  data.sets = {{"devices", "1", std::chrono::system_clock::now() + std::chrono::hours(1)}};
  ports("select {d.tagNames}");
  ports("select {i.mtu}");
  EXPECT_THAT(ports("select {d.tagNames}"), StartsWith("hit"));
  data.sets = {{"devices", "2", std::chrono::system_clock::now()}};
  EXPECT_THAT(ports("select {d.tagNames}"), StartsWith("miss"));
  EXPECT_THAT(ports("select {d.tagNames}"), StartsWith("miss"));
  EXPECT_THAT(ports("select {n: length(d.tagNames)}"), StartsWith("miss"));
  EXPECT_THAT(ports("select {i.mtu}"), StartsWith("hit")) << "it read nothing that can change";
}

TEST_F(Results, AreNeverFailures) {
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(ports("select {x: 1 / i.mtu}"), StartsWith("miss: "));
  EXPECT_EQ(service->load().results.entries, 0);
}

TEST_F(Results, StayWithinTheirBytes) {
  constexpr size_t kBytes = 200'000;
  configure({.result_cache_bytes = kBytes});
  for (int k = 0; k < 100; ++k) ask("[{k: " + std::to_string(k) + "}]");
  EXPECT_LE(service->load().results.bytes, kBytes);
  EXPECT_EQ(ask("[{k: 99}]"), "hit: 99");
  EXPECT_EQ(ask("[{k: 0}]"), "miss: 0");
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(ask("foreach n in fromTo(1, 50000) select {n}"), StartsWith("miss"));
  EXPECT_EQ(ask("[{k: 99}]"), "hit: 99") << "what is too large should drive nothing out";
}

TEST_F(Results, CanBeSwitchedOffOrPassedBy) {
  Request made = request("[{a: 1}]");
  service->run_short(made);
  made.profile = true;
  EXPECT_FALSE(service->run_short(made).profile.empty());
  configure({.result_cache_enabled = false});
  ask("[{a: 1}]");
  EXPECT_EQ(ask("[{a: 1}]"), "off: 1");
}

TEST_F(Results, AreMadeOnceForIdenticalQueriesInFlight) {
  Request made =
      request("[{n: length(foreach a in fromTo(1, 20000000) where a % 7 == 3 select a)}]");
  made.timeout = std::chrono::hours(1);
  std::vector<std::future<Answer>> answers(6);
  for (auto& answer : answers)
    answer = std::async(std::launch::async, [&] { return service->run_short(made); });
  size_t runs = 0;
  for (auto& future : answers) {
    const Answer answer = future.get();
    EXPECT_EQ(text_of(answer), "2857143");
    runs += answer.result_cache == CacheUse::kMiss ? 1 : 0;
  }
  EXPECT_EQ(runs, 1);
}

TEST_F(Results, ServeNarrowerQueries) {
  ports("where i.mtu >= 1500 select {device: d.name, port: i.name, mtu: i.mtu}");
  EXPECT_EQ(ports("where i.mtu > 9000 select {d.name}"), "derived: c");
  EXPECT_EQ(
      ports(
          R"(let m = i.mtu where m in [1500, 9000] && d.name != "c" select {x: toUpperCase(i.name), half: m / 2})"),
      "derived: E1/4500 E2/750");
  EXPECT_EQ(ports("where !(i.mtu < 1500) select distinct {i.mtu} order by mtu desc limit 2"),
            "derived: 9216 9000");
  EXPECT_EQ(
      ports("where i.mtu >= 1500 group i.mtu as ms by d.name as n select {n, total: sum(ms)}"),
      "derived: a/10500 c/10716");
  EXPECT_EQ(
      ask(R"(big(p) = p.mtu == 9000; foreach x in network.devices foreach y in x.interfaces where big(y) select {y.name})"),
      "derived: e1");
}

TEST_F(Results, DoNotServeWhatTheyLack) {
  ports("where i.mtu >= 1500 select {d.name, i.mtu}");
  EXPECT_EQ(ports("where i.mtu >= 1500 select {d.locationName}"), "miss: east east east east");
  EXPECT_EQ(ports(R"(where i.mtu >= 1500 && i.name == "e3" select {d.name})"), "miss: c");
  EXPECT_EQ(ports("where i.mtu > -1 select {i.mtu}"), "miss: 9000 1500 0 1500 9216");
}

TEST_F(Results, DoNotServeOnceCutMadeDistinctOrSorted) {
  ports("select {i.mtu} limit 2");
  ports("select distinct {i.mtu}");
  ports("select {i.mtu} order by mtu");
  EXPECT_EQ(ports("where i.mtu > 0 select {i.mtu} order by mtu desc"),
            "derived: 9216 9000 1500 1500");
  EXPECT_EQ(ports("where i.mtu > 1 select distinct {i.mtu}"), "derived: 9000 1500 9216");
  EXPECT_EQ(ports("where i.mtu > 2 select {i.mtu}"), "miss: 9000 1500 1500 9216");
}

TEST_F(Results, RollUpToCoarserGroups) {
  ports(
      "group i as ps by {site: d.locationName, device: d.name} as k select {k.site, k.device, n: "
      "length(ps), total: sum(foreach p in ps select p.mtu), "
      "least: min(foreach p in ps select p.mtu), most: max(foreach p in ps select p.mtu), kinds: "
      "length(foreach p in ps select distinct p.mtu)}");
  EXPECT_EQ(ports("group i.mtu as ms by d.locationName as site select {site, n: length(ms), mean: "
                  "sum(ms) / length(ms), least: min(ms), most: max(ms)}"),
            "derived: east/4/5304/1500/9216 west/1/0/0/0");
  EXPECT_EQ(ports(R"(where d.name != "a" group i as ps by true as all select {n: length(ps)})"),
            "derived: 3");
  EXPECT_EQ(ports("group i as ps by d.locationName as site select {kinds: length(foreach p in ps "
                  "select distinct p.mtu)}"),
            "miss: 3 1");
}

TEST_F(Results, LeaveAnErrorToTheQueryItself) {
  ports("select {i.mtu}");
  EXPECT_THAT(ports("select {x: 1 / i.mtu}"),
              ::testing::AllOf(StartsWith("miss"), HasSubstr("on device b")));
}

TEST_F(Results, OutliveTheCallersView) {
  configure({.result_cache_enabled = false});
  const auto rows =
      service->run_short(request("foreach d in network.devices select {d.name}")).rows;
  data = {};
  EXPECT_EQ(rows->text(2, 0), "c");
  EXPECT_TRUE(is_boxed(rows->at(2, 0))) << "or it would compare wrongly with another snapshot's";
}

}  // namespace
}  // namespace trawl::engine
