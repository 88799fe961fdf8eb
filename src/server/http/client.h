#pragma once

#include <string>

namespace trawl::server::http {

/// How to reach a server.
struct Remote {
  std::string url;            ///< As in `https://trawl.example.com:8420`.
  std::string ca_file;        ///< Certificates to trust in place of the system's.
  std::string authorization;  ///< The value of that header.
};

struct Fetched {
  int status = 0;
  std::string body;
};

/// Makes one request without a body, and waits up to 30 seconds. Throws an Error, also rather than
/// send a login in the clear to another machine.
Fetched fetch(const Remote& remote, const std::string& method, const std::string& path);

}  // namespace trawl::server::http
