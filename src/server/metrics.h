#pragma once

#include <atomic>
#include <span>

#include "engine/service.h"
#include "server/http/listener.h"
#include "server/query_record.h"

namespace trawl::server {

/// What the server counts. Safe on any thread.
class Metrics {
 public:
  Metrics();

  http::Traffic& traffic() { return traffic_; }

  void count(const QueryRecord& record);
  void count_failed_login() { ++failed_logins_; }

  /// In Prometheus's text format.
  std::string text(const engine::Service::Load& load) const;

 private:
  using Counter = std::atomic<uint64_t>;

  class Histogram {
   public:
    /// Values and bounds are in a unit of which `per_unit` make the one that is shown.
    Histogram(std::span<const uint64_t> bounds, double per_unit)
        : bounds_(bounds), per_unit_(per_unit), counts_(bounds.size() + 1) {}

    void add(uint64_t value);
    void append(std::string_view name, std::string_view help, std::string& out) const;

   private:
    std::span<const uint64_t> bounds_;
    double per_unit_;
    std::vector<Counter> counts_;
    Counter sum_ = 0;
  };

  http::Traffic traffic_;
  Counter failed_logins_ = 0;
  std::array<std::array<Counter, kOutcomeNames.size()>, 2> queries_{};  ///< Long, then short.
  std::array<Counter, 4> plan_cache_{};                                 ///< By engine::CacheUse.
  std::array<Counter, 4> result_cache_{};
  Histogram short_latency_;
  Histogram short_rows_;
};

}  // namespace trawl::server
