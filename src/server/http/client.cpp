#include "server/http/client.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <future>
#include <thread>

#include "base/error.h"

namespace trawl::server::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;

constexpr auto kPatience = std::chrono::seconds(30);

struct Url {
  bool secure = false;
  std::string authority;
  std::string host;
  std::string port;
  std::string prefix;  ///< Under which a proxy serves the API.
};

Url parse_url(const std::string& text) {
  const RE2 form(
      R"((https?)://((?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::(\d+))?)((?:/[\w.~%-]+)*)/?)");
  Url url;
  std::string scheme;
  std::string name;
  if (!RE2::FullMatch(text, form, &scheme, &url.authority, &url.host, &name, &url.port,
                      &url.prefix)) {
    throw Error(Error::Kind::kUsage,
                fmt::format("--server takes a URL such as http://127.0.0.1:8420, not `{}`", text));
  }
  url.secure = scheme == "https";
  url.host += name;
  if (url.port.empty()) url.port = url.secure ? "443" : "80";
  return url;
}

bool is_loopback(const std::string& host) {
  boost::system::error_code error;
  return host == "localhost" || asio::ip::make_address(host, error).is_loopback();
}

template <class Stream>
Fetched converse(Stream& stream, const std::string& request) {
  asio::write(stream, asio::buffer(request));
  beast::flat_buffer buffer;
  beast::http::response<beast::http::string_body> response;
  beast::http::read(stream, buffer, response);
  return {static_cast<int>(response.result_int()), std::move(response.body())};
}

Fetched send(const Url& url, const std::string& ca_file, const std::string& request) {
  asio::io_context io;
  tcp::socket socket(io);
  asio::connect(socket, tcp::resolver(io).resolve(url.host, url.port));
  if (!url.secure) return converse(socket, request);
  asio::ssl::context tls(asio::ssl::context::tls_client);
  ca_file.empty() ? tls.set_default_verify_paths() : tls.load_verify_file(ca_file);
  tls.set_verify_mode(asio::ssl::verify_peer);
  tls.set_verify_callback(asio::ssl::host_name_verification(url.host));
  asio::ssl::stream<tcp::socket&> stream(socket, tls);
  SSL_set_tlsext_host_name(stream.native_handle(), url.host.c_str());
  stream.handshake(asio::ssl::stream_base::client);
  return converse(stream, request);
}

}  // namespace

Fetched fetch(const Remote& remote, const std::string& method, const std::string& path) {
  const Url url = parse_url(remote.url);
  if (!url.secure && !is_loopback(url.host)) {
    throw Error(Error::Kind::kUsage,
                fmt::format("the password would reach {} in the clear; use https", url.host));
  }
  const std::string request =
      fmt::format("{} {}{} HTTP/1.1\r\nHost: {}\r\nAuthorization: {}\r\nConnection: close\r\n\r\n",
                  method, url.prefix, path, url.authority, remote.authorization);
  // Blocking calls have no time limit, so they get a thread that can be left behind.
  std::packaged_task task(
      [url, ca_file = remote.ca_file, request] { return send(url, ca_file, request); });
  std::future<Fetched> fetched = task.get_future();
  std::thread(std::move(task)).detach();
  if (fetched.wait_for(kPatience) == std::future_status::timeout) {
    throw Error(Error::Kind::kInput, remote.url + " does not answer");
  }
  try {
    return fetched.get();
  } catch (const boost::system::system_error& error) {
    throw Error(Error::Kind::kInput,
                fmt::format("cannot reach {}: {}", remote.url, error.code().message()));
  }
}

}  // namespace trawl::server::http
