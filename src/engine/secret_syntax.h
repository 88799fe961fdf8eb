#pragma once

#include <string_view>
#include <vector>

namespace trawl::engine {

/// The passwords, keys and SNMP communities in one line of a configuration or of command output,
/// as parts of it and without their quotes. They may overlap. Safe on any thread.
std::vector<std::string_view> find_secrets(std::string_view line);

/// Whether a column of this name and value, such as `snmpCommunity: public`, holds a secret.
bool is_secret_column(std::string_view name, std::string_view value);

}  // namespace trawl::engine
