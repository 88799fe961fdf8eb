#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace trawl::server {

/// Notices what other processes do to stores, without a request having to look.
///
/// The kernel queues its notice before the other process goes on, so a request that follows a
/// `trawl import` or a `trawl users` always sees its effect. Changes that give no notice, such as
/// those of another machine, are found within two seconds.
class ChangeWatch {
 public:
  /// `refresh` takes in whatever has changed. It is called from one thread at a time.
  explicit ChangeWatch(std::function<void()> refresh);
  ~ChangeWatch();

  /// Watches a folder's files, or one file.
  void add(const std::string& path) const;

  /// Costs one system call.
  bool is_behind() const { return has_notices() || catching_up_; }

  /// Returns once all that was noticed before the call has been taken in.
  void catch_up();

 private:
  bool has_notices() const;
  void refresh();

  std::function<void()> refresh_;
  int descriptor_;
  std::mutex mutex_;
  std::atomic<bool> catching_up_ = false;
  std::string last_failure_;
  std::jthread poller_;
};

}  // namespace trawl::server
