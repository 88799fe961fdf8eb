#include "server/http/connection.h"

#include <fmt/core.h>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <ctime>

#include "base/letter_case.h"
#include "server/http/request_reader.h"

namespace trawl::server::http {
namespace {

using boost::system::error_code;

constexpr size_t kMostUnparsedBytes = size_t{64} << 10;
constexpr size_t kLargestIdleBuffer = size_t{32} << 10;
/// A client that has stopped sending has usually gone, but some do that and then await the reply.
constexpr auto kPatienceAfterEnd = std::chrono::seconds(1);
/// Closing while a client still sends would reset the connection, and lose it the reply.
constexpr auto kTimeToLinger = std::chrono::seconds(5);

std::string_view date_header() {
  thread_local std::time_t written = 0;
  thread_local std::array<char, 64> line{};
  if (const std::time_t now = std::time(nullptr); std::exchange(written, now) != now) {
    std::tm parts{};
    std::strftime(line.data(), line.size(), "Date: %a, %d %b %Y %T GMT\r\n",
                  gmtime_r(&now, &parts));
  }
  return line.data();
}

class Session;

/// The Exchange for one request of a session.
class Turn final : public Exchange, public std::enable_shared_from_this<Turn> {
 public:
  explicit Turn(std::shared_ptr<Session> session) : session_(std::move(session)) {}

  const Request& request() const override { return received; }
  void read_body(size_t limit, std::function<void(std::string_view)> take,
                 std::function<void()> done) override;
  void reply(Response response) override;
  void on_abandon(std::function<void()> abandon) override;

  Request received;

 private:
  template <class Action>
  void on_session_thread(Action action);

  std::shared_ptr<Session> session_;
};

/// Takes a connection's requests one at a time. A read is pending nearly always, which is how it
/// learns that a client has gone.
class Session final : public Connection, public std::enable_shared_from_this<Session> {
 public:
  Session(Socket socket, Context& context, Connections& connections)
      : socket_(std::move(socket)), context_(context), connections_(connections) {
    error_code ignored;
    peer_ = socket_.remote_endpoint(ignored).address().to_string();
    if (context.tls) tls_.emplace(socket_, *context.tls);
  }

  void start() {
    place_ = connections_.insert(connections_.end(), shared_from_this());
    ++context_.traffic->connections;
    enter(State::kHeaders, context_.settings.header_timeout);
    if (!tls_) return read();
    tls_->async_handshake(
        asio::ssl::stream_base::server,
        [self = shared_from_this()](error_code error) { error ? self->close() : self->read(); });
  }

  Clock::time_point deadline() const override { return deadline_; }

  Clock::time_point waiting_since() const override {
    return state_ <= State::kHeaders || state_ == State::kLingering ? since_
                                                                    : Clock::time_point::max();
  }

  void close() override {
    if (std::exchange(state_, State::kClosed) == State::kClosed) return;
    const auto self = shared_from_this();
    error_code ignored;
    ignored = socket_.close(ignored);
    for (const auto& abandon : abandon_) abandon();
    end_turn();
    --context_.traffic->connections;
    connections_.erase(place_);
  }

  auto executor() { return socket_.get_executor(); }
  bool awaits(const Turn& turn) const { return state_ == State::kHandling && turn_.get() == &turn; }

  void read_body(size_t limit, std::function<void(std::string_view)> take,
                 std::function<void()> done) {
    body_done_ = std::move(done);
    if (!parse([&] { return reader_->expect_body(limit, std::move(take)), true; })) return;
    if (!equal_ignoring_case(turn_->received.header("Expect"), "100-continue")) return await_body();
    head_ = "HTTP/1.1 100 Continue\r\n\r\n";
    part_.clear();
    write(&Session::await_body);
  }

  void reply(Response response) {
    abandon_.clear();
    more_ = std::move(response.more);
    more_later_ = std::move(response.more_later);
    part_.clear();
    part_.append(response.body);
    if (!produce()) return;
    closing_ = closing_ || !reader_->is_done() || !reader_->keeps_alive() ||
               (has_more() && reader_->is_http_1_0());
    chunked_ = has_more() && !reader_->is_http_1_0();
    write_head(response);
    ++context_.traffic->replies[response.status / 100];
    if (turn_->received.method == "HEAD") {
      more_ = nullptr;
      more_later_ = nullptr;
      part_.clear();
      chunked_ = false;
    }
    write_part();
  }

