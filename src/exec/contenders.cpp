#include "exec/contenders.h"

#include <algorithm>

#include "base/vectorize.h"
#include "value/compare.h"
#include "value/retain.h"

namespace trawl::exec {
namespace {

TRAWL_VECTORIZE void mark_between(std::span<const Word> words, Word least, Word greatest,
                                  Word* out) noexcept {
  const uint64_t span = static_cast<uint64_t>(greatest) - least;
  for (size_t i = 0; i < words.size(); ++i)
    out[i] = static_cast<uint64_t>(words[i]) - least <= span ? 1 : 0;
}

}  // namespace

bool Contenders::better(Word a, Word b) const {
  const std::strong_ordering order = compare_values(view_, type_, a, b);
  return descending_ ? std::is_gt(order) : std::is_lt(order);
}

Selection Contenders::admit(Frame& frame, std::span<const Word> keys) {
  const std::span<Word> marks = frame.new_words();
  if (!worst_wanted_) {
    std::ranges::fill(marks, 1);
  } else if (type_->orders_as_words() && !is_boxed(*worst_wanted_) && none_boxed(keys)) {
    mark_between(keys, descending_ ? *worst_wanted_ : kNull,
                 descending_ ? INT64_MAX : *worst_wanted_, marks.data());
  } else {
    std::ranges::transform(keys, marks.begin(),
                           [&](Word key) { return better(*worst_wanted_, key) ? 0 : 1; });
  }
  const Selection rows = rows_equal(marks, 1, frame.arena());
  for (const uint32_t row : rows) {
    if (!worst_wanted_ || better(keys[row], *worst_wanted_))
      best_.push_back(retain(type_, keys[row], arena_));
  }
  if (best_.size() >= 2 * wanted_) {
    const auto last = best_.begin() + static_cast<ptrdiff_t>(wanted_ - 1);
    std::ranges::nth_element(best_, last, [&](Word a, Word b) { return better(a, b); });
    worst_wanted_ = *last;
    best_.resize(wanted_);
  }
  return rows;
}

}  // namespace trawl::exec
