#pragma once

#include "server/http/message.h"

namespace trawl::server::http {

/// What a client sent is not HTTP, or is too large.
struct Malformed {
  int status;
  std::string message;
};

/// Parses one request as its bytes come. Each `read` takes what it can off the start of `input`,
/// returns whether its part is complete, and may throw Malformed.
class RequestReader {
 public:
  RequestReader();
  ~RequestReader();

  bool read_headers(std::string& input, Request& request);

  // The rest are for once the headers have been read.

  /// Throws Malformed if the body is known to be past the limit.
  void expect_body(size_t limit, std::function<void(std::string_view)> take);
  bool read_body(std::string& input);

  bool is_done() const;
  bool keeps_alive() const;
  bool is_http_1_0() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

std::string_view reason_phrase(int status);

}  // namespace trawl::server::http
