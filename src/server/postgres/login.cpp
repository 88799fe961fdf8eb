#include "server/postgres/login.h"

#include <fmt/core.h>

#include <future>

#include "server/rejection.h"

namespace trawl::server::postgres {
namespace {

constexpr size_t kLongestGreeting = 10'000;

// What a connection's first message starts with, unless that is a version.
constexpr int64_t kCancelRequest = 80877102;
constexpr int64_t kTlsRequest = 80877103;
constexpr int64_t kGssRequest = 80877104;

constexpr int64_t kVersion3 = 3 << 16;
constexpr int64_t kAskForPassword = 3;

/// The first message that does not ask for encryption.
std::string read_greeting(Channel& channel, ssl_ctx_st* tls, Deadline deadline) {
  // A client may ask for each kind once.
  for (int requests = 0; requests <= 2; ++requests) {
    std::string greeting = channel.read_body(kLongestGreeting, deadline);
    const int64_t request = Reader(greeting).integer(4);
    if (request != kTlsRequest && request != kGssRequest) return greeting;
    const bool agrees = request == kTlsRequest && tls != nullptr && !channel.has_tls();
    channel.send_byte(agrees ? 'S' : 'N');
    if (agrees) channel.start_tls(tls, deadline);
  }
  throw Disconnected();
}

Login read_startup(Channel& channel, int64_t version, Reader options) {
  if (version >> 16 != kVersion3 >> 16) {
    throw Failure::fatal(code::kNotSupported, "only version 3 of the protocol is spoken here");
  }
  Login login;
  Writer extensions;
  size_t extension_count = 0;
  for (std::string name = options.text(); !name.empty(); name = options.text()) {
    const std::string value = options.text();
    if (name == "user") login.credentials.name = value;
    if (name == "database") login.database = value;
    if (!name.starts_with("_pq_.")) continue;
    extensions.text(name);
    ++extension_count;
  }
  if (version != kVersion3 || extension_count > 0) {
    channel.send('v',
                 Writer().integer(kVersion3, 4).integer(extension_count, 4).bytes(extensions.body));
  }
  if (login.database.empty()) login.database = login.credentials.name;
  return login;
}

std::string ask_for_password(Channel& channel, Deadline deadline) {
  channel.send('R', Writer().integer(kAskForPassword, 4));
  channel.flush();
  if (channel.read(1, deadline) != "p") {
    throw Failure::fatal(code::kProtocolViolation, "a password was expected");
  }
  return Reader(channel.read_body(kLongestGreeting, deadline)).text();
}

void verify(Site& site, const Credentials& credentials, const std::string& peer) {
  if (site.changes.is_behind()) site.changes.catch_up();
  if (site.logins.recognize(credentials)) return;
  const auto done = std::make_shared<std::promise<void>>();
  const std::future<void> verified = done->get_future();
  try {
    site.logins.verify(credentials, peer, [done] { done->set_value(); });
  } catch (const Rejection& rejection) {
    throw Failure::fatal(code::kTooManyConnections, rejection.what());
  }
  verified.wait();
  if (site.logins.recognize(credentials)) return;
  site.metrics.count_failed_login();
  throw Failure::fatal(code::kWrongPassword,
                       "the name or password is wrong, or the token is revoked");
}

std::string network_id_for(const Atlas& atlas, const Login& login) {
  for (const auto key : {&Network::id, &Network::name}) {
    for (const Network& network : atlas.networks) {
      if (network.*key == login.database) return network.id;
    }
  }
  // Clients choose these when their users name none.
  if (login.database == "trawl" || login.database == "postgres" ||
      login.database == login.credentials.name) {
    return atlas.networks.front().id;
  }
  throw Failure::fatal(code::kNoSuchDatabase,
                       fmt::format("no network has the name or id `{}`", login.database));
}

}  // namespace

std::optional<Login> log_in(Channel& channel, const std::string& peer, ssl_ctx_st* tls, Site& site,
                            Backends& backends) {
  const Deadline deadline =
      std::chrono::steady_clock::now() + site.settings.listener.header_timeout;
  const std::string greeting = read_greeting(channel, tls, deadline);
  Reader reader(greeting);
  const int64_t version = reader.integer(4);
  if (version == kCancelRequest) {
    backends.cancel(std::string(reader.bytes(8)));
    return std::nullopt;
  }
  if (tls != nullptr && !channel.has_tls()) {
    throw Failure::fatal(code::kNotAuthorized, "this server needs TLS; set sslmode=require");
  }
  Login login = read_startup(channel, version, reader);
  login.credentials.secret = ask_for_password(channel, deadline);
  verify(site, login.credentials, peer);
  login.network_id = network_id_for(*site.networks.atlas(), login);
  return login;
}

User current_user(Site& site, const Credentials& credentials) {
  if (site.changes.is_behind()) site.changes.catch_up();
  if (const std::optional<Caller> caller = site.logins.recognize(credentials)) return *caller->user;
  throw Failure::fatal(code::kNotAuthorized, "the password has changed, or the login is revoked");
}

}  // namespace trawl::server::postgres
