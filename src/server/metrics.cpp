#include "server/metrics.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/file_system.h"
#include "base/number_text.h"

namespace trawl::server {
namespace {

constexpr auto kMicroseconds =
    std::to_array<uint64_t>({25, 50, 100, 250, 500, 1000, 2500, 5000, 10'000, 25'000, 50'000,
                             100'000, 250'000, 500'000, 1'000'000});
constexpr auto kRows = std::to_array<uint64_t>({0, 1, 10, 100, 1000, 10'000, 100'000, 1'000'000});

void begin_family(std::string_view name, std::string_view type, std::string_view help,
                  std::string& out) {
  out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

void append_gauge(std::string_view name, std::string_view help, size_t value, std::string& out) {
  begin_family(name, "gauge", help, out);
  out += fmt::format("{} {}\n", name, value);
}

void append_cache(std::string_view cache, std::span<const std::atomic<uint64_t>> uses,
                  engine::CacheSize size, std::string& out) {
  const std::string name = fmt::format("trawl_{}_cache", cache);
  begin_family(name + "_total", "counter", "Queries, by what the cache did for them.", out);
  for (size_t i = 0; i < uses.size(); ++i) {
    out += fmt::format("{}_total{{use=\"{}\"}} {}\n", name,
                       name_of(static_cast<engine::CacheUse>(i)), uses[i].load());
  }
  append_gauge(name + "_entries", "Entries in the cache.", size.entries, out);
  append_gauge(name + "_bytes", "The memory that they take.", size.bytes, out);
}

size_t resident_bytes() {
  const std::string sizes = local_files().read("/proc/self/statm");
  std::string_view rest = sizes;
  take_token(rest);
  return parse_integer(take_token(rest)).value_or(0) * getpagesize();
}

}  // namespace

void Metrics::Histogram::add(uint64_t value) {
  ++counts_[std::ranges::lower_bound(bounds_, value) - bounds_.begin()];
  sum_ += value;
}

void Metrics::Histogram::append(std::string_view name, std::string_view help,
                                std::string& out) const {
  const auto shown = [this](uint64_t value) {
    return fmt::format("{}", static_cast<double>(value) / per_unit_);
  };
  begin_family(name, "histogram", help, out);
  uint64_t total = 0;
  for (size_t i = 0; i < counts_.size(); ++i) {
    total += counts_[i];
    out += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name,
                       i < bounds_.size() ? shown(bounds_[i]) : "+Inf", total);
  }
  out += fmt::format("{0}_sum {1}\n{0}_count {2}\n", name, shown(sum_), total);
}

Metrics::Metrics() : short_latency_(kMicroseconds, 1e6), short_rows_(kRows, 1) {}

void Metrics::count(const QueryRecord& record) {
  ++queries_[record.is_short ? 1 : 0][static_cast<size_t>(record.answer.outcome)];
  if (!record.query.compiled()) return;
  ++plan_cache_[static_cast<size_t>(record.query.plan_cache())];
  ++result_cache_[static_cast<size_t>(record.answer.result_cache)];
  if (!record.is_short) return;
  short_latency_.add(std::chrono::ceil<std::chrono::microseconds>(record.latency).count());
  if (record.answer.rows) short_rows_.add(record.rows());
}

std::string Metrics::text(const engine::Service::Load& load) const {
  std::string out;
  begin_family("trawl_queries_total", "counter", "Queries that have ended.", out);
  for (size_t is_short = 0; is_short < queries_.size(); ++is_short) {
    for (size_t i = 0; i < kOutcomeNames.size(); ++i) {
      out += fmt::format("trawl_queries_total{{duration=\"{}\",outcome=\"{}\"}} {}\n",
                         is_short != 0 ? "SHORT" : "LONG", kOutcomeNames[i],
                         queries_[is_short][i].load());
    }
  }
  short_latency_.append("trawl_short_query_seconds",
                        "From the request of a short query until its rows are ready.", out);
  short_rows_.append("trawl_short_query_rows", "Rows that a short query gives.", out);
  append_gauge("trawl_jobs_queued", "Long queries that wait.", load.queued, out);
  append_gauge("trawl_jobs_running", "Long queries that run.", load.running, out);
  append_cache("plan", plan_cache_, load.plans, out);
  append_cache("result", result_cache_, load.results, out);
  begin_family("trawl_http_replies_total", "counter", "Replies, by status.", out);
  for (const size_t digit : {2, 4, 5}) {
    out += fmt::format("trawl_http_replies_total{{status=\"{}xx\"}} {}\n", digit,
                       traffic_.replies[digit].load());
  }
  begin_family("trawl_failed_logins_total", "counter", "Requests with wrong credentials.", out);
  out += fmt::format("trawl_failed_logins_total {}\n", failed_logins_.load());
  append_gauge("trawl_connections", "Open connections.", traffic_.connections, out);
  append_gauge("process_resident_memory_bytes", "Memory in use, mapped snapshots included.",
               resident_bytes(), out);
  return out;
}

}  // namespace trawl::server
