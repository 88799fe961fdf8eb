#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/stop_signal.h"

namespace trawl::server::postgres {

/// The connections that have logged in, so that their statements can be cancelled. Safe on any
/// thread.
class Backends {
 public:
  /// One connection's place among them.
  class Seat {
   public:
    /// Throws a fatal Failure if `most` are taken. `socket` must stay open as long as this lives.
    Seat(Backends& backends, int socket, size_t most);
    Seat(const Seat&) = delete;
    ~Seat();

    /// The eight bytes of BackendKeyData, which a CancelRequest repeats.
    const std::string& key() const { return key_; }

    /// For the statement that is about to run.
    std::shared_ptr<const StopSignal> new_signal();

   private:
    Backends& backends_;
    std::string key_;
  };

  void cancel(const std::string& key);

  /// Cancels the statements whose clients have gone.
  void cancel_abandoned();

 private:
  struct Backend {
    int socket;
    std::weak_ptr<StopSignal> running;
  };

  std::mutex mutex_;
  std::map<std::string, Backend> by_key_;
};

}  // namespace trawl::server::postgres
