#pragma once

#include <span>

#include "engine/service.h"
#include "server/http/listener.h"

namespace trawl::server {

/// What the query log tells; each includes those before it.
enum class LogLevel : uint8_t { kOff, kErrors, kSummary, kText, kPlan };

struct PostgresSettings {
  std::optional<size_t> port;  ///< None for no listener; 0 for any that is free.
  size_t max_connections = 100;
  std::chrono::nanoseconds idle_timeout = std::chrono::hours(1);
};

struct Settings {
  http::ListenerSettings listener;
  PostgresSettings postgres;
  engine::ServiceSettings service;
  std::string state;  ///< The SQLite file, if it is not to be that of the first store.
  std::string model;  ///< The file that adds to the built-in business model, if any.
  size_t max_body = size_t{4} << 20;
  size_t max_upload = size_t{1} << 30;
  std::optional<LogLevel> log_level;
  std::string log_file;
  std::shared_ptr<const Catalog> sources;  ///< Has those of every network; null if there are none.
};

/// The value of a setting, as it was written.
struct SettingText {
  std::string_view name;
  std::string_view text;
  std::string_view folder;  ///< What a relative path starts from; empty for the current one.
};

struct Setting {
  std::string_view name;
  std::string_view help;
  void (*apply)(Settings&, const SettingText&);
};

std::span<const Setting> all_settings();

/// Throws an Error of kind kUsage for an unknown name or a bad value.
void apply_setting(Settings& settings, const SettingText& given);

/// Applies those of a TOML file. An Error names the place.
void apply_settings_file(Settings& settings, const std::string& path);

}  // namespace trawl::server
