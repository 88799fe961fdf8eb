#pragma once

#include <string>

#include "base/error.h"

namespace trawl::server {

/// The caller asked for what cannot be done. Over HTTP it has a status; a command ends with 2.
class Rejection : public Error {
 public:
  enum Status : int {
    kBadRequest = 400,
    kUnauthorized = 401,
    kForbidden = 403,
    kNotFound = 404,
    kNotAcceptable = 406,
    kConflict = 409,
    kTooMany = 429,
  };

  Rejection(Status code, const std::string& message, std::string more = {})
      : Error(Kind::kUsage, message), status(code), members(std::move(more)) {}

  Status status;
  std::string members;  ///< See http::error_response.
};

}  // namespace trawl::server
