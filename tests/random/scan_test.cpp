// Any split into partitions and pages gives the rows of the whole query. For a longer run, see
// random_query_test.cpp.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "engine/scan/split_query.h"
#include "ingest/ingest.h"
#include "oracle/variants.h"
#include "random/generators.h"
#include "random/judge.h"
#include "random/seeds.h"
#include "support/failure_of.h"

namespace trawl::testing {
namespace {

using Rows = std::vector<std::string>;

struct Case {
  explicit Case(Choices& choices)
      : text(choices.one_in(3) ? random_family(choices).back() : random_query(choices)),
        data{ingest::open_json(random_devices(choices)).snapshot, "1"},
        checked(check::compile(text).plan),
        judge(*checked, *data.view) {}

  std::string text;
  engine::Dataset data;
  std::unique_ptr<plan::Plan> checked;
  Judge judge;
  engine::Prepare prepare = [this](const engine::QueryOptions& options) {
    return engine::Query::prepare({"query.nqe", text}, options);
  };
};

/// Each partition is in one of them, and none is empty.
std::vector<engine::Partitions> random_split(Choices& choices) {
  std::vector<std::vector<std::string>> ranges(1 + choices.below(4));
  for (uint32_t first = 0, count = 0; first < kPartitions; ++count) {
    const uint32_t last = std::min<uint32_t>(first + choices.below(900), kPartitions - 1);
    ranges[count < ranges.size() ? count : choices.below(ranges.size())].push_back(
        fmt::format("{}-{}", first, last));
    first = last + 1;
  }
  std::vector<engine::Partitions> split;
  split.reserve(ranges.size());
  for (const auto& some : ranges) split.emplace_back(fmt::format("{}", fmt::join(some, ",")));
  return split;
}

void add_rows(const output::Table& table, Rows& rows) {
  for (size_t row = 0; row < table.size(); ++row) rows.push_back(table.json(row));
}

/// Each page is a new scan, which has only the text of the cursor before it.
void read_in_pages(const Case& test, const engine::ScanQuery& query,
                   const engine::Partitions& partitions, Choices& choices, Rows& rows) {
  engine::ScanOptions options{.partitions = partitions};
  for (bool done = false; !done;) {
    options.page_size = choices.one_in(12)
                            ? std::nullopt
                            : std::optional<uint64_t>(choices.one_in(2) ? 1 : 1 + choices.below(9));
    engine::Collector page({}, MemoryBudget::default_limit());
    engine::Scan scan(query, test.data, "1", page, options,
                      {.threads = 1 + choices.below(2), .batch_rows = 3, .solo_time = {}});
    while (scan.advance()) {
    }
    add_rows(page.table(), rows);
    done = scan.cursor().done;
    ASSERT_TRUE(done ? page.table().size() <= options.page_size.value_or(UINT64_MAX)
                     : page.table().size() == options.page_size);
    options = {.cursor = engine::Cursor::from_json(scan.cursor().to_json())};
  }
}

TEST(RandomScans, GiveTheRowsOfTheWholeQuery) {
  std::map<std::string, size_t> tally;
  const uint64_t count = for_each_seed(4000, [&](Choices& choices) {
    Case test(choices);
    SCOPED_TRACE(test.text);
    if (overflows(test.judge.expected()) || test.judge.expected().rows.size() > 300) return;
    engine::ScanQuery query;
    const std::string refusal = failure_of(
        [&] { query = engine::ScanQuery::prepare(test.prepare, {.optimizer = {.verify = true}}); },
        Error::Kind::kUsage);
    if (refusal.starts_with("the query cannot be split")) return;
    Outcome actual;
    try {
      for (const auto& partitions : random_split(choices))
        read_in_pages(test, query, partitions, choices, actual.rows);
    } catch (const exec::RunError& error) {
      actual = {.error = error.what()};
    }
    const Outcome whole = execute(test.prepare({}).plan(), *test.data.view, {});
    if (!test.judge.expected().failed()) {
      EXPECT_EQ(actual.error, "");
      EXPECT_THAT(actual.rows, ::testing::UnorderedElementsAreArray(test.judge.expected().rows));
      tally["with rows"] += actual.rows.size() > 1 ? 1 : 0;
    } else if (actual.failed()) {
      ++tally["failing"];
    } else if (whole.failed()) {
      // It may pass over an error only if no row depends on it.
      const Outcome made_up =
          evaluate_plainly(*test.checked, *test.data.view, OnFailure::kUseHighValues);
      EXPECT_THAT(actual.rows, ::testing::UnorderedElementsAreArray(made_up.rows));
    }
  });
  EXPECT_GT(tally["with rows"], count / 20);
  EXPECT_GT(tally["failing"], count / 100);
}

TEST(RandomScans, MergeToTheRowsOfOneMachineInTheirOrder) {
  std::map<std::string, size_t> tally;
  const uint64_t count = for_each_seed(4000, [&](Choices& choices) {
    Case test(choices);
    const auto split = engine::SplitQuery::prepare(test.prepare, {.optimizer = {.verify = true}});
    if (!split) return;
    Outcome actual;
    try {
      std::vector<std::string> parts;
      for (const auto& partitions : random_split(choices))
        parts.push_back(split->run_part(test.data, partitions, {}));
      add_rows(
          split->merge(test.data, std::vector<std::string_view>(parts.begin(), parts.end()), {}),
          actual.rows);
    } catch (const exec::RunError& error) {
      actual = {.error = error.what()};
    }
    EXPECT_EQ(test.judge.fault_in(actual, *test.checked), "")
        << test.text << "\nexpected " << describe(test.judge.expected()) << "\nactual   "
        << describe(actual);
    for (const char* mark : {"\ngroup ", "\nselect distinct", " order by ", " limit "}) {
      tally[mark] += actual.rows.size() > 1 && test.text.find(mark) != std::string::npos ? 1 : 0;
    }
  });
  ASSERT_EQ(tally.size(), 4);
  for (const auto& [mark, times] : tally) EXPECT_GT(times, count / 200) << mark;
}

}  // namespace
}  // namespace trawl::testing
