#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What can be told about a text before its vendor is known.

namespace trawl::ingest {

/// Whether a text has lines that configurations have and show output or prose does not.
bool looks_like_config(std::string_view text);

/// The host name that a configuration sets; empty if it sets none.
std::string configured_hostname(std::string_view config);

/// Cuts a text after each `end` that the configuration of another host follows.
std::vector<std::string_view> split_joined_configs(std::string_view text);

struct BackupFailure {
  std::string_view error;   ///< A constant of DeviceCollectionError.
  std::string_view reason;  ///< For the report.
};

/// What went wrong, if a text that should be a configuration is empty or only an error message.
std::optional<BackupFailure> backup_failure(std::string_view text);

}  // namespace trawl::ingest
