#pragma once

#include <future>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "engine/cache/result_cache.h"

namespace trawl::engine {

/// The queries that are running now, by their keys in the result cache, so that an identical one
/// can wait for their rows. Safe on any thread.
class Flights {
 public:
  /// Gives null if the query failed or was stopped.
  using Landing = std::shared_future<ResultCache::Result>;

  /// The duty to tell those who wait. If it ends unmet, they are told null.
  class Lead {
   public:
    Lead(Flights& flights, const std::string& key) : flights_(flights), key_(key) {}
    Lead(const Lead&) = delete;
    ~Lead();

    /// Takes the lead, unless somebody has it: then it gives what to wait for.
    std::optional<Landing> take_or_follow();

    void land(ResultCache::Result result);

   private:
    Flights& flights_;
    const std::string& key_;
    std::optional<std::promise<ResultCache::Result>> promise_;
  };

 private:
  std::mutex mutex_;
  std::unordered_map<std::string_view, Landing> flights_;
};

}  // namespace trawl::engine
