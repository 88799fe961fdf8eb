#pragma once

#include <memory>
#include <mutex>

namespace trawl::server {

/// The latest version of something immutable. A reader keeps the one that it got for as long as it
/// likes, and never waits for a writer's work.
template <class T>
class Published {
 public:
  std::shared_ptr<const T> get() const {
    const std::scoped_lock lock(mutex_);
    return value_;
  }

  void set(T value) {
    auto next = std::make_shared<const T>(std::move(value));
    const std::scoped_lock lock(mutex_);
    value_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const T> value_ = std::make_shared<const T>();
};

}  // namespace trawl::server
