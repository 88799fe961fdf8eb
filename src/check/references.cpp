#include "check/references.h"

#include <fmt/core.h>

namespace trawl::check {

void References::add(const Definition& from, const Definition& to, Place place) {
  from_[&from].push_back({&to, place});
}

bool References::report_cycles(std::span<const Definition* const> starts,
                               const Reporter& reporter) const {
  enum class State { kNew, kOnPath, kDone };
  struct Step {
    const Definition* definition;
    std::span<const Reference> left;
  };
  std::unordered_map<const Definition*, State> states;
  std::vector<Step> path;
  const auto enter = [&](const Definition* definition) {
    const auto references = from_.find(definition);
    if (references == from_.end() || states[definition] != State::kNew) return;
    states[definition] = State::kOnPath;
    path.push_back({definition, references->second});
  };

  bool found = false;
  for (const Definition* start : starts) {
    for (enter(start); !path.empty();) {
      Step& step = path.back();
      if (step.left.empty()) {
        states[step.definition] = State::kDone;
        path.pop_back();
        continue;
      }
      const Reference next = step.left.front();
      step.left = step.left.subspan(1);
      if (states[next.to] == State::kOnPath) {
        report_recursion(*next.to, next.place, reporter);
        found = true;
      }
      enter(next.to);
    }
  }
  return found;
}

void report_recursion(const Definition& definition, Place place, const Reporter& reporter) {
  reporter.report({Code::kRecursion, place,
                   fmt::format("`{}` is defined in terms of itself", definition.name()),
                   "recursion is not allowed"});
}

}  // namespace trawl::check
