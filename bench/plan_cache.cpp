// What a plan-cache hit costs beside lexing and beside compiling, on a query of 100 lines whose
// literals are all different each time. Prints a Markdown table.

#include "engine/cache/plan_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "engine/query.h"
#include "syntax/lexer.h"

namespace trawl {
namespace {

std::string query_text(int turn) {
  std::string text = "/** Ports that break the standard for their role. */\n";
  for (int rule = 0; rule < 12; ++rule) {
    const int n = 100 * turn + 8 * rule;
    text += fmt::format(
        R"(// Rule {0}.
breaks{0}(device: Device, port: Iface) =
  matches(device.name, "site{1}-*") && "role{1}" in device.tagNames &&
  isPresent(port.mtu) && port.mtu < {2} + {3} &&
  port.name not in ["mgmt{1}", "console{1}"] &&
  !any(foreach sub in port.subinterfaces foreach address in sub.ipv4.addresses
       select address.ip in ipSubnet("10.{4}.{0}.0/24"));
)",
        rule, n, 1500 + n, 10'000 + n, turn % 256);
  }
  text += "foreach device in network.devices\nforeach port in device.interfaces\nwhere false";
  for (int rule = 0; rule < 12; ++rule) text += fmt::format("\n  || breaks{}(device, port)", rule);
  return text += "\nselect {device: device.name, port: port.name}\n";
}

/// The least time for a query, over several rounds of them all.
template <class Work>
double microseconds(const std::vector<std::string>& texts, Work work) {
  double least = 1e9;
  for (int round = 0; round < 15; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (const std::string& text : texts) work(text);
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count() / static_cast<double>(texts.size()));
  }
  return least;
}

void measure() {
  std::vector<std::string> texts;
  for (int turn = 1; turn <= 100; ++turn) texts.push_back(query_text(turn));
  engine::PlanCache plans;
  engine::Query::prepare({"", query_text(0)}, {.plans = &plans});

  const double lexing = microseconds(texts, [](const std::string& text) {
    syntax::SourceFile file{.text = text};
    syntax::Diagnostics diagnostics;
    syntax::lex(file, diagnostics);
  });
  const double hit = microseconds(texts, [&](const std::string& text) {
    const auto query = engine::Query::prepare({"", text}, {.plans = &plans});
    expect(query.plan_cache() == engine::CacheUse::kHit, "a hit");
  });
  const double fresh =
      microseconds(texts, [](const std::string& text) { engine::Query::prepare({"", text}, {}); });

  fmt::print("| A query of {} lines | Microseconds | Against lexing |\n|---|--:|--:|\n",
             std::ranges::count(texts[0], '\n'));
  for (const auto& [name, time] :
       {std::pair("Lexing", lexing), {"A plan-cache hit", hit}, {"Compiling", fresh}}) {
    fmt::print("| {} | {:.1f} | {:.1f}x |\n", name, time, time / lexing);
  }
}

}  // namespace
}  // namespace trawl

int main() { trawl::measure(); }
