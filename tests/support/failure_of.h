#pragma once

#include <string>

#include "base/error.h"

namespace trawl {

/// The message of the Error of that kind which `action` throws, or else what happened instead.
template <class Action>
std::string failure_of(Action action, Error::Kind kind = Error::Kind::kInput) {
  try {
    action();
  } catch (const Error& error) {
    return error.kind() == kind ? error.what() : "(an error of another kind)";
  }
  return "(no error)";
}

}  // namespace trawl
