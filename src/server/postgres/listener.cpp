#include "server/postgres/listener.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "server/postgres/session.h"
#include "server/warning.h"

namespace trawl::server::postgres {
namespace {

/// Beyond `postgres_max_connections`: those that are logging in, or came to cancel a statement.
constexpr size_t kMostNewcomers = 256;
constexpr int kSweepMillis = 200;
constexpr auto kPauseAfterFailedAccept = std::chrono::milliseconds(50);

struct Endpoint {
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&storage); }

  /// The address and the port.
  std::pair<std::string, std::string> text() {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(address(), size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
    return {host.data(), port.data()};
  }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

int listen_on(const std::string& address, size_t port) {
  const auto refuse = [&](const char* why) {
    throw Error(Error::Kind::kInput,
                fmt::format("cannot listen on {} port {}: {}", address, port, why));
  };
  const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int status = getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &found);
  if (status != 0) refuse(gai_strerror(status));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  const int made = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const int on = 1;
  setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (made < 0 || bind(made, found->ai_addr, found->ai_addrlen) != 0 ||
      listen(made, SOMAXCONN) != 0) {
    refuse(std::strerror(errno));
  }
  return made;
}

/// OpenSSL writes to sockets with no way to ask that a closed one raise no signal. New threads
/// inherit this.
void block_broken_pipes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Listener::Listener(const http::Listener& http, size_t port)
    : tls_(http.tls()), socket_(listen_on(http.address(), port)) {
  Endpoint local;
  getsockname(socket_, local.address(), &local.size);
  const auto [host, chosen_port] = local.text();
  url_ = fmt::format("postgresql://{}:{}", host.find(':') != host.npos ? '[' + host + ']' : host,
                     chosen_port);
}

void Listener::start(Site& site) {
  std::thread([this, &site] {
    block_broken_pipes();
    while (!site.stopping.raised()) {
      pollfd watched{socket_, POLLIN};
      if (poll(&watched, 1, kSweepMillis) > 0) accept_one(site);
      backends_.cancel_abandoned();
    }
    close(socket_);
  }).detach();
}

void Listener::accept_one(Site& site) {
  Endpoint peer;
  const int accepted = accept4(socket_, peer.address(), &peer.size, SOCK_CLOEXEC | SOCK_NONBLOCK);
  // Out of descriptors, say. Trying again at once would only spin.
  if (accepted < 0) return std::this_thread::sleep_for(kPauseAfterFailedAccept);
  const auto end = [this, accepted] {
    close(accepted);
    --connections_;
  };
  if (++connections_ > site.settings.postgres.max_connections + kMostNewcomers) return end();
  try {
    std::thread([this, &site, accepted, end, address = peer.text().first] {
      serve(accepted, address, site);
      end();
    }).detach();
  } catch (const std::system_error&) {
    end();
  }
}

void Listener::serve(int socket, const std::string& peer, Site& site) {
  Channel channel(socket, site.settings.listener.stall_timeout);
  try {
    try {
      const std::optional<Login> login = log_in(channel, peer, tls_, site, backends_);
      if (!login) return;
      Backends::Seat seat(backends_, socket, site.settings.postgres.max_connections);
      run_session(channel, site, *login, seat);
    } catch (const Failure& failure) {
      channel.send(failure);
    } catch (const std::exception& fault) {
      warn(fmt::format("a PostgreSQL connection from {} failed: {}", peer, fault.what()));
    }
  } catch (const Disconnected&) {
    return;
  }
}

}  // namespace trawl::server::postgres
