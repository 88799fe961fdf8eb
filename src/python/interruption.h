#pragma once

#include "base/stop_signal.h"

namespace trawl::python {

bool is_main_thread();

/// While this lives, Ctrl-C raises a stop signal, and then goes on to the handler that Python has
/// set. It does nothing on other threads than the main one, which Python does not interrupt either.
class InterruptionWatch {
 public:
  explicit InterruptionWatch(StopSignal& stop);
  InterruptionWatch(const InterruptionWatch&) = delete;
  InterruptionWatch& operator=(const InterruptionWatch&) = delete;
  ~InterruptionWatch();

 private:
  bool watching_ = false;
};

}  // namespace trawl::python
