#pragma once

#include <map>
#include <string>

#include "builtins/lift.h"

namespace trawl::builtins {

/// How many matchers one place in a query keeps ready, on each thread. Past that it starts afresh.
inline constexpr size_t kMostCachedMatchers = 256;

/// The matchers that a place in a query has compiled at run time. They mostly come from a short
/// table of rules, which is gone through again for each device.
class MatcherCache final : public KernelState {
 public:
  /// `compile(text)` gives a shared Matcher.
  template <class Compile>
  static Value get(const Call& call, std::string_view text, Compile compile) {
    auto& matchers = state_of<MatcherCache>(call).matchers_;
    auto found = matchers.find(text);
    if (found == matchers.end()) {
      if (matchers.size() == kMostCachedMatchers) matchers.clear();
      found = matchers.emplace(text, compile(text)).first;
    }
    return {make_matcher(call.arena, found->second)};
  }

 private:
  std::map<std::string, std::shared_ptr<const Matcher>, std::less<>> matchers_;
};

}  // namespace trawl::builtins
