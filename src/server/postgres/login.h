#pragma once

#include "server/postgres/backends.h"
#include "server/postgres/channel.h"
#include "server/site.h"

namespace trawl::server::postgres {

/// A client whose password was right when it connected.
struct Login {
  Credentials credentials;
  std::string database;  ///< As the client named it.
  std::string network_id;
};

/// Takes a new connection as far as its password. None if it came only to cancel a statement.
/// `tls` is null unless the server has TLS, which is then required. Throws a Failure.
std::optional<Login> log_in(Channel& channel, const std::string& peer, ssl_ctx_st* tls, Site& site,
                            Backends& backends);

/// The user as they are now. Throws a fatal Failure if the credentials no longer hold.
User current_user(Site& site, const Credentials& credentials);

}  // namespace trawl::server::postgres
