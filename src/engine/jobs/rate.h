#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace trawl::engine {

/// A cap on records per second, kept as the time until which those so far have used it up. Time in
/// which it went unused is not saved up.
class Rate {
 public:
  using Clock = std::chrono::steady_clock;

  /// 0 is no cap.
  explicit Rate(double per_second = 0) : per_second_(per_second) {}

  bool is_capped() const { return per_second_ > 0; }
  Clock::time_point used_until() const { return used_until_; }

  /// How many records to let through at a time, so that they come evenly.
  uint64_t portion() const;

  /// Returns when the records are due.
  Clock::time_point charge(uint64_t records);

 private:
  double per_second_;
  Clock::time_point used_until_;
};

/// The rate of each user who has one. Safe on any thread.
class Quotas {
 public:
  void set(const std::string& user, double per_second);

  /// A copy of the user's, as it is now.
  Rate of(const std::string& user) const;

  Rate::Clock::time_point charge(const std::string& user, uint64_t records);

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::string, Rate> rates_;
};

}  // namespace trawl::engine
