#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "server/postgres/failure.h"

struct ssl_ctx_st;
struct ssl_st;

namespace trawl::server::postgres {

using Deadline = std::chrono::steady_clock::time_point;

/// The client has gone, or was too slow; nothing more can be said to it.
struct Disconnected {};

/// Reads the body of a message, which must outlive this. Throws a fatal Failure past its end.
class Reader {
 public:
  explicit Reader(std::string_view body) : rest_(body) {}

  std::string_view bytes(size_t count);
  /// Big-endian and signed.
  int64_t integer(size_t size);
  /// Of what follows, in two bytes.
  size_t count() { return static_cast<uint16_t>(integer(2)); }
  /// Up to a zero byte.
  std::string text();

 private:
  std::string_view rest_;
};

/// The body of a message.
struct Writer {
  Writer& bytes(std::string_view more);
  Writer& integer(int64_t value, size_t size);
  Writer& text(std::string_view more);

  std::string body;
};

/// Messages to and from one client, in the clear or through TLS. Each call may throw Disconnected.
class Channel {
 public:
  /// `socket` does not block, and stays the caller's. Each 64 KB must leave in `stall_timeout`.
  Channel(int socket, std::chrono::nanoseconds stall_timeout);

  /// Never reads ahead, so nothing that came before TLS began can pass for what came through it.
  std::string read(size_t count, Deadline deadline);

  /// A length, and then the body. Throws a fatal Failure if that is longer than `most`.
  std::string read_body(size_t most, Deadline deadline);

  /// It may wait for `flush`.
  void send(char type, const Writer& message = {});
  void send(const Failure& failure);
  void flush();

  /// Answers a request for encryption, before any message.
  void send_byte(char answer);

  void start_tls(ssl_ctx_st* context, Deadline deadline);
  bool has_tls() const { return tls_ != nullptr; }

 private:
  /// After a call of the socket or of TLS gave `result` and no progress, waits until it may.
  void await(int result, short event, Deadline deadline) const;

  int socket_;
  std::chrono::nanoseconds stall_timeout_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
  Writer unsent_;
};

}  // namespace trawl::server::postgres
