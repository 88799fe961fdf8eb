#include "engine/cache/plan_cache.h"

#include "engine/explain.h"
#include "plan/printer.h"
#include "support/failure_of.h"
#include "unit/engine/service_fixture.h"

namespace trawl::engine {
namespace {

using ::testing::HasSubstr;

class Plans : public ServiceTest {
 protected:
  Plans() { configure({.result_cache_enabled = false}); }

  /// As in `hit: 1 2`.
  std::string ask(std::string_view text, const QueryOptions& options = {}) const {
    const Request made = request(text, options);
    return std::string(name_of(made.query->plan_cache())) + ": " +
           text_of(service->run_short(made));
  }

  std::string ask_ports(const std::string& condition) const {
    return ask("foreach d in network.devices foreach i in d.interfaces where " + condition +
               " select {n: d.name + i.name}");
  }
};

TEST_F(Plans, ServeOtherLiteralsSpacingAndComments) {
  EXPECT_EQ(ask_ports(R"(d.name == "a" && i.mtu > 1500)"), "miss: ae1");
  EXPECT_EQ(ask_ports("d.name==\"c\" /* and */\n && i . mtu > 0 // all\n"), "hit: ce1 ce3");
  EXPECT_EQ(ask_ports(R"(d.name == "a" && i.mtu >= 1500)"), "miss: ae1 ae2");
  EXPECT_EQ(ask(R"([{x: 1 + 0.5, y: true, z: "a\"b"}])"), R"(miss: 1.5/true/a"b)");
  EXPECT_EQ(ask("[{x: 2 + 0.25, y: false, z: \"\"\"\nc\"\"\"}]"), "hit: 2.25/false/c");
}

TEST_F(Plans, DoNotBakeInTheFirstValue) {
  EXPECT_EQ(ask("foreach b in [1, 2] where b == 1 && b == 1 select {b}"), "miss: 1");
  EXPECT_EQ(ask("foreach b in [1, 2] where b == 1 && b == 2 select {b}"), "hit: ");

  const auto counting = [&](const std::string& bound) {
    return ask("foreach n in [2, 6] where length(foreach k in fromTo(1, n) select k) > " + bound +
               " select {n}");
  };
  EXPECT_EQ(counting("1"), "miss: 2 6");
  EXPECT_EQ(counting("5"), "miss: 6");
  EXPECT_EQ(counting("1"), "hit: 2 6");

  const auto dividing = [&](const std::string& divisor) {
    return ask("foreach a in [4] foreach b in fromTo(a, 0) where a / " + divisor +
               " == 2 select {a}");
  };
  EXPECT_EQ(dividing("2"), "miss: ");
  EXPECT_EQ(dividing("3"), "hit: ");
  EXPECT_EQ(dividing("0"), "miss: ");
}

TEST_F(Plans, ShareAnExpressionOnlyWhileItsLiteralsAreEqual) {
  const auto both = [&](const std::string& a, const std::string& b) {
    return ask(
        "foreach d in network.devices where d.name == \"a\" select {x: replace(d.name, \"a\", " +
        a + "), y: replace(d.name, \"a\", " + b + ")}");
  };
  EXPECT_EQ(both(R"("p")", R"("p")"), "miss: p/p");
  EXPECT_EQ(both(R"("q")", R"("q")"), "hit: q/q");
  EXPECT_EQ(both(R"("p")", R"("q")"), "miss: p/q");
}

TEST_F(Plans, FoldConstantsAgain) {
  const auto plan_for = [&](const std::string& address) {
    const auto query =
        request("foreach a in fromTo(1, 99) select {a, ip: ipAddress(\"" + address + "\")}").query;
    return std::string(name_of(query->plan_cache())) +
           plan::print_plan(query->plan(), plan::Brackets::kNone);
  };
  EXPECT_THAT(plan_for("192.0.2.1"), ::testing::StartsWith("miss"));
  EXPECT_THAT(plan_for("2001:db8::1"), ::testing::AllOf(::testing::StartsWith("hit"),
                                                        HasSubstr(R"(IP_ADDRESS("2001:db8::1"))")));
  EXPECT_THAT(plan_for("none"),
              ::testing::AllOf(::testing::StartsWith("miss"), HasSubstr(R"(ipAddress("none"))")));
}

TEST_F(Plans, KeepLiteralsThatDecideAType) {
  EXPECT_EQ(ask(R"([{"a b": 1}])"), "miss: 1");
  EXPECT_EQ(request(R"([{"c d": 1}])").query->plan().main->type->element->fields[0].name, "c d");
  EXPECT_EQ(ask(R"([{"a b": 2}])"), "hit: 2");
  EXPECT_EQ(ask(R"([{m: patternMatch("mtu 9", `mtu {n:number}`).n}])"), "miss: 9");
  EXPECT_EQ(ask(R"([{m: patternMatch("mtu x", `mtu {n:string}`).n}])"), "miss: x");
}

TEST_F(Plans, BindArguments) {
  const std::string text = R"(@query f(name: String) = foreach d in network.devices
                              where if name == "" then true else d.name == name select {d.name};)";
  EXPECT_EQ(ask(text, {.arguments_json = R"({"name": "a"})"}), "miss: a");
  EXPECT_EQ(ask(text, {.arguments_json = R"({"name": "b"})"}), "hit: b");
  EXPECT_EQ(ask(text, {.arguments_json = R"({"name": ""})"}), "miss: a b c");
  EXPECT_EQ(ask(text, {.arguments = {{"name", "c"}}}), "hit: c");
  for (const char* wrong :
       {"{}", R"({"name": 1})", R"({"name": "a", "more": 1})", R"({"nme": "a"})", "["}) {
    EXPECT_FALSE(service->prepare({"", text}, {.arguments_json = wrong})->compiled()) << wrong;
  }
}