  void on_abandon(const Turn& turn, std::function<void()> abandon) {
    if (state_ == State::kClosed) abandon();
    if (awaits(turn)) abandon_.push_back(std::move(abandon));
  }

 private:
  enum class State : uint8_t { kIdle, kHeaders, kHandling, kBody, kWriting, kLingering, kClosed };

  void enter(State state, std::optional<std::chrono::nanoseconds> time_allowed) {
    state_ = state;
    since_ = Clock::now();
    deadline_ = time_allowed ? since_ + *time_allowed : Clock::time_point::max();
    moved_ = 0;
  }

  void start_handling() {
    enter(State::kHandling, at_end_ ? std::optional(kPatienceAfterEnd) : std::nullopt);
  }

  void count_progress(size_t bytes) {
    moved_ += bytes;
    if (moved_ >= kProgressBytes) enter(state_, context_.settings.stall_timeout);
  }

  template <class Action>
  void with_stream(Action action) {
    tls_ ? action(*tls_) : action(socket_);
  }

  void read() {
    if (reading_ || at_end_ || state_ == State::kClosed || input_.size() >= kMostUnparsedBytes) {
      return;
    }
    reading_ = true;
    with_stream([this](auto& stream) {
      stream.async_read_some(asio::buffer(block_),
                             [self = shared_from_this()](error_code error, size_t bytes) {
                               self->on_read(error, bytes);
                             });
    });
  }

  void on_read(error_code error, size_t bytes) {
    reading_ = false;
    if (error && error != asio::error::eof) return close();
    at_end_ = error.failed();
    if (at_end_ && state_ == State::kHandling) start_handling();
    if (state_ == State::kBody) count_progress(bytes);
    if (state_ != State::kLingering) input_.append(block_.data(), bytes);
    advance();
  }

  void advance() {
    if (state_ == State::kIdle && !input_.empty()) {
      enter(State::kHeaders, context_.settings.header_timeout);
    }
    if (state_ == State::kHeaders) {
      parse_headers();
    } else if (state_ == State::kBody) {
      parse_body();
    }
    if (at_end_ && state_ != State::kHandling && state_ != State::kWriting) return close();
    read();
  }

  /// Returns what `step` does; or, having answered a failure, false.
  template <class Step>
  bool parse(Step step) {
    try {
      return step();
    } catch (const Malformed& malformed) {
      refuse(malformed.status, malformed.message);
    } catch (const std::exception&) {
      refuse(500, "The server could not store the body.");
    }
    return false;
  }

  void refuse(int status, std::string_view message) {
    closing_ = true;
    reply(error_response(turn_->received, status, message));
  }

  void parse_headers() {
    if (!turn_) {
      turn_ = std::make_shared<Turn>(shared_from_this());
      turn_->received.peer = peer_;
      reader_.emplace();
    }
    if (!parse([&] { return reader_->read_headers(input_, turn_->received); })) return;
    start_handling();
    ++context_.traffic->unanswered;
    counted_ = true;
    context_.handler(turn_);
  }

  void await_body() {
    enter(State::kBody, context_.settings.stall_timeout);
    advance();
  }

  void parse_body() {
    if (!parse([&] { return reader_->read_body(input_); })) return;
    start_handling();
    std::exchange(body_done_, nullptr)();
  }

  /// Adds to `part_`. Once a reply has begun, a failure can only be told by cutting it short.
  bool produce() {
    try {
      if (more_ && !more_(part_)) more_ = nullptr;
      return true;
    } catch (...) {
      close();
      return false;
    }
  }

  void write_head(const Response& response) {
    head_.clear();
    const auto out = std::back_inserter(head_);
    fmt::format_to(out, "HTTP/1.1 {} {}\r\n", response.status, reason_phrase(response.status));
    if (response.status != 204) {
      head_.append("Content-Type: ").append(response.content_type).append("\r\n");
      if (!has_more()) fmt::format_to(out, "Content-Length: {}\r\n", part_.size());
    }
    if (chunked_) head_ += "Transfer-Encoding: chunked\r\n";
    if (closing_) head_ += "Connection: close\r\n";
    if (!closing_ && reader_->is_http_1_0()) head_ += "Connection: keep-alive\r\n";
    head_.append(response.headers)
        .append(date_header())
        .append("Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\r\n");
  }

  void write_part() {
    if (chunked_ && part_.size() > 0) {
      fmt::format_to(std::back_inserter(head_), "{:x}\r\n", part_.size());
      part_.append("\r\n");
    }
    if (chunked_ && !has_more()) part_.append("0\r\n\r\n");
    write(has_more() ? &Session::write_next_part : &Session::finish);
  }

