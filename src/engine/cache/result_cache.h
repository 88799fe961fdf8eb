#pragma once

#include <mutex>

#include "base/lru.h"
#include "engine/request.h"

namespace trawl::engine {

/// The rows of a query that succeeded.
struct CachedResult {
  std::shared_ptr<const Query> query;
  Dataset data;
  std::shared_ptr<const output::Table> rows;
  std::chrono::nanoseconds runtime{};
  size_t bytes = 0;  ///< Of the rows.
};

/// Results by their query's tokens, arguments and imports, and their dataset's version
/// (docs/caches.md). Safe on any thread.
class ResultCache {
 public:
  using Result = std::shared_ptr<const CachedResult>;

  explicit ResultCache(size_t most_bytes) : results_(SIZE_MAX, most_bytes) {}

  static std::string key_of(const Query& query, const Dataset& data);

  /// Null if there is none.
  Result find(const std::string& key);

  /// The results that this query might be derived from, smallest first.
  std::vector<Result> wider_than(const Query& query, const Dataset& data);

  void add(std::string key, const Result& result);

  CacheSize size() const;

 private:
  /// For one dataset and one run of loops. A new result takes the place of the smallest, since the
  /// widest serve the most.
  static constexpr size_t kMostSources = 16;
  static constexpr size_t kMostSignatures = 10'000;

  using Sources = std::vector<std::weak_ptr<const CachedResult>>;

  void add_source(const Result& result);

  mutable std::mutex mutex_;
  Lru<std::string, Result> results_;
  Lru<uint64_t, Sources> sources_{kMostSignatures};
};

}  // namespace trawl::engine
