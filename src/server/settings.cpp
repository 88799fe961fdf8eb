#include "server/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/file_system.h"
#include "cli/option_values.h"
#include "syntax/nearest_name.h"

namespace trawl::server {
namespace {

constexpr int64_t kMostThreads = 1024;
constexpr int64_t kMillion = 1'000'000;

std::string label(const SettingText& given) { return fmt::format("`{}`", given.name); }

bool flag(const SettingText& given) {
  if (given.text != "true" && given.text != "false") {
    cli::refuse(label(given), given.text, "true or false");
  }
  return given.text == "true";
}

size_t count(const SettingText& given, int64_t least, int64_t most) {
  return cli::parse_count(given.text, label(given), least, most);
}

size_t size(const SettingText& given) { return cli::parse_size(given.text, label(given)); }

std::chrono::nanoseconds duration(const SettingText& given) {
  return cli::parse_timeout(given.text, label(given));
}

std::string path(const SettingText& given) {
  const bool as_it_is = given.folder.empty() || given.text.empty() || given.text.starts_with('/');
  return as_it_is ? std::string(given.text) : join_path(given.folder, given.text);
}

LogLevel log_level(const SettingText& given) {
  constexpr std::array<std::string_view, 5> kNames{"off", "errors", "summary", "text", "plan"};
  const auto* found = std::ranges::find(kNames, given.text);
  if (found == kNames.end()) {
    cli::refuse(label(given), given.text, "off, errors, summary, text or plan");
  }
  return static_cast<LogLevel>(found - kNames.begin());
}

constexpr auto kSettings = std::to_array<Setting>({
    {"address", "The IP address to listen on",
     [](auto& all, const auto& given) { all.listener.address = given.text; }},
    {"port", "The port; 0 for any that is free",
     [](auto& all, const auto& given) { all.listener.port = count(given, 0, UINT16_MAX); }},
    {"tls.certificate", "A PEM file of the certificate and its chain",
     [](auto& all, const auto& given) { all.listener.tls_certificate = path(given); }},
    {"tls.key", "A PEM file of its key",
     [](auto& all, const auto& given) { all.listener.tls_key = path(given); }},
    {"behind_proxy", "A proxy provides TLS, so any address may be plain HTTP",
     [](auto& all, const auto& given) { all.listener.behind_proxy = flag(given); }},
    {"state", "The file of users and saved queries, if not the first store's",
     [](auto& all, const auto& given) { all.state = path(given); }},

    {"model", "A business model for logical SQL, beside the built-in one",
     [](auto& all, const auto& given) { all.model = path(given); }},
    {"postgres_port", "The port for PostgreSQL's clients; 0 for any that is free",
     [](auto& all, const auto& given) { all.postgres.port = count(given, 0, UINT16_MAX); }},
    {"postgres_max_connections", "How many of those may be logged in",
     [](auto& all, const auto& given) { all.postgres.max_connections = count(given, 1, 10'000); }},
    {"postgres_idle_timeout", "How long one stays connected between messages",
     [](auto& all, const auto& given) { all.postgres.idle_timeout = duration(given); }},

    {"plan_cache.enabled", "Whether plans are reused",
     [](auto& all, const auto& given) { all.service.plan_cache_enabled = flag(given); }},
    {"plan_cache.capacity", "How many plans are kept",
     [](auto& all, const auto& given) {
       all.service.plan_cache_capacity = count(given, 1, 100'000);
     }},
    {"result_cache.enabled", "Whether results are reused",
     [](auto& all, const auto& given) { all.service.result_cache_enabled = flag(given); }},
    {"result_cache.size", "The most that cached results take",
     [](auto& all, const auto& given) { all.service.result_cache_bytes = size(given); }},

    {"short_timeout", "How long a short query may run",
     [](auto& all, const auto& given) { all.service.short_timeout = duration(given); }},
    {"long_timeout", "How long a long query may run",
     [](auto& all, const auto& given) { all.service.long_timeout = duration(given); }},
    {"single_query_threads", "The most threads for one long query",
     [](auto& all, const auto& given) {
       all.service.single_query_threads = count(given, 1, kMostThreads);
     }},
    {"long_queries_at_once", "How many long queries run together",
     [](auto& all, const auto& given) {
       all.service.long_queries_at_once = count(given, 1, kMostThreads);
     }},
    {"queue_length", "How many more may wait",
     [](auto& all, const auto& given) { all.service.queue_length = count(given, 0, kMillion); }},
    {"query_max_done", "How many finished jobs are kept",
     [](auto& all, const auto& given) { all.service.query_max_done = count(given, 1, kMillion); }},
    {"kept_results_size", "The most that the rows of finished executions take",
     [](auto& all, const auto& given) { all.service.kept_result_bytes = size(given); }},
    {"query_memory", "The most for one query's work, and as much again for its rows",
     [](auto& all, const auto& given) { all.service.query_memory = size(given); }},

    {"query_log.level", "off, errors, summary, text or plan",
     [](auto& all, const auto& given) { all.log_level = log_level(given); }},
    {"query_log.file", "Where the query log goes, if not to standard error",
     [](auto& all, const auto& given) { all.log_file = path(given); }},

    {"io_threads", "How many threads serve connections and short queries",
     [](auto& all, const auto& given) { all.listener.threads = count(given, 1, kMostThreads); }},
    {"max_connections", "How many connections may be open",
     [](auto& all,
        const auto& given) { all.listener.max_connections = count(given, 1, kMillion); }},
    {"max_body", "The largest JSON body",
     [](auto& all, const auto& given) { all.max_body = size(given); }},
    {"max_upload", "The largest uploaded archive",
     [](auto& all, const auto& given) { all.max_upload = size(given); }},
    {"header_timeout", "How long a request's headers may take to come",
     [](auto& all, const auto& given) { all.listener.header_timeout = duration(given); }},
    {"stall_timeout", "How long 64 KB of a body or a reply may take to move",
     [](auto& all, const auto& given) { all.listener.stall_timeout = duration(given); }},
    {"idle_timeout", "How long a connection stays open between requests",
     [](auto& all, const auto& given) { all.listener.idle_timeout = duration(given); }},
});

}  // namespace

std::span<const Setting> all_settings() { return kSettings; }

void apply_setting(Settings& settings, const SettingText& given) {
  syntax::NearestName nearest(given.name);
  for (const Setting& setting : kSettings) {
    if (setting.name == given.name) return setting.apply(settings, given);
    nearest.consider(setting.name);
  }
  throw Error(Error::Kind::kUsage,
              fmt::format("unknown setting `{}`; {}", given.name,
                          nearest.best().empty() ? "see `trawl serve --help`"
                                                 : "did you mean `" + nearest.best() + "`?"));
}

}  // namespace trawl::server