  void write_next_part() {
    head_.clear();
    part_.clear();
    if (more_later_) return await_part();
    if (produce()) write_part();
  }

  void await_part() {
    enter(State::kWriting, std::nullopt);
    more_later_([self = shared_from_this()](std::string part, Response::Then then) {
      asio::post(self->executor(), [self, part = std::move(part), then] {
        if (self->state_ == State::kClosed || then == Response::Then::kCutShort)
          return self->close();
        if (then == Response::Then::kEnd) self->more_later_ = nullptr;
        self->part_.append(part);
        self->write_part();
      });
    });
  }

  bool has_more() const { return more_ || more_later_; }

  /// Sends `head_` and `part_`.
  void write(void (Session::*then)()) {
    enter(State::kWriting, context_.settings.stall_timeout);
    const std::array<asio::const_buffer, 2> buffers{asio::buffer(head_),
                                                    asio::buffer(part_.view())};
    const auto pace = [this, before = size_t{0}](error_code error, size_t sent) mutable -> size_t {
      count_progress(sent - std::exchange(before, sent));
      return error ? 0 : kProgressBytes;
    };
    with_stream([&](auto& stream) {
      asio::async_write(stream, buffers, pace,
                        [self = shared_from_this(), then](error_code error, size_t /*bytes*/) {
                          error || self->state_ == State::kClosed ? self->close() : (*self.*then)();
                        });
    });
  }

  void finish() {
    end_turn();
    if (part_.size() > kLargestIdleBuffer || chunked_) part_ = {};
    if (closing_) {
      error_code ignored;
      ignored = socket_.shutdown(Socket::shutdown_send, ignored);
      input_.clear();
      enter(State::kLingering, kTimeToLinger);
    } else {
      enter(State::kIdle, context_.settings.idle_timeout);
    }
    advance();
  }

  /// Lets go of all that may hold the turn, which holds this.
  void end_turn() {
    if (std::exchange(counted_, false)) --context_.traffic->unanswered;
    reader_.reset();
    body_done_ = nullptr;
    abandon_.clear();
    more_ = nullptr;
    more_later_ = nullptr;
    turn_.reset();
  }

  Socket socket_;
  std::optional<asio::ssl::stream<Socket&>> tls_;
  Context& context_;
  Connections& connections_;
  Connections::iterator place_;
  std::string peer_;

  State state_ = State::kHeaders;
  Clock::time_point since_;
  Clock::time_point deadline_;
  size_t moved_ = 0;  ///< Bytes, since the deadline was set.
  bool reading_ = false;
  bool at_end_ = false;   ///< The client will send no more.
  bool closing_ = false;  ///< After this reply.
  bool chunked_ = false;
  bool counted_ = false;  ///< In Traffic::unanswered.

  std::string input_;
  std::optional<RequestReader> reader_;
  std::shared_ptr<Turn> turn_;
  std::function<void()> body_done_;
  std::vector<std::function<void()>> abandon_;

  std::string head_;
  ByteBuffer part_;
  std::function<bool(ByteBuffer&)> more_;
  std::function<void(Response::Deliver)> more_later_;
  std::array<char, size_t{16} << 10> block_;
};

template <class Action>
void Turn::on_session_thread(Action action) {
  asio::dispatch(
      session_->executor(),
      [self = shared_from_this(), run = std::move(action)]() mutable { run(*self->session_); });
}

void Turn::read_body(size_t limit, std::function<void(std::string_view)> take,
                     std::function<void()> done) {
  on_session_thread(
      [this, limit, take = std::move(take), done = std::move(done)](Session& session) mutable {
        if (session.awaits(*this)) session.read_body(limit, std::move(take), std::move(done));
      });
}

void Turn::reply(Response response) {
  on_session_thread([this, response = std::move(response)](Session& session) mutable {
    if (session.awaits(*this)) session.reply(std::move(response));
  });
}

void Turn::on_abandon(std::function<void()> abandon) {
  on_session_thread([this, abandon = std::move(abandon)](Session& session) mutable {
    session.on_abandon(*this, std::move(abandon));
  });
}

}  // namespace

void serve_connection(Socket socket, Context& context, Connections& connections) {
  std::make_shared<Session>(std::move(socket), context, connections)->start();
}

}  // namespace trawl::server::http
