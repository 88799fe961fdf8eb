#include "server/postgres/channel.h"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>

namespace trawl::server::postgres {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kPieceBytes = size_t{64} << 10;

}  // namespace

std::string_view Reader::bytes(size_t count) {
  if (count > rest_.size())
    throw Failure::fatal(code::kProtocolViolation, "a message is cut short");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

int64_t Reader::integer(size_t size) {
  uint64_t bits = 0;
  for (const char byte : bytes(size)) bits = bits << 8 | static_cast<uint8_t>(byte);
  const size_t unused = 64 - 8 * size;
  return static_cast<int64_t>(bits << unused) >> unused;
}

std::string Reader::text() {
  std::string taken(bytes(rest_.find('\0')));
  bytes(1);
  return taken;
}

Writer& Writer::bytes(std::string_view more) {
  body += more;
  return *this;
}

Writer& Writer::integer(int64_t value, size_t size) {
  while (size-- > 0) body += static_cast<char>(value >> (8 * size));
  return *this;
}

Writer& Writer::text(std::string_view more) {
  return bytes(more.substr(0, more.find('\0'))).integer(0, 1);
}

Channel::Channel(int socket, std::chrono::nanoseconds stall_timeout)
    : socket_(socket), stall_timeout_(stall_timeout), tls_(nullptr, SSL_free) {}

void Channel::await(int result, short event, Deadline deadline) const {
  if (tls_) {
    const int wanted = SSL_get_error(tls_.get(), result);
    ERR_clear_error();
    if (wanted != SSL_ERROR_WANT_READ && wanted != SSL_ERROR_WANT_WRITE) throw Disconnected();
    event = wanted == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
  } else if (result == 0 || (errno != EAGAIN && errno != EINTR)) {
    throw Disconnected();
  }
  const int64_t left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  if (left <= 0) throw Disconnected();
  pollfd watched{socket_, event};
  poll(&watched, 1, std::min<int64_t>(left, INT_MAX));
}

std::string Channel::read(size_t count, Deadline deadline) {
  std::string bytes(count, '\0');
  for (size_t done = 0; done < count;) {
    const int moved = tls_ ? SSL_read(tls_.get(), &bytes[done], count - done)
                           : recv(socket_, &bytes[done], count - done, 0);
    if (moved <= 0) await(moved, POLLIN, deadline);
    done += std::max(moved, 0);
  }
  return bytes;
}

std::string Channel::read_body(size_t most, Deadline deadline) {
  const size_t size = Reader(read(4, deadline)).integer(4) - 4;
  if (size <= most) return read(size, deadline);
  throw Failure::fatal(code::kProtocolViolation,
                       fmt::format("a message here is at most {} bytes", most));
}

void Channel::send(char type, const Writer& message) {
  unsent_.integer(type, 1).integer(message.body.size() + 4, 4).bytes(message.body);
  if (unsent_.body.size() >= kPieceBytes) flush();
}

void Channel::send(const Failure& failure) {
  const std::string_view severity = failure.is_fatal ? "FATAL" : "ERROR";
  Writer fields;
  fields.bytes("S").text(severity).bytes("V").text(severity);
  fields.bytes("C").text(failure.sqlstate).bytes("M").text(failure.what());
  if (failure.position > 0) fields.bytes("P").text(std::to_string(failure.position));
  send('E', fields.text(""));
  flush();
}

void Channel::flush() {
  for (size_t start = 0; start < unsent_.body.size(); start += kPieceBytes) {
    const Deadline deadline = Clock::now() + stall_timeout_;
    std::string_view piece = std::string_view(unsent_.body).substr(start, kPieceBytes);
    while (!piece.empty()) {
      const int moved = tls_ ? SSL_write(tls_.get(), piece.data(), piece.size())
                             : ::send(socket_, piece.data(), piece.size(), 0);
      if (moved <= 0) await(moved, POLLOUT, deadline);
      piece.remove_prefix(std::max(moved, 0));
    }
  }
  unsent_.body.clear();
}

void Channel::send_byte(char answer) {
  unsent_.integer(answer, 1);
  flush();
}

void Channel::start_tls(ssl_ctx_st* context, Deadline deadline) {
  tls_.reset(SSL_new(context));
  if (!tls_ || SSL_set_fd(tls_.get(), socket_) != 1) throw Disconnected();
  for (int result = SSL_accept(tls_.get()); result != 1; result = SSL_accept(tls_.get())) {
    await(result, POLLIN, deadline);
  }
}

}  // namespace trawl::server::postgres
