#pragma once

#include "server/postgres/login.h"

namespace trawl::server::postgres {

/// Answers the messages of a client that has logged in, until it says goodbye. Throws Disconnected,
/// or a fatal Failure.
void run_session(Channel& channel, Site& site, const Login& login, Backends::Seat& seat);

}  // namespace trawl::server::postgres
