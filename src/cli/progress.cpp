#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>

#include "cli/console.h"

namespace trawl::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto kDelay = 400ms;
constexpr auto kInterval = 100ms;
constexpr int kBarWidth = 20;

std::atomic<bool> shown = false;

void draw(std::string_view line) {
  [[maybe_unused]] const ssize_t ignored = write(STDERR_FILENO, line.data(), line.size());
}

void paint(const std::stop_token& stop, const std::string& activity,
           const std::function<double()>& done) {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  const auto stopped = [&] { return stop.stop_requested(); };
  for (auto pause = kDelay; !sleeper.wait_for(lock, stop, pause, stopped); pause = kInterval) {
    const double part = std::clamp(done(), 0.0, 1.0);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    shown = true;
    draw(fmt::format("\r{} [{:<{}}] {:3.0f}% {:.1f}s\x1b[K", activity,
                     std::string(static_cast<size_t>(part * kBarWidth), '#'), kBarWidth, part * 100,
                     elapsed.count()));
  }
  Progress::wipe();
}

}  // namespace

Progress::Progress(std::string activity, std::function<double()> done) {
  if (standard_error().is_terminal()) {
    painter_ = std::jthread(paint, std::move(activity), std::move(done));
  }
}

void Progress::wipe() {
  if (shown.exchange(false)) draw("\r\x1b[K");
}

}  // namespace trawl::cli
