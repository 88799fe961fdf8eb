#include "server/http/listener.h"

#include <fmt/core.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <thread>

#include "base/error.h"
#include "base/file_system.h"
#include "server/http/connection.h"

namespace trawl::server::http {
namespace {

using asio::ip::tcp;
using boost::system::error_code;

constexpr auto kSweepInterval = std::chrono::milliseconds(200);
constexpr auto kPauseAfterFailedAccept = std::chrono::milliseconds(50);

/// One I/O thread and its connections.
class Loop {
 public:
  ~Loop() { stop(); }

  asio::io_context& io() { return io_; }

  void start() {
    sweep();
    thread_ = std::thread([this] { io_.run(); });
  }

  void stop() {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  /// At the limit, the connection that has waited longest for a request makes room, so that idle
  /// and slow clients cannot keep others out.
  void adopt(Socket socket, Context& context) {
    if (context.traffic->connections >= context.settings.max_connections) {
      const auto oldest = std::ranges::min_element(connections_, {}, &Connection::waiting_since);
      if (oldest == connections_.end() || (*oldest)->waiting_since() > Clock::now()) return;
      (*oldest)->close();
    }
    serve_connection(std::move(socket), context, connections_);
  }

 private:
  /// One timer for all costs a request less than one for each read and write.
  void sweep() {
    const Clock::time_point now = Clock::now();
    for (auto next = connections_.begin(); next != connections_.end();) {
      Connection& connection = **next++;
      if (connection.deadline() <= now) connection.close();
    }
    timer_.expires_after(kSweepInterval);
    timer_.async_wait([this](error_code /*error*/) { sweep(); });
  }

  asio::io_context io_{1};
  asio::steady_timer timer_{io_};
  Connections connections_;
  std::thread thread_;
};

tcp::endpoint endpoint_for(const ListenerSettings& settings) {
  error_code error;
  const auto address = asio::ip::make_address(
      settings.address == "localhost" ? "127.0.0.1" : settings.address, error);
  if (error) {
    throw Error(Error::Kind::kUsage,
                fmt::format("`address` takes an IP address, not `{}`", settings.address));
  }
  if (!address.is_loopback() && settings.tls_certificate.empty() && !settings.behind_proxy) {
    throw Error(Error::Kind::kUsage,
                fmt::format("passwords would reach {} in the clear; give `--tls-certificate` and "
                            "`--tls-key`, or `--behind-proxy` if a proxy provides TLS",
                            settings.address));
  }
  return {address, static_cast<uint16_t>(settings.port)};
}

std::optional<asio::ssl::context> tls_for(const ListenerSettings& settings) {
  if (settings.tls_certificate.empty() != settings.tls_key.empty()) {
    throw Error(Error::Kind::kUsage, "TLS needs both `--tls-certificate` and `--tls-key`");
  }
  if (settings.tls_key.empty()) return std::nullopt;
  asio::ssl::context tls(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  try {
    tls.use_certificate_chain(asio::buffer(local_files().read(settings.tls_certificate)));
    tls.use_private_key(asio::buffer(local_files().read(settings.tls_key)),
                        asio::ssl::context::pem);
  } catch (const boost::system::system_error& error) {
    throw Error(Error::Kind::kInput,
                fmt::format("{} and {} are not a PEM certificate and its key: {}",
                            settings.tls_certificate, settings.tls_key, error.code().message()));
  }
  return tls;
}

/// Accepted sockets inherit these. The probes find a client whose machine has gone, and with little
/// unsent, the pace of writing is that of the client's reading.
void set_socket_options(tcp::acceptor& acceptor) {
  acceptor.set_option(tcp::no_delay(true));
  acceptor.set_option(asio::socket_base::keep_alive(true));
  for (const auto& [option, value] : {std::pair(TCP_KEEPIDLE, 30),
                                      {TCP_KEEPINTVL, 10},
                                      {TCP_KEEPCNT, 3},
                                      {TCP_NOTSENT_LOWAT, kPartBytes}}) {
    setsockopt(acceptor.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
  }
}

}  // namespace

class Listener::Parts {
 public:
  explicit Parts(const ListenerSettings& settings)
      : context_{settings, tls_for(settings)},
        loops_(settings.threads > 0 ? settings.threads : std::thread::hardware_concurrency()),
        acceptor_(loops_[0].io()),
        pause_(loops_[0].io()) {
    try {
      acceptor_ = tcp::acceptor(loops_[0].io(), endpoint_for(settings));
      set_socket_options(acceptor_);
    } catch (const boost::system::system_error& error) {
      throw Error(Error::Kind::kInput,
                  fmt::format("cannot listen on {} port {}: {}", settings.address, settings.port,
                              error.code().message()));
    }
  }

  ~Parts() {
    for (Loop& loop : loops_) loop.stop();
  }

  std::string url() const {
    const tcp::endpoint local = acceptor_.local_endpoint();
    const std::string host = local.address().to_string();
    return fmt::format("{}://{}:{}", context_.tls ? "https" : "http",
                       local.address().is_v6() ? '[' + host + ']' : host, local.port());
  }

  std::string address() const { return acceptor_.local_endpoint().address().to_string(); }
  ssl_ctx_st* tls() { return context_.tls ? context_.tls->native_handle() : nullptr; }

  void start(Handler handler, Traffic& traffic) {
    context_.handler = std::move(handler);
    context_.traffic = &traffic;
    accept();
    for (Loop& loop : loops_) loop.start();
  }

  void stop_accepting() {
    asio::post(loops_[0].io(), [this] { acceptor_.close(); });
  }

 private:
  void accept() {
    if (!acceptor_.is_open()) return;
    Loop& loop = loops_[accepted_++ % loops_.size()];
    acceptor_.async_accept(loop.io(), [this, &loop](error_code error, Socket socket) {
      if (error) return pause();
      asio::post(loop.io(), [this, &loop, accepted = std::move(socket)]() mutable {
        loop.adopt(std::move(accepted), context_);
      });
      accept();
    });
  }

  /// Out of descriptors, say. Trying again at once would only spin.
  void pause() {
    pause_.expires_after(kPauseAfterFailedAccept);
    pause_.async_wait([this](error_code /*error*/) { accept(); });
  }

  Context context_;
  std::deque<Loop> loops_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  size_t accepted_ = 0;
};

Listener::Listener(const ListenerSettings& settings) : parts_(std::make_unique<Parts>(settings)) {}
Listener::~Listener() = default;

std::string Listener::url() const { return parts_->url(); }
std::string Listener::address() const { return parts_->address(); }
ssl_ctx_st* Listener::tls() const { return parts_->tls(); }
void Listener::start(Handler handler, Traffic& traffic) {
  parts_->start(std::move(handler), traffic);
}
void Listener::stop_accepting() { parts_->stop_accepting(); }

}  // namespace trawl::server::http
