#include "python/interruption.h"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace trawl::python {
namespace {

struct sigaction usual_action;
std::atomic<StopSignal*> watched = nullptr;
std::atomic<int> handlers_at_work = 0;

void on_interruption(int number, siginfo_t* info, void* context) {
  // Python is told first, so that it knows by the time that the work has stopped.
  if ((usual_action.sa_flags & SA_SIGINFO) != 0) {
    usual_action.sa_sigaction(number, info, context);
  } else {
    usual_action.sa_handler(number);
  }
  ++handlers_at_work;
  if (StopSignal* stop = watched) stop->raise();
  --handlers_at_work;
}

}  // namespace

bool is_main_thread() { return gettid() == getpid(); }

InterruptionWatch::InterruptionWatch(StopSignal& stop) {
  if (!is_main_thread() || watched != nullptr) return;
  sigaction(SIGINT, nullptr, &usual_action);
  if (usual_action.sa_handler == SIG_DFL || usual_action.sa_handler == SIG_IGN) return;
  watching_ = true;
  watched = &stop;
  struct sigaction action = usual_action;
  action.sa_flags |= SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = on_interruption;
  sigaction(SIGINT, &action, nullptr);
}

InterruptionWatch::~InterruptionWatch() {
  if (!watching_) return;
  sigaction(SIGINT, &usual_action, nullptr);
  watched = nullptr;
  // One on another thread may still hold the stop signal.
  while (handlers_at_work > 0) std::this_thread::yield();
}

}  // namespace trawl::python
