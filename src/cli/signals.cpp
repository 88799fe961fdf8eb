#include "cli/signals.h"

#include <unistd.h>

#include <csignal>

#include "cli/progress.h"

namespace trawl::cli {
namespace {

StopSignal stop;
std::atomic<bool> deferring = false;
std::atomic<int> received = SIGINT;

void on_interruption(int number) {
  received = number;
  if (!deferring || stop.raised()) end_as_interrupted();
  stop.raise();
}

}  // namespace

void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  struct sigaction action = {};
  action.sa_handler = on_interruption;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

const StopSignal& defer_interruption() {
  deferring = true;
  return stop;
}

void end_as_interrupted() {
  constexpr int kKilledBySignal = 128;
  Progress::wipe();
  std::signal(received, SIG_DFL);
  std::raise(received);
  _exit(kKilledBySignal + received);
}

}  // namespace trawl::cli
