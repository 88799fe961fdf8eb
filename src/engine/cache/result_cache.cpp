#include "engine/cache/result_cache.h"

#include <algorithm>

#include "base/hash.h"
#include "engine/cache/identity.h"
#include "engine/derive/derivation.h"
#include "engine/derive/outline.h"

namespace trawl::engine {
namespace {

/// What the cache's own tables take for each result.
constexpr size_t kEntryBytes = 512;

bool has_expired(const CachedResult& result) {
  const auto expires = result.data.expires(result.query->sets_read());
  return expires && *expires <= std::chrono::system_clock::now();
}

/// Whether a result, and all else that `query` reads of its dataset, are as they would be on
/// `data`.
bool is_current(const CachedResult& result, const Query& query, const Dataset& data) {
  const auto is_same = [&](const Query* reader) {
    return result.data.version_for(reader->sets_read()) == data.version_for(reader->sets_read());
  };
  return is_same(result.query.get()) && is_same(&query) && !has_expired(result);
}

uint64_t source_key(const Dataset& data, uint64_t signature) {
  return hash_combine(hash_bytes(data.version), signature);
}

}  // namespace

std::string ResultCache::key_of(const Query& query, const Dataset& data) {
  return identity_of(query) + data.version_for(query.sets_read());
}

ResultCache::Result ResultCache::find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const Result* found = results_.find(key);
  if (found == nullptr) return nullptr;
  if (!has_expired(**found)) return *found;
  results_.erase(key);
  return nullptr;
}

std::vector<ResultCache::Result> ResultCache::wider_than(const Query& query, const Dataset& data) {
  std::vector<Result> found;
  if (query.outline() == nullptr) return found;
  {
    const std::scoped_lock lock(mutex_);
    for (const uint64_t signature : query.outline()->signatures) {
      const Sources* sources = sources_.find(source_key(data, signature));
      if (sources == nullptr) continue;
      for (const auto& source : *sources) found.push_back(source.lock());
    }
  }
  std::erase_if(found, [&](const Result& result) {
    return result == nullptr || !is_current(*result, query, data);
  });
  std::ranges::stable_sort(found, {}, [](const Result& result) { return result->rows->size(); });
  return found;
}

void ResultCache::add(std::string key, const Result& result) {
  const size_t bytes = kEntryBytes + key.capacity() + result->bytes + result->query->bytes();
  const std::scoped_lock lock(mutex_);
  results_.put(std::move(key), result, bytes);
  if (can_serve_others(*result->query)) add_source(result);
}

void ResultCache::add_source(const Result& result) {
  const uint64_t key = source_key(result->data, result->query->outline()->signatures.back());
  if (sources_.find(key) == nullptr) sources_.put(key, {});
  Sources& sources = *sources_.find(key);
  if (sources.size() == kMostSources) {
    sources.erase(std::ranges::min_element(sources, {}, [](const auto& source) {
      const Result alive = source.lock();
      return alive != nullptr ? alive->rows->size() + 1 : 0;
    }));
  }
  sources.push_back(result);
}

CacheSize ResultCache::size() const {
  const std::scoped_lock lock(mutex_);
  return {results_.size(), results_.bytes()};
}

}  // namespace trawl::engine
