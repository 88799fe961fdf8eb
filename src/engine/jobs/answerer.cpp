#include "engine/jobs/answerer.h"

#include "engine/collect.h"
#include "engine/derive/derivation.h"

namespace trawl::engine {
namespace {

using Clock = std::chrono::steady_clock;

Answer answer_with(const CachedResult& result, CacheUse use) {
  return {
      .rows = result.rows, .result_cache = use, .runtime = result.runtime, .bytes = result.bytes};
}

bool is_late(const exec::RunOptions& options) {
  return options.timeout && options.started && Clock::now() - *options.started >= *options.timeout;
}

/// While it lives, an overseer watches a run.
class Watch {
 public:
  Watch(Overseer& overseer, const exec::Run& run) : overseer_(overseer) { overseer.watch(&run); }
  Watch(const Watch&) = delete;
  ~Watch() { overseer_.watch(nullptr); }

 private:
  Overseer& overseer_;
};

/// Adds the time for which it lives to a total.
class Stopwatch {
 public:
  explicit Stopwatch(std::chrono::nanoseconds& total) : total_(total) {}
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() { total_ += Clock::now() - start_; }

 private:
  std::chrono::nanoseconds& total_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Answer aborted_answer() {
  return {.outcome = Outcome::kAborted, .message = "the query was aborted"};
}

Answer answer_for_exception(const Query& query, const exec::RunOptions& options) {
  try {
    throw;
  } catch (const exec::RunError& error) {
    const syntax::Diagnostic said = query.diagnose(error);
    return {Outcome::kUserError, nullptr,
            said.message + (said.advice.empty() ? "" : ", ") + said.advice, said.span};
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::kCancelled) return aborted_answer();
    if (error.kind() == Error::Kind::kInput) return {Outcome::kSystemError, nullptr, error.what()};
    if (!is_late(options)) return {Outcome::kUserError, nullptr, error.what()};
    return {Outcome::kTimedOut, nullptr, exec::timeout_error(*options.timeout).what()};
  } catch (const std::exception& error) {
    return {Outcome::kSystemError, nullptr, error.what()};
  }
}

/// The work on one request.
class Answerer::Attempt {
 public:
  Attempt(Answerer& answerer, const Request& request, const exec::RunOptions& options,
          Overseer& overseer)
      : answerer_(answerer), request_(request), options_(options), overseer_(overseer) {
    if (!options_.started) options_.started = Clock::now();
    options_.profile = request.profile;
  }

  Answer answer() {
    Answer found = rows_or_failure();
    found.result_cache = use_;
    found.profile = std::move(profile_);
    if (found.rows == nullptr) found.runtime = runtime_;
    return found;
  }

 private:
  Answer rows_or_failure() {
    try {
      const ResultCache::Result result = answerer_.uses_cache(request_) ? through_cache() : run();
      overseer_.pass(result->rows->size());
      return answer_with(*result, use_);
    } catch (const std::exception&) {
      return answer_for_exception(*request_.query, options_);
    }
  }

  ResultCache::Result through_cache() {
    ResultCache& cache = *answerer_.cache_;
    const std::string key = ResultCache::key_of(*request_.query, request_.data);
    Flights::Lead lead(answerer_.flights_, key);
    // In this order, since a flight ends only once its rows are in the cache.
    const auto landing = overseer_.paces() ? std::nullopt : lead.take_or_follow();
    ResultCache::Result result = cache.find(key);
    use_ = CacheUse::kMiss;
    if (result == nullptr && landing) result = wait_for(*landing);
    if (result != nullptr) {
      use_ = CacheUse::kHit;
    } else {
      result = derived(cache);
      if (result == nullptr) result = run();
      cache.add(key, result);
    }
    lead.land(result);
    return result;
  }

  ResultCache::Result wait_for(const Flights::Landing& landing) const {
    while (landing.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
      if (options_.stop != nullptr) options_.stop->check();
      if (is_late(options_)) throw exec::timeout_error(*options_.timeout);
    }
    return landing.get();
  }

  /// Null if the query has to run.
  ResultCache::Result derived(ResultCache& cache) {
    for (const ResultCache::Result& wide : cache.wider_than(*request_.query, request_.data)) {
      const auto plan = derive(request_.query, *wide->query, *wide->rows);
      if (plan == nullptr) continue;
      try {
        ResultCache::Result result = run(*plan, wide->data);
        use_ = CacheUse::kDerived;
        return result;
      } catch (const exec::RunError&) {
        break;
      }
    }
    return nullptr;
  }

  ResultCache::Result run() { return run(request_.query->plan(), request_.data); }

  ResultCache::Result run(const plan::Plan& plan, const Dataset& data) {
    Collector collector({.shared_view = data.view}, options_.memory);
    std::optional<Stopwatch> working(runtime_);
    exec::Run running(plan, *data.view, collector, options_);
    const Watch watch(overseer_, running);
    while (running.advance()) {
      working.reset();
      overseer_.pass(collector.table().size());
      working.emplace(runtime_);
    }
    working.reset();
    profile_ = running.profile();
    collector.table().keep(request_.query);
    const size_t bytes = collector.bytes();
    return std::make_shared<CachedResult>(CachedResult{
        request_.query, data, std::make_shared<output::Table>(std::move(collector.table())),
        runtime_, bytes});
  }

  Answerer& answerer_;
  const Request& request_;
  exec::RunOptions options_;
  Overseer& overseer_;
  CacheUse use_ = CacheUse::kOff;
  std::chrono::nanoseconds runtime_{};
  std::vector<exec::StepProfile> profile_;
};

Answerer::Answerer(std::optional<size_t> cache_bytes) {
  if (cache_bytes) cache_.emplace(*cache_bytes);
}

bool Answerer::uses_cache(const Request& request) const {
  // A time to live is another every second, and some sources never say when they have changed.
  const SetsRead& read = request.query->sets_read();
  const auto expires = request.data.expires(read);
  return cache_ && request.use_cache && !request.profile &&
         !(expires && (read.metadata || *expires == std::chrono::system_clock::time_point::min()));
}

std::optional<Answer> Answerer::recall(const Request& request) {
  if (!uses_cache(request)) return std::nullopt;
  const auto result = cache_->find(ResultCache::key_of(*request.query, request.data));
  if (result == nullptr) return std::nullopt;
  return answer_with(*result, CacheUse::kHit);
}

Answer Answerer::answer(const Request& request, const exec::RunOptions& options,
                        Overseer& overseer) {
  return Attempt(*this, request, options, overseer).answer();
}

}  // namespace trawl::engine
