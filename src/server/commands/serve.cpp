#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>

#include <cstdlib>

#include "cli/console.h"
#include "cli/loading.h"
#include "cli/signals.h"
#include "server/api/call.h"
#include "server/commands/commands.h"
#include "server/postgres/listener.h"

namespace trawl::server {
namespace {

constexpr size_t kStackBytes = size_t{16} << 20;
constexpr auto kTimeToFinish = std::chrono::seconds(5);

Settings read_settings(const Arguments& arguments) {
  Settings settings;
  if (!arguments.settings_file.empty()) apply_settings_file(settings, arguments.settings_file);
  for (const auto& [name, text] : arguments.settings) apply_setting(settings, {name, text});
  settings.service.oui = cli::run_options(arguments.common).oui;
  settings.sources = arguments.common.query.catalog;
  return settings;
}

std::vector<Source> open_sources(const Arguments& arguments) {
  std::vector<engine::Origin> origins = arguments.origins;
  if (origins.empty() || arguments.common.origin.demo) {
    origins.push_back(cli::given_origin(arguments.common));
  }
  std::vector<Source> sources;
  for (const engine::Origin& origin : origins) {
    if (!origin.is_given() && arguments.common.query.catalog != nullptr)
      return {{"sources", "sources", ingest::open_json("").snapshot}};
    if (!origin.is_given()) {
      throw Error(Error::Kind::kUsage,
                  "no network is given; pass `--snapshot STORE`, or try it with `--demo`");
    }
    sources.push_back(open_source(origin, cli::Loading(arguments.common).options()));
  }
  return sources;
}

/// Every thread may compile or run a deeply nested query, and every connection is a descriptor.
void raise_process_limits() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void set_up_admin(Site& site) {
  const Credentials given{std::string(kAdminName), environment("TRAWL_ADMIN_PASSWORD")};
  const bool exists = site.accounts.roster()->users.contains(kAdminName);
  if (exists && given.secret.empty()) return;
  if (exists) site.logins.verify_now(given);
  if (site.logins.recognize(given)) return;
  const std::string password = given.secret.empty() ? generate_password() : given.secret;
  site.accounts.set_admin_password(password);
  site.logins.verify_now({given.name, password});
  if (!given.secret.empty()) return;
  cli::print_remark(
      fmt::format("Log in as admin, with the password {} (shown only this once)", password));
}

void describe(const Site& site) {
  const std::shared_ptr<const Atlas> atlas = site.networks.atlas();
  for (const Network& network : atlas->networks) {
    cli::print_remark(fmt::format(
        "Network {} is {}: {}", network.id, network.name,
        network.store.empty() ? "not a store, so it is read once and never written to"
                              : "a store with " + count_of(network.snapshots.size(), "snapshot")));
  }
  if (!site.state_file.path.empty()) return;
  cli::print_remark(
      "Users and saved queries are kept in memory, and end with the server; "
      "`--state FILE` would keep them");
}

/// Every write is on the disk before its reply, so there is nothing to save.
[[noreturn]] void shut_down(Site& site, http::Listener& listener) {
  listener.stop_accepting();
  site.stopping.raise();
  for (const engine::JobStatus& job : site.service.jobs()) site.service.abort(job.key);
  const auto deadline = std::chrono::steady_clock::now() + kTimeToFinish;
  while (site.metrics.traffic().unanswered > 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  std::_Exit(cli::kSuccess);
}

}  // namespace

void serve_command(const Arguments& arguments) {
  raise_process_limits();
  const Settings settings = read_settings(arguments);
  http::Listener listener(settings.listener);
  std::optional<postgres::Listener> sql_listener;
  if (settings.postgres.port) sql_listener.emplace(listener, *settings.postgres.port);
  const cli::Settings& common = arguments.common;
  Site site(settings, open_sources(arguments),
            {.os = common.os, .inventory = common.inventory, .cves = common.cve_files});
  describe(site);
  set_up_admin(site);
  const StopSignal& interrupted = cli::defer_interruption();
  if (sql_listener) {
    cli::print_remark("Taking logical SQL at " + sql_listener->url());
    sql_listener->start(site);
  }
  cli::print_remark("Listening on " + listener.url());
  listener.start(
      [&site](const std::shared_ptr<http::Exchange>& exchange) {
        std::make_shared<Call>(site, exchange)->begin();
      },
      site.metrics.traffic());
  while (!interrupted.raised()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  shut_down(site, listener);
}

}  // namespace trawl::server
