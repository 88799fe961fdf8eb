#pragma once

#include <functional>
#include <mutex>

#include "base/lru.h"
#include "engine/cache/template.h"
#include "engine/cache_use.h"

namespace trawl::engine {

/// Plans by the normal form of their text, so that queries which differ only in literals,
/// arguments, spacing and comments are compiled once (docs/caches.md). Safe on any thread.
class PlanCache {
 public:
  static constexpr size_t kDefaultCapacity = 10'000;
  static constexpr size_t kLargestCapacity = 100'000;
  static constexpr size_t kMostBytes = size_t{512} << 20;

  /// Throws an Error of kind kUsage for a capacity out of range.
  explicit PlanCache(size_t capacity = kDefaultCapacity);

  using Compile = std::function<Compiled(std::string text, const check::Options&)>;

  /// What `compile` gives for this text and these options, without calling it if possible.
  /// `variant` stands for all else that its result depends on.
  std::pair<Compiled, CacheUse> get(std::string text, const check::Options& options,
                                    std::string_view variant, const Compile& compile);

  CacheSize size() const;

 private:
  /// How many plans are kept for texts that differ only in which guards they fail.
  static constexpr uint64_t kWays = 4;

  using Templates = std::array<std::shared_ptr<const Template>, kWays>;

  Templates candidates(uint64_t shape, const syntax::SourceFile& file);
  void add(uint64_t shape, const syntax::SourceFile& file, std::shared_ptr<const Template> added);
  uint64_t first_way(uint64_t shape, const syntax::SourceFile& file);

  mutable std::mutex mutex_;
  /// For the hash of a shape, the tokens that any of its plans has fixed. Their spellings go into
  /// the key. That only spreads the plans out: each still checks all that it depends on.
  Lru<uint64_t, std::vector<uint32_t>> fixed_tokens_;
  Lru<uint64_t, std::shared_ptr<const Template>> templates_;
  uint64_t replacements_ = 0;
};

}  // namespace trawl::engine
