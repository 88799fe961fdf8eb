#include "server/postgres/backends.h"

#include <poll.h>

#include "server/postgres/channel.h"
#include "server/secrets.h"

namespace trawl::server::postgres {

Backends::Seat::Seat(Backends& backends, int socket, size_t most) : backends_(backends) {
  const std::scoped_lock lock(backends_.mutex_);
  if (backends_.by_key_.size() >= most) {
    throw Failure::fatal(code::kTooManyConnections, "too many clients are connected");
  }
  do {
    // Its first half is shown as a process id, so is positive.
    key_ = Writer().integer(std::stoull(random_hex(16), nullptr, 16) >> 1, 8).body;
  } while (!backends_.by_key_.emplace(key_, Backend{socket}).second);
}

Backends::Seat::~Seat() {
  const std::scoped_lock lock(backends_.mutex_);
  backends_.by_key_.erase(key_);
}

std::shared_ptr<const StopSignal> Backends::Seat::new_signal() {
  auto signal = std::make_shared<StopSignal>();
  const std::scoped_lock lock(backends_.mutex_);
  backends_.by_key_.at(key_).running = signal;
  return signal;
}

void Backends::cancel(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return;
  if (const auto signal = found->second.running.lock()) signal->raise();
}

void Backends::cancel_abandoned() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, backend] : by_key_) {
    const std::shared_ptr<StopSignal> signal = backend.running.lock();
    pollfd watched{backend.socket, POLLRDHUP};
    if (signal && poll(&watched, 1, 0) > 0) signal->raise();
  }
}

}  // namespace trawl::server::postgres
