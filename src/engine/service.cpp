#include "engine/service.h"

#include "engine/cache/plan_cache.h"
#include "engine/jobs/job_board.h"

namespace trawl::engine {
namespace {

constexpr size_t kMostRestrictedViews = 64;

/// How far ahead of a quota its user's work may be before short queries are refused. Long ones keep
/// just ahead of it all the time.
constexpr auto kQuotaSlack = std::chrono::seconds(1);

}  // namespace

struct Service::Parts {
  explicit Parts(const ServiceSettings& given)
      : settings(given),
        plans(given.plan_cache_capacity),
        answerer(given.result_cache_enabled ? std::optional(given.result_cache_bytes)
                                            : std::nullopt) {}

  const ServiceSettings settings;
  PlanCache plans;
  Answerer answerer;
  Quotas quotas;
  std::mutex mutex;  ///< For the views.
  Lru<std::string, Dataset> restricted{kMostRestrictedViews};
  JobBoard jobs{settings, answerer, quotas};
};

Service::Service(const ServiceSettings& settings) : parts_(std::make_unique<Parts>(settings)) {
  if (settings.long_queries_at_once == 0) {
    throw Error(Error::Kind::kUsage, "at least one long query must be able to run");
  }
}

Service::~Service() = default;

std::shared_ptr<const Query> Service::prepare(QueryText text, QueryOptions options) {
  options.plans = parts_->settings.plan_cache_enabled ? &parts_->plans : nullptr;
  options.outlined = parts_->settings.result_cache_enabled;
  return std::make_shared<const Query>(Query::prepare(std::move(text), options));
}

Dataset Service::restrict(const Dataset& whole, const Rights& rights) {
  if (rights.is_everything()) return whole;
  std::string version = whole.version_for(SetsRead::everything()) + to_text(rights);
  std::unique_lock lock(parts_->mutex);
  if (const Dataset* known = parts_->restricted.find(version)) return *known;
  lock.unlock();
  const ServiceSettings& settings = parts_->settings;
  Dataset part = engine::restrict(
      whole, rights, {.threads = 1, .memory = settings.query_memory, .oui = settings.oui});
  lock.lock();
  parts_->restricted.put(std::move(version), part);
  return part;
}

Answer Service::run_short(const Request& request) {
  const Rate quota = parts_->quotas.of(request.user);
  if (quota.is_capped() && quota.used_until() > Rate::Clock::now() + kQuotaSlack) {
    throw Busy("you are over your quota of records per second");
  }
  const ServiceSettings& settings = parts_->settings;
  Overseer nobody;
  Answer answer =
      parts_->answerer.answer(request,
                              {.threads = 1,
                               .memory = settings.query_memory,
                               .timeout = request.timeout.value_or(settings.short_timeout),
                               .oui = settings.oui},
                              nobody);
  if (quota.is_capped() && answer.rows != nullptr)
    parts_->quotas.charge(request.user, answer.rows->size());
  return answer;
}

JobStatus Service::submit(Request request, JobOptions options) {
  return parts_->jobs.submit(std::move(request), std::move(options));
}

std::optional<JobStatus> Service::job(std::string_view key) const { return parts_->jobs.find(key); }
std::vector<JobStatus> Service::jobs() const { return parts_->jobs.list(); }
bool Service::abort(std::string_view key) { return parts_->jobs.abort(key); }

void Service::set_quota(const std::string& user, double records_per_second) {
  parts_->quotas.set(user, records_per_second);
}

std::chrono::steady_clock::time_point Service::charge(const std::string& user, uint64_t records) {
  return parts_->quotas.charge(user, records);
}

Service::Load Service::load() const {
  const auto [queued, running] = parts_->jobs.load();
  return {parts_->plans.size(), parts_->answerer.cache_size(), queued, running};
}

}  // namespace trawl::engine
