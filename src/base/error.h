#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace trawl {

/// Ends a command or a query. The message is for the user, and names the place at fault.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    kUsage,      ///< A wrong option, or a query that does not compile.
    kRun,        ///< A query failed while running, or reached a limit.
    kInput,      ///< Input or a store could not be read or written.
    kCancelled,  ///< The caller asked to stop.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// An operation refuses its values, as in a division by zero. It knows neither the place in the
/// query nor the device: the executor adds both.
struct Fault {
  std::string message;
  size_t row = 0;  ///< The row of the batch that it happened on.
};

/// Throws a Fault.
[[noreturn, gnu::cold]] void fail(std::string_view message);

/// Reports a bug in Trawl and aborts.
[[noreturn, gnu::cold]] void broken_invariant(
    std::string_view what, std::source_location where = std::source_location::current());

/// Checks an invariant, in every kind of build. Bad input must never get this far.
inline void expect(bool holds, std::string_view what,
                   std::source_location where = std::source_location::current()) {
  if (!holds) broken_invariant(what, where);
}

}  // namespace trawl
