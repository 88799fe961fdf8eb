#pragma once

#include <list>
#include <memory>
#include <thread>

#include "engine/service.h"
#include "server/store_data.h"

namespace trawl::server {

/// Works on updates in the background, each on a thread of low priority. Safe on any thread.
class UpdateRunner {
 public:
  static constexpr size_t kMostAtOnce = 16;

  /// The service has the users' quotas, and must outlive this.
  explicit UpdateRunner(engine::Service& service) : service_(service) {}

  /// Throws engine::Busy if there is no room for another.
  void require_room();

  void start(std::shared_ptr<StoreData> data, int64_t id);

  /// Starts those of a store that were interrupted.
  void resume(const std::shared_ptr<StoreData>& data);

 private:
  struct Worker {
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void work(StoreData& data, int64_t id, const std::stop_token& stop);

  engine::Service& service_;
  std::mutex mutex_;
  std::list<Worker> workers_;
};

}  // namespace trawl::server
