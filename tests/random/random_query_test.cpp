// Random queries against the reference evaluator. For a longer run:
//
//   TRAWL_FIRST_SEED=1 TRAWL_QUERIES=1000000 build/tests/random_test --gtest_filter='*Agree*'

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "optimizer/optimizer.h"
#include "optimizer/qualifiers.h"
#include "plan/walk.h"
#include "random/comparison.h"
#include "random/seeds.h"

namespace trawl::testing {
namespace {

using plan::Expr;
using plan::Op;
using ::testing::HasSubstr;

TEST(RandomQueries, AgreeWithPlainEvaluation) {
  const uint64_t count = setting("TRAWL_QUERIES", 5000);
  Tally tally;
  const std::string report = find_disagreement(setting("TRAWL_FIRST_SEED", 1), count, tally);
  ASSERT_TRUE(report.empty()) << report;
  fmt::print("{} with rows, {} empty, {} failing, {} too large to check\n", tally.with_rows,
             tally.empty, tally.failing, tally.too_large);
  EXPECT_GT(tally.with_rows, count / 5);
  EXPECT_GT(tally.failing, count / 20);
  EXPECT_LT(tally.too_large, count / 50);
  for (const auto& [name, uses] : tally.operators) {
    fmt::print("{} was in {}\n", name, uses);
    EXPECT_GT(uses, count / 500) << name;
  }
  for (const std::string_view pass : optimizer::pass_names()) {
    if (pass == "indexes") continue;   // See index_test.cpp.
    if (pass == "pushdown") continue;  // See tests/sources.
    fmt::print("{} fired in {}\n", pass, tally.fired[std::string(pass)]);
    EXPECT_GT(tally.fired[std::string(pass)], count / 20) << pass;
  }
}

/// What the comparison says when `change` is made to every node of every optimized plan.
template <class Change>
std::string report_on(Change change) {
  Tally tally;
  return find_disagreement(1, 5000, tally, [&](plan::Plan& plan) {
    plan::for_each_node(*plan.main, [&](Expr& expr) { change(plan, expr); });
  });
}

TEST(RandomQueries, CatchAFilterThatFloatsThoughItCanRaise) {
  const std::string report = report_on([](plan::Plan&, Expr& expr) {
    for (size_t i = 0; i < expr.args.size(); ++i) {
      if (!expr.args[i]->is(Op::kWhere)) continue;
      optimizer::move_up(expr.args, i, optimizer::earliest_position(expr.args, i));
    }
  });
  EXPECT_THAT(report, HasSubstr("the plan introduced an error"));
  EXPECT_LT(report.size(), 1500) << "it did not shrink:\n" << report;
}

TEST(RandomQueries, CatchACountThatStopsOneShort) {
  const std::string report = report_on([](plan::Plan& plan, Expr& expr) {
    if (!expr.is(Op::kReduce) || !expr.args[0]->is(Op::kLimit)) return;
    Expr*& limit = expr.args[0]->args[1];
    const Word count = limit->is(Op::kLiteral) ? plan.slots[limit->index].value : 0;
    if (count > 1) limit = plan.literal(limit->type, count - 1, limit->place);
  });
  EXPECT_THAT(report, HasSubstr("query:"));
}

TEST(RandomQueries, CatchAPlanThatSwallowsAnError) {
  const std::string report = report_on([](plan::Plan& plan, Expr& expr) {
    if (!expr.is(Op::kForeach) || !expr.args[0]->is(Op::kLiteral)) return;
    Word& list = plan.slots[expr.args[0]->index].value;
    if (list == kNull) list = empty_list();
  });
  EXPECT_THAT(report, HasSubstr("lost an error"));
}

}  // namespace
}  // namespace trawl::testing
