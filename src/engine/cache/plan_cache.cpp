#include "engine/cache/plan_cache.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "syntax/lexer.h"

namespace trawl::engine {
namespace {

/// Notes each module that it finds.
class ImportRecorder final : public check::ModuleSource {
 public:
  ImportRecorder(const check::ModuleSource& modules, std::vector<Import>& imports)
      : modules_(modules), imports_(imports) {}

  std::optional<check::ModuleText> find(const std::string& path) const override {
    std::optional<check::ModuleText> module = modules_.find(path);
    if (module) imports_.push_back({path, *module});
    return module;
  }

 private:
  const check::ModuleSource& modules_;
  std::vector<Import>& imports_;
};

bool lexes_cleanly(syntax::SourceFile& file) {
  syntax::Diagnostics diagnostics;
  try {
    syntax::lex(file, diagnostics);
  } catch (const syntax::Refusal&) {
    return false;
  }
  return !diagnostics.has_errors();
}

}  // namespace

PlanCache::PlanCache(size_t capacity) : fixed_tokens_(capacity), templates_(capacity, kMostBytes) {
  if (capacity < 1 || capacity > kLargestCapacity) {
    throw Error(Error::Kind::kUsage,
                fmt::format("the plan cache's capacity must be from 1 to {}", kLargestCapacity));
  }
}

std::pair<Compiled, CacheUse> PlanCache::get(std::string text, const check::Options& options,
                                             std::string_view variant, const Compile& compile) {
  syntax::Sources sources;
  syntax::SourceFile& file = sources.add(options.name, std::move(text));
  if (!lexes_cleanly(file)) return {compile(std::move(file.text), options), CacheUse::kMiss};

  syntax::NormalForm form = syntax::normal_form(file);
  form.shape += variant;
  const uint64_t shape = hash_bytes(form.shape);
  for (const auto& candidate : candidates(shape, file)) {
    if (candidate == nullptr) continue;
    if (auto bound = candidate->bind(sources, form, options))
      return {std::move(*bound), CacheUse::kHit};
  }

  std::vector<Import> imports;
  const ImportRecorder recorder(*options.modules, imports);
  check::Options recording = options;
  recording.modules = &recorder;
  Compiled compiled = compile(file.text, recording);
  if (compiled.plan == nullptr) return {std::move(compiled), CacheUse::kMiss};
  const auto added = std::make_shared<const Template>(std::move(compiled), file, std::move(form),
                                                      std::move(imports));
  add(shape, file, added);
  return {added->original(), CacheUse::kMiss};
}

CacheSize PlanCache::size() const {
  const std::scoped_lock lock(mutex_);
  return {templates_.size(), templates_.bytes()};
}

PlanCache::Templates PlanCache::candidates(uint64_t shape, const syntax::SourceFile& file) {
  const std::scoped_lock lock(mutex_);
  const uint64_t first = first_way(shape, file);
  Templates found;
  for (uint64_t way = 0; way < kWays; ++way) {
    if (const auto* known = templates_.find(first + way)) found.at(way) = *known;
  }
  return found;
}

void PlanCache::add(uint64_t shape, const syntax::SourceFile& file,
                    std::shared_ptr<const Template> added) {
  const size_t bytes = added->bytes();
  const std::scoped_lock lock(mutex_);
  const std::vector<uint32_t>* before = fixed_tokens_.find(shape);
  std::vector<uint32_t> fixed;
  std::ranges::set_union(before != nullptr ? std::span(*before) : std::span<const uint32_t>(),
                         added->fixed_tokens(), std::back_inserter(fixed));
  fixed_tokens_.put(shape, std::move(fixed));

  const uint64_t first = first_way(shape, file);
  uint64_t way = 0;
  while (way < kWays && templates_.find(first + way) != nullptr) ++way;
  templates_.put(first + (way < kWays ? way : replacements_++ % kWays), std::move(added), bytes);
}

uint64_t PlanCache::first_way(uint64_t shape, const syntax::SourceFile& file) {
  uint64_t key = shape;
  if (const std::vector<uint32_t>* fixed = fixed_tokens_.find(shape)) {
    for (const uint32_t token : *fixed) {
      // Two shapes may have one hash.
      if (token >= file.tokens.size()) break;
      key = hash_combine(key + token, hash_bytes(file.spelling(file.tokens[token])));
    }
  }
  return key;
}

}  // namespace trawl::engine
