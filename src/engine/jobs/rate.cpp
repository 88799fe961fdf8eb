#include "engine/jobs/rate.h"

#include <algorithm>

namespace trawl::engine {

uint64_t Rate::portion() const {
  constexpr double kPortionsPerSecond = 50;
  constexpr double kLargest = 1e15;
  if (!is_capped()) return UINT64_MAX;
  return static_cast<uint64_t>(std::clamp(per_second_ / kPortionsPerSecond, 1.0, kLargest));
}

Rate::Clock::time_point Rate::charge(uint64_t records) {
  constexpr double kLongestDebt = 365.0 * 24 * 3600;
  // A sleeper wakes a little late, which should not add up.
  constexpr auto kLateness = std::chrono::milliseconds(2);
  if (!is_capped()) return {};
  const std::chrono::duration<double> cost(
      std::min(static_cast<double>(records) / per_second_, kLongestDebt));
  const Clock::time_point now = Clock::now();
  if (now > used_until_ + kLateness) used_until_ = now;
  return used_until_ += std::chrono::ceil<Clock::duration>(cost);
}

void Quotas::set(const std::string& user, double per_second) {
  const std::scoped_lock lock(mutex_);
  rates_.erase(user);
  if (per_second > 0) rates_.emplace(user, Rate(per_second));
}

Rate Quotas::of(const std::string& user) const {
  const std::scoped_lock lock(mutex_);
  const auto found = rates_.find(user);
  return found == rates_.end() ? Rate() : found->second;
}

Rate::Clock::time_point Quotas::charge(const std::string& user, uint64_t records) {
  const std::scoped_lock lock(mutex_);
  const auto found = rates_.find(user);
  return found == rates_.end() ? Rate::Clock::time_point() : found->second.charge(records);
}

}  // namespace trawl::engine
