#include "server/change_watch.h"

#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <utility>

#include "server/warning.h"

namespace trawl::server {
namespace {

constexpr auto kPollInterval = std::chrono::seconds(2);

}  // namespace

ChangeWatch::ChangeWatch(std::function<void()> refresh)
    : refresh_(std::move(refresh)), descriptor_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  poller_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    while (!never.wait_for(lock, stop, kPollInterval, [&] { return stop.stop_requested(); })) {
      this->refresh();
    }
  });
}

ChangeWatch::~ChangeWatch() { ::close(descriptor_); }

void ChangeWatch::add(const std::string& path) const {
  if (inotify_add_watch(descriptor_, path.c_str(), IN_MOVE | IN_DELETE | IN_CLOSE_WRITE) < 0) {
    warn("cannot watch " + path + ", so changes to it will take two seconds to show");
  }
}

bool ChangeWatch::has_notices() const {
  int bytes = 0;
  return ioctl(descriptor_, FIONREAD, &bytes) == 0 && bytes > 0;
}

void ChangeWatch::catch_up() {
  const std::scoped_lock lock(mutex_);
  if (!has_notices()) return;
  // Set before the notices go, so that `is_behind` holds throughout.
  catching_up_ = true;
  std::array<char, 4096> notices;
  while (::read(descriptor_, notices.data(), notices.size()) > 0) continue;
  refresh();
  catching_up_ = false;
}

void ChangeWatch::refresh() {
  try {
    refresh_();
    last_failure_.clear();
  } catch (const std::exception& failure) {
    if (std::exchange(last_failure_, failure.what()) != failure.what()) {
      warn(last_failure_);
    }
  }
}

}  // namespace trawl::server
