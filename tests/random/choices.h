#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace trawl::testing {

/// The decisions that make up a random case. Since 0 is always the simplest one, a case shrinks by
/// being played again with fewer and smaller numbers.
class Choices {
 public:
  explicit Choices(uint64_t seed) : random_(seed) {}

  /// Past the end of these, every choice is 0.
  explicit Choices(std::vector<uint32_t> recorded) : recorded_(std::move(recorded)) {}

  size_t below(size_t count) {
    if (random_) recorded_.push_back(static_cast<uint32_t>((*random_)() % count));
    return next_ < recorded_.size() ? recorded_[next_++] % count : 0;
  }

  /// True once in so many times.
  bool one_in(size_t times) { return below(times) == times - 1; }

  std::string pick(std::initializer_list<const char*> texts) {
    return texts.begin()[below(texts.size())];
  }

  const std::vector<uint32_t>& recorded() const { return recorded_; }

 private:
  std::optional<std::mt19937_64> random_;
  std::vector<uint32_t> recorded_;
  size_t next_ = 0;
};

}  // namespace trawl::testing
