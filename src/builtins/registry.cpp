#include <algorithm>
#include <array>
#include <vector>

#include "builtins/families.h"

namespace trawl::builtins {

std::span<const Family> all_families() {
  static const std::array kFamilies{
      operators(),    numbers(), any_value(), strings(), collections(), aggregates(), addresses(),
      address_sets(), times(),   patterns(),  regexes(), templates(),   sets()};
  return kFamilies;
}

std::span<const Builtin* const> all_builtins() {
  static const auto kAll = [] {
    std::vector<const Builtin*> all;
    for (const Family& family : all_families()) {
      for (const Builtin& builtin : family.builtins) all.push_back(&builtin);
    }
    return all;
  }();
  return kAll;
}

std::span<const Builtin* const> find_builtins(std::string_view name) {
  static const auto kByName = [] {
    std::vector<std::pair<std::string_view, size_t>> order;
    order.reserve(all_builtins().size());
    for (const Builtin* each : all_builtins()) order.emplace_back(each->name(), order.size());
    std::ranges::sort(order);
    std::vector<const Builtin*> sorted(order.size());
    for (size_t i = 0; i < order.size(); ++i) sorted[i] = all_builtins()[order[i].second];
    return sorted;
  }();
  return std::ranges::equal_range(kByName, name, {}, &Builtin::name);
}

}  // namespace trawl::builtins
