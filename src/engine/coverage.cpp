#include "engine/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/collect.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

/// Whoever reads this field needs the devices that pass this test of library/data.nqe.
struct Need {
  std::string_view record;
  std::string_view field;
  std::string_view test;
};

constexpr auto kNeeds = std::to_array<Need>({
    {"Files", "config", "hasConfig"},
    {"Outputs", "commands", "hasOutput"},
    {"Platform", "osVersion", "hasVersion"},
    {"Platform", "components", "hasParts"},
    {"Device", "cveFindings", "hasCveData"},
    {"Device", "interfaces", "hasInterfaces"},
    {"Iface", "operStatus", "hasInterfaceState"},
    {"SubInterface", "operStatus", "hasInterfaceState"},
    {"Iface", "links", "hasLinks"},
    {"IfaceIpv4Info", "neighbors", "hasArp"},
    {"NetworkInstance", "afts", "hasRoutes"},
    {"NetworkInstance", "fdb", "hasMacTable"},
    {"Bgp", "neighbors", "hasBgp"},
    {"BgpNeighbor", "sessionState", "hasBgpState"},
});

bool reads(const plan::Plan& plan, const Need& need) {
  return plan::any_node(plan, [&](const plan::Expr& expr) {
    if (!expr.is(plan::Op::kField)) return false;
    const TypeRef record = expr.args[0]->type;
    return record->name == need.record && record->find(need.field) == expr.index;
  });
}

bool exports_test(const syntax::SourceFile& file) {
  const auto declares = [&](const syntax::Token& first, const syntax::Token& second) {
    return file.spelling(first) == "export" && file.spelling(second) == "hasData";
  };
  return std::ranges::adjacent_find(file.tokens, declares) != file.tokens.end();
}

QueryText coverage_query(const QueryText& check, const Query& query) {
  const bool own_test = exports_test(query.sources()[0]);
  std::string tests = own_test ? " && hasData(device)" : "";
  for (const Need& need : kNeeds) {
    if (!own_test && reads(query.plan(), need)) tests += fmt::format(" && {}(device)", need.test);
  }
  std::string text = fmt::format(R"(import "{}";
    foreach device in network.devices
    let completed = device.snapshotInfo.result == DeviceSnapshotResult.completed
    select {{device.name, completed, judged: completed{}}})",
                                 own_test ? kInnerModule : "@trawl/data", tests);
  return {"hasData", std::move(text), check.folder, check.text};
}

}  // namespace

output::Coverage measure_coverage(const QueryText& text, const Query& query,
                                  const QueryOptions& options, const View& view,
                                  const exec::RunOptions& run) {
  const auto test = std::make_shared<const Query>(
      Query::prepare(coverage_query(text, query), {.libraries = options.libraries}));
  if (!test->compiled()) {
    throw Error(Error::Kind::kUsage, "`hasData` must take a Device and give a Bool");
  }
  output::Table devices;
  try {
    devices = collect_rows(test, view, run);
  } catch (const exec::RunError& error) {
    throw Error(Error::Kind::kRun, fmt::format("`hasData` failed: {}", error.what()));
  }
  enum : size_t { kName, kCompleted, kJudged };
  output::Coverage coverage;
  for (size_t row = 0; row < devices.size(); ++row) {
    auto& names = devices.at(row, kCompleted) == 1 ? coverage.without_data : coverage.failed;
    devices.at(row, kJudged) == 1 ? void(++coverage.with_data)
                                  : names.push_back(devices.text(row, kName));
  }
  return coverage;
}

}  // namespace trawl::engine
