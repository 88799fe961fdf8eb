#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <list>

#include "server/http/listener.h"

namespace trawl::server::http {

namespace asio = boost::asio;

using Clock = std::chrono::steady_clock;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// What a listener needs of a connection. All of it is for the connection's own thread.
class Connection {
 public:
  virtual ~Connection() = default;

  /// When it is to be closed, unless its client makes progress.
  virtual Clock::time_point deadline() const = 0;

  /// Since when it has waited for a request; the end of time if it has one.
  virtual Clock::time_point waiting_since() const = 0;

  /// Also takes it out of its list.
  virtual void close() = 0;
};

using Connections = std::list<std::shared_ptr<Connection>>;

/// What all of a listener's connections share.
struct Context {
  ListenerSettings settings;
  std::optional<asio::ssl::context> tls;
  Handler handler;
  Traffic* traffic = nullptr;
};

/// Starts to serve a socket, on its thread, and adds it to that thread's connections.
void serve_connection(Socket socket, Context& context, Connections& connections);

}  // namespace trawl::server::http
