#include <algorithm>
#include <array>
#include <vector>

#include "builtins/families.h"

namespace trawl::builtins {

std::span<const Family> all_families() {
  static const std::array kFamilies{operators(),   numbers(),    any_value(), strings(),
                                    collections(), aggregates(), addresses(), address_sets(),
                                    times(),       patterns(),   regexes()};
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
    std::vector<const Builtin*> sorted(all_builtins().begin(), all_builtins().end());
    std::ranges::stable_sort(sorted, {}, &Builtin::name);
    return sorted;
  }();
  return std::ranges::equal_range(kByName, name, {}, &Builtin::name);
}

}  // namespace trawl::builtins
