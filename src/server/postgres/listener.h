#pragma once

#include <atomic>
#include <thread>

#include "server/postgres/backends.h"
#include "server/site.h"

namespace trawl::server::postgres {

/// Accepts connections, and serves each on a thread of its own. Once it has started, it and the
/// site must last as long as the process.
class Listener {
 public:
  /// Takes the port, at the address of `http` and with its TLS; so what that refuses as unsafe is
  /// never opened here either. Throws an Error if it cannot.
  Listener(const http::Listener& http, size_t port);

  /// As in `postgresql://127.0.0.1:5432`.
  const std::string& url() const { return url_; }

  /// It accepts until the site is stopping.
  void start(Site& site);

 private:
  void accept_one(Site& site);
  void serve(int socket, const std::string& peer, Site& site);

  ssl_ctx_st* tls_;
  int socket_ = -1;
  std::string url_;
  Backends backends_;
  std::atomic<size_t> connections_ = 0;
};

}  // namespace trawl::server::postgres
