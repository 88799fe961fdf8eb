#pragma once

#include <functional>

#include "engine/cache/flights.h"
#include "engine/request.h"

namespace trawl::engine {

/// Follows a run, and may hold it back. Its calls come on the thread that asked for the answer.
class Overseer {
 public:
  virtual ~Overseer() = default;

  /// Whether it may slow the run down, so that no identical query should wait for this one.
  virtual bool paces() const { return false; }

  /// Told of the run that is under way, whose `progress` any thread may read; then of null.
  virtual void watch(const exec::Run* /*run*/) {}

  /// Told how many rows there are so far. It may wait, and may throw an Error.
  virtual void pass(uint64_t /*rows*/) {}

  /// For work that is no single run: how much of it is done, from 0 to 1.
  virtual void report(double /*progress*/) {}

  /// Calls `wait`, which must not throw, and during which the work counts as held up rather than
  /// running.
  virtual void stand_aside(const std::function<void()>& wait) { wait(); }
};

/// The answer to a request that was told to stop.
Answer aborted_answer();

/// The answer to a request whose work has thrown. Call it from a `catch`.
Answer answer_for_exception(const Query& query, const exec::RunOptions& options);

/// Gets a request its rows the cheapest way: from the result cache, from an identical query that is
/// running, from the rows of a wider one, or by running it. Safe on any thread.
class Answerer {
 public:
  /// Without a size, every query runs.
  explicit Answerer(std::optional<size_t> cache_bytes);

  /// The answer, if it takes no work.
  std::optional<Answer> recall(const Request& request);

  /// Never throws.
  Answer answer(const Request& request, const exec::RunOptions& options, Overseer& overseer);

  CacheSize cache_size() const { return cache_ ? cache_->size() : CacheSize(); }

 private:
  class Attempt;

  bool uses_cache(const Request& request) const;

  std::optional<ResultCache> cache_;
  Flights flights_;
};

}  // namespace trawl::engine
