#pragma once

#include <array>
#include <atomic>
#include <chrono>

#include "server/http/message.h"

struct ssl_ctx_st;

namespace trawl::server::http {

inline constexpr size_t kMostHeaderBytes = size_t{16} << 10;

/// A body or a reply must move this far within each `stall_timeout`.
inline constexpr size_t kProgressBytes = size_t{64} << 10;

struct ListenerSettings {
  std::string address = "127.0.0.1";
  size_t port = 8420;  ///< 0 for any that is free.
  std::string tls_certificate;
  std::string tls_key;
  bool behind_proxy = false;
  size_t threads = 0;  ///< 0 for every core.
  size_t max_connections = 4096;
  std::chrono::nanoseconds header_timeout = std::chrono::seconds(10);
  std::chrono::nanoseconds stall_timeout = std::chrono::seconds(30);
  std::chrono::nanoseconds idle_timeout = std::chrono::seconds(120);
};

struct Traffic {
  std::atomic<size_t> connections = 0;
  std::atomic<size_t> unanswered = 0;
  std::array<std::atomic<uint64_t>, 6> replies{};  ///< By the first digit of the status.
};

/// Accepts connections, and serves each on one of its I/O threads.
class Listener {
 public:
  /// Takes the port. Throws an Error if it cannot, or if logins would cross a network in the clear.
  explicit Listener(const ListenerSettings& settings);
  ~Listener();

  /// As in `http://127.0.0.1:8420`.
  std::string url() const;

  // For another protocol to share.
  std::string address() const;
  ssl_ctx_st* tls() const;  ///< Null if it has none.

  /// `traffic` must outlive this.
  void start(Handler handler, Traffic& traffic);

  /// Connections that are open are still served.
  void stop_accepting();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace trawl::server::http