TEST_F(Plans, DoNotTakeANullArgumentForAValue) {
  const std::string text =
      "@query f(xs: List<Integer>) = foreach x in xs foreach y in fromTo(1, 0) where x + 1 > 0 "
      "select {x};";
  EXPECT_EQ(ask(text, {.arguments_json = R"({"xs": [1]})"}), "miss: ");
  EXPECT_EQ(ask(text, {.arguments_json = R"({"xs": [2, 3]})"}), "hit: ");
  EXPECT_EQ(ask(text, {.arguments_json = R"({"xs": [2, null]})"}), "miss: ");
}

TEST_F(Plans, NoticeAChangedImport) {
  check::ModulesInMemory modules;
  const auto with = [&](const std::string& module) {
    modules.texts["m"] = module;
    return ask(R"(import "m"; [{k}])", {.modules = &modules});
  };
  EXPECT_EQ(with("export k = 1;"), "miss: 1");
  EXPECT_EQ(with("export k = 1;"), "hit: 1");
  EXPECT_EQ(with("export k = 2;"), "miss: 2");
  modules.texts.clear();
  EXPECT_FALSE(service->prepare({"", R"(import "m"; [{k}])"}, {.modules = &modules})->compiled());
}

TEST_F(Plans, PointIntoTheCallersOwnText) {
  ask_ports("1 / i.mtu == 0");
  const std::string text =
      "foreach d in network.devices\nforeach i in d.interfaces\n  where 1000   /i.mtu == 0 select "
      "{n: d.name + i.name}";
  const Request made = request(text);
  ASSERT_EQ(made.query->plan_cache(), CacheUse::kHit);
  const syntax::Span span = service->run_short(made).span.value_or(syntax::Span());
  EXPECT_EQ(text.substr(span.begin, span.end - span.begin), "1000   /i.mtu");
}

TEST_F(Plans, LeaveMistakesInLiteralsToTheCompiler) {
  ask(R"([{n: 1, s: "a"}])");
  EXPECT_THAT(service->prepare({"", R"([{n: 99999999999999999999, s: "a"}])"}, {})
                  ->diagnostics()
                  .at(0)
                  .message,
              HasSubstr("above"));
  EXPECT_FALSE(service->prepare({"", R"([{n: 1, s: "a}])"}, {})->compiled());
}

TEST_F(Plans, DropTheLeastRecentlyUsed) {
  configure({.plan_cache_capacity = 2});
  for (const char* text : {"[{a: 1}]", "[{b: 1}]", "[{a: 1}]", "[{c: 1}]"}) ask(text);
  EXPECT_EQ(service->load().plans.entries, 2);
  EXPECT_EQ(ask("[{a: 2}]"), "hit: 2");
  EXPECT_EQ(ask("[{b: 2}]"), "miss: 2");
}

TEST_F(Plans, HaveSettings) {
  configure({.plan_cache_enabled = false});
  ask("[{a: 1}]");
  EXPECT_EQ(ask("[{a: 1}]"), "off: 1");
  for (const size_t capacity : {0, 100'001}) {
    EXPECT_THAT(failure_of([&] { PlanCache{capacity}; }, Error::Kind::kUsage),
                HasSubstr("from 1 to 100000"));
  }
}

TEST_F(Plans, AreExplainedAsNormalizedText) {
  const auto query = request(
                         "// Ports.\nforeach d in network.devices\n where d.name==\"a\" select "
                         "{\"The name\": d.name, n: 7}")
                         .query;
  EXPECT_EQ(
      explain_as_text(*query, {.normalized = true}),
      "foreach d in network.devices where d.name == $1 select {\"The name\": d.name, n: $2}\n\n"
      "Parameters:\n  $1: String = \"a\"\n  $2: Integer = 7\n");
}

}  // namespace
}  // namespace trawl::engine
