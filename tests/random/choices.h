#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace trawl::testing {

/// The decisions behind one part of a case, such as an expression, and those behind its own parts.
struct Decisions {
  std::vector<uint32_t> numbers;
  std::vector<Decisions> parts;
};

/// Makes the decisions of a random case, or plays them again. Since 0 is always the simplest, and
/// is what comes when they run out, a case shrinks by losing some.
class Choices {
 public:
  explicit Choices(uint64_t seed) : random_(seed) {}
  explicit Choices(Decisions recorded) : root_(std::move(recorded)) {}
  Choices(const Choices&) = delete;

  size_t below(size_t count) {
    std::vector<uint32_t>& numbers = at_.decisions->numbers;
    if (random_) numbers.push_back(static_cast<uint32_t>((*random_)() % count));
    return at_.number < numbers.size() ? numbers[at_.number++] % count : 0;
  }

  /// True once in so many times.
  bool one_in(size_t times) { return below(times) == times - 1; }

  std::string pick(std::initializer_list<const char*> texts) {
    return texts.begin()[below(texts.size())];
  }

  /// Calls `make` with decisions of its own, so that changing them leaves all others in place.
  template <class Make>
  std::string part(Make make) {
    std::vector<Decisions>& parts = at_.decisions->parts;
    if (at_.part == parts.size()) parts.emplace_back();
    Decisions* own = &parts[at_.part++];
    const Position outer = at_;
    at_ = {own};
    std::string text = make();
    at_ = outer;
    return text;
  }

  const Decisions& recorded() const { return root_; }

 private:
  struct Position {
    Decisions* decisions;
    size_t number = 0;
    size_t part = 0;
  };

  std::optional<std::mt19937_64> random_;
  Decisions root_;
  Position at_{&root_};
};

}  // namespace trawl::testing
