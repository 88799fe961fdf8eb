#pragma once

#include <optional>
#include <stdexcept>
#include <string>

/// PostgreSQL's wire protocol, version 3 (docs/server.md).
namespace trawl::server::postgres {

/// SQLSTATE codes.
namespace code {
inline constexpr std::string_view kProtocolViolation = "08P01";
inline constexpr std::string_view kNotSupported = "0A000";
inline constexpr std::string_view kDataError = "22000";
inline constexpr std::string_view kReadOnly = "25006";
inline constexpr std::string_view kNoSuchStatement = "26000";
inline constexpr std::string_view kNotAuthorized = "28000";
inline constexpr std::string_view kWrongPassword = "28P01";
inline constexpr std::string_view kNoSuchPortal = "34000";
inline constexpr std::string_view kNoSuchDatabase = "3D000";
inline constexpr std::string_view kBadRequest = "42000";
inline constexpr std::string_view kSyntaxError = "42601";
inline constexpr std::string_view kDuplicatePortal = "42P03";
inline constexpr std::string_view kDuplicateStatement = "42P05";
inline constexpr std::string_view kBusy = "53000";
inline constexpr std::string_view kTooManyConnections = "53300";
inline constexpr std::string_view kPastLimit = "54000";
inline constexpr std::string_view kCancelled = "57014";
inline constexpr std::string_view kInternalError = "XX000";
}  // namespace code

/// What the client is told in an ErrorResponse.
class Failure : public std::runtime_error {
 public:
  Failure(std::string_view state, const std::string& message)
      : std::runtime_error(message), sqlstate(state) {}

  /// One that ends the connection.
  static Failure fatal(std::string_view state, const std::string& message) {
    Failure failure(state, message);
    failure.is_fatal = true;
    return failure;
  }

  std::string_view sqlstate;
  bool is_fatal = false;
  size_t position = 0;  ///< In characters of the SQL, from 1; 0 for none.
};

}  // namespace trawl::server::postgres
