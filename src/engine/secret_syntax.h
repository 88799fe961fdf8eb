#pragma once

#include <string_view>
#include <vector>

namespace trawl::engine {

/// The passwords, keys and SNMP communities in one line of a configuration or of command output,
/// as parts of it and without their quotes. They may overlap. Safe on any thread.
std::vector<std::string_view> find_secrets(std::string_view line);

/// Whether lines beneath this one may hold secrets that `find_secrets` cannot tell by themselves.
bool heads_secrets(std::string_view line);

/// Such a secret, as a part of `line`; empty if it has none.
std::string_view secret_beneath(std::string_view heading, std::string_view line);

/// Whether a column of this name and value, such as `snmpCommunity: public`, holds a secret.
bool is_secret_column(std::string_view name, std::string_view value);

}  // namespace trawl::engine
