// Runs every `.test` file under this folder, on the reference evaluator and in every variant.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <simdjson.h>

#include <filesystem>
#include <set>

#include "engine/cache/plan_cache.h"
#include "engine/query.h"
#include "ingest/ingest.h"
#include "oracle/variants.h"
#include "plan/printer.h"
#include "queries/query_file.h"

namespace trawl::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// The same text for equal values: keys are sorted, and 2 is 2.0.
std::string canonical(simdjson::dom::element value) {
  std::vector<std::string> parts;
  if (value.is_object()) {
    for (const auto [key, field] : simdjson::dom::object(value)) {
      parts.push_back(fmt::format("{:?}: {}", key, canonical(field)));
    }
    std::ranges::sort(parts);
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
  if (value.is_array()) {
    for (const auto item : simdjson::dom::array(value)) parts.push_back(canonical(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (value.type() != simdjson::dom::element_type::DOUBLE) return simdjson::minify(value);
  const double number = value;
  return number == std::trunc(number) ? fmt::format("{:.0f}", number + 0.0)
                                      : fmt::format("{}", number);
}

std::vector<std::string> canonical(std::vector<std::string> rows, bool ordered) {
  simdjson::dom::parser parser;
  for (std::string& row : rows) row = canonical(parser.parse(row));
  if (!ordered) std::ranges::sort(rows);
  return rows;
}

void expect_in_order(const std::string& text, const std::vector<std::string>& pieces) {
  size_t from = 0;
  for (const std::string& piece : pieces) {
    from = text.find(piece, from);
    ASSERT_NE(from, std::string::npos) << "missing or out of order: " << piece << "\nin:\n" << text;
    from += piece.size();
  }
}

class QueryTest : public ::testing::Test {
 public:
  explicit QueryTest(QueryCase test) : case_(std::move(test)) { modules_.texts = case_.modules; }

  void TestBody() override {
    const check::Compilation compiled = compile();
    if (case_.compile_error) {
      EXPECT_EQ(compiled.plan, nullptr);
      EXPECT_THAT(compiled.render(), HasSubstr(*case_.compile_error));
      return;
    }
    ASSERT_NE(compiled.plan, nullptr) << compiled.render();
    ASSERT_TRUE(case_.rows || case_.run_error || case_.hazards) << "the case expects nothing";
    if (case_.hazards) check_hazards(*compiled.plan);
    if (!case_.rows && !case_.run_error) return;

    const auto snapshot = ingest::open_json(case_.devices, case_.network).snapshot;
    if (!case_.optimized_only) {
      SCOPED_TRACE("the reference evaluator");
      check_outcome(evaluate_plainly(*compiled.plan, *snapshot), "");
    }
    check_plan(*compiled.plan);
    for (const Variant& variant : variants(optimizer::pass_names(), case_.line)) {
      if (case_.optimized_only && (!variant.disabled.empty() || !variant.inlines)) continue;
      SCOPED_TRACE(variant.describe());
      const auto plan = compile().plan;
      optimizer::Options options = variant.options();
      options.verify = true;
      optimizer::optimize(*plan, options);
      check_outcome(execute(*plan, *snapshot, variant), case_.run_error.value_or(""));
    }
    check_from_a_warm_plan_cache(*snapshot);
  }

 private:
  check::Compilation compile() const {
    return check::compile(case_.query, {.modules = &modules_, .arguments_json = case_.params});
  }

  void check_from_a_warm_plan_cache(const View& view) const {
    SCOPED_TRACE("a warm plan cache");
    engine::PlanCache plans;
    const engine::QueryOptions options{
        .modules = &modules_, .arguments_json = case_.params, .plans = &plans, .outlined = true};
    engine::Query::prepare({"query.nqe", case_.query}, options);
    const auto query = engine::Query::prepare({"query.nqe", "// Again.\n" + case_.query}, options);
    ASSERT_EQ(query.plan_cache(), engine::CacheUse::kHit);
    check_outcome(execute(query.plan(), view, {}), case_.run_error.value_or(""));
  }

  void check_outcome(const Outcome& outcome, const std::string& message) const {
    if (case_.run_error) {
      EXPECT_TRUE(outcome.failed());
      EXPECT_THAT(outcome.error, HasSubstr(message));
    } else {
      EXPECT_EQ(outcome.error, "");
      EXPECT_EQ(canonical(outcome.rows, case_.ordered), canonical(*case_.rows, case_.ordered));
    }
  }

  void check_hazards(const plan::Plan& plan) const {
    std::vector<std::string> messages;
    for (const auto& hazard : optimizer::find_null_hazards(plan)) {
      messages.push_back(hazard.message + ": " + hazard.advice);
    }
    EXPECT_EQ(messages, *case_.hazards);
  }

  void check_plan(plan::Plan& plan) const {
    std::set<std::string, std::less<>> fired;
    std::string remarks;
    for (const optimizer::Remark& remark : optimize_checked(plan)) {
      if (remark.fired) fired.emplace(remark.pass);
      remarks += remark.message + "\n";
    }
    for (const std::string& pass : case_.fires) EXPECT_TRUE(fired.contains(pass)) << pass;
    for (const std::string& pass : case_.never) EXPECT_FALSE(fired.contains(pass)) << remarks;
    for (const std::string& text : case_.remarks) EXPECT_THAT(remarks, HasSubstr(text));
    const std::string plain = plan::print_plan(plan, plan::Brackets::kNone);
    expect_in_order(plain, case_.plan);
    for (const std::string& text : case_.absent) EXPECT_THAT(plain, Not(HasSubstr(text)));
    expect_in_order(plan::print_plan(plan, plan::Brackets::kAnalyses), case_.marked);
  }

  QueryCase case_;
  check::ModulesInMemory modules_;
};

}  // namespace
}  // namespace trawl::testing

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/queries")) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".test") continue;
    for (const auto& test : trawl::testing::read_query_file(path)) {
      testing::RegisterTest(path.stem().c_str(), test.name.c_str(), nullptr, nullptr, path.c_str(),
                            test.line, [test] { return new trawl::testing::QueryTest(test); });
    }
  }
  return RUN_ALL_TESTS();
}
