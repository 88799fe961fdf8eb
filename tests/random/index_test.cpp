// Random queries with an index on every field. For a longer run, see random_query_test.cpp.

#include <gmock/gmock.h>

#include "ingest/ingest.h"
#include "oracle/variants.h"
#include "plan/printer.h"
#include "random/generators.h"
#include "random/judge.h"
#include "random/seeds.h"
#include "store/column_tree.h"
#include "store/restricted_view.h"
#include "store/sorted_rows.h"
#include "value/extended_catalog.h"
#include "value/forwarding_view.h"

namespace trawl::testing {
namespace {

class AllIndexed final : public ForwardingView {
 public:
  using ForwardingView::ForwardingView;

  mutable std::atomic<size_t> searches = 0;

  std::optional<std::vector<uint32_t>> find_rows(ColumnId column,
                                                 std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    ++searches;
    const std::vector<uint32_t> rows = store::sorted_rows(*this, column);
    return store::search_sorted(
        *this, column, [&](uint32_t position) { return rows[position]; }, ranges, most);
  }
};

std::shared_ptr<const Catalog> every_index() {
  std::vector<std::string> paths;
  for (ColumnId column = 0; column < store::column_tree().size(); ++column) {
    const store::ColumnSpec& spec = store::column_tree()[column];
    if (spec.role != store::Role::kScalar || spec.type == nullptr || spec.nesting > 1) continue;
    std::erase_if(paths.emplace_back(store::column_path(column)),
                  [](char c) { return c == '[' || c == ']'; });
  }
  return extended_catalog({}, paths);
}

/// A walk down to routes or ports, with tests against constants.
std::string random_search(Choices& choices) {
  const bool routes = choices.one_in(2);
  std::string text = "foreach d in network.devices\n";
  text += !routes ? "foreach i in d.interfaces\n"
                  : "foreach v in d.networkInstances " +
                        choices.pick({"where isPresent(v.afts.ipv4Unicast)",
                                      "where isPresent(v.afts.ipv4Unicast)", ""}) +
                        "\nforeach r in v.afts.ipv4Unicast.ipEntries foreach h in r.nextHops\n";
  for (size_t count = 1 + choices.below(3); count > 0; --count) {
    const std::string op = choices.pick({" == ", " < ", " <= ", " > ", " >= "});
    const std::string number = choices.pick({"0", "1", "2", "3", "(null : Integer)"});
    const std::string subnet =
        "ipSubnet(\"" +
        choices.pick({"10.0.0.0/8", "10.1.0.9/16", "10.1.0.1/32", "::/0", "0.0.0.0/0"}) + "\")";
    const std::string address =
        "ipAddress(\"" + choices.pick({"10.1.0.1", "10.2.0.1", "2001:db8::1"}) + "\")";
    const auto compare = [&op](std::string_view left, std::string_view right) {
      return fmt::format("{}{}{}", left, op, right);
    };
    const std::vector<std::string> of_routes = {
        "r.prefix in " + subnet,     subnet + " in r.prefix",    address + " in r.prefix",
        compare("r.prefix", subnet), "h.ipAddress in " + subnet, compare("h.ipAddress", address)};
    const std::vector<std::string> of_ports = {
        compare("i.mtu", number),
        compare(number, "i.mtu"),
        "i.mtu in [1, " + number + "]",
        compare("i.ethernet.switchedVlan?.accessVlan", number),
        compare("i.ethernet.switchedVlan.accessVlan", number),
        compare("i.description", "\"aa\""),
        "\"a\" in d.tagNames",
        "d.tagNames == [\"a\"]",
        "6 / i.mtu > 2",
        "i.mtu == 1 / " + number};
    const std::vector<std::string>& tests = routes ? of_routes : of_ports;
    text += "where " + tests[choices.below(tests.size())] + "\n";
  }
  return text +
         (routes ? "select {d.name, r.prefix, h.ipAddress}" : "select {d.name, port: i.name}");
}

TEST(RandomQueries, AgreeThroughIndexes) {
  const auto catalog = every_index();
  size_t searches = 0;
  const uint64_t count = for_each_seed(4000, [&](Choices& choices) {
    const std::string query = choices.one_in(2) ? random_query(choices) : random_search(choices);
    const auto plan = check::compile(query).plan;
    optimizer::optimize(*plan, {.verify = true, .catalog = catalog.get()});
    const std::string printed = plan::print_plan(*plan, plan::Brackets::kNone);
    if (printed.find(" using ") == std::string::npos) return;

    const std::string devices = random_devices(choices);
    const auto indexed = std::make_shared<AllIndexed>(ingest::open_json(devices).snapshot);
    std::vector<bool> shown(std::ranges::count(devices, '\n'));
    for (auto&& flag : shown) flag = !choices.one_in(4);
    const auto checked = check::compile(query).plan;
    for (const auto& view :
         {std::shared_ptr<const View>(indexed), store::with_devices(indexed, shown)}) {
      Judge judge(*checked, *view);
      for (const Variant& variant : {Variant(), Variant{"", 3, 2}}) {
        EXPECT_EQ(judge.fault_in(execute(*plan, *view, variant), *plan), "") << query << "\n"
                                                                             << printed << devices;
      }
    }
    searches += indexed->searches > 0 ? 1 : 0;
  });
  EXPECT_GT(searches, count / 5);
}

}  // namespace
}  // namespace trawl::testing
