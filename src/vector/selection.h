#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "value/word.h"

namespace trawl {

/// Row numbers of a batch, ascending.
using Selection = std::span<const uint32_t>;

/// The rows whose word is `wanted`.
Selection rows_equal(std::span<const Word> words, Word wanted, Arena& arena);

/// How many Bools are true; nothing if one is null.
std::optional<size_t> count_true(std::span<const Word> truths) noexcept;

/// The rows whose Bool is `wanted`, given that there are `count` of them.
Selection rows_with_truth(std::span<const Word> truths, bool wanted, size_t count, Arena& arena);

/// out[i] = words[rows[i]]
void gather(const Word* words, std::span<const uint32_t> rows, Word* out) noexcept;

/// out[i] = first + rows[i]
void offset_rows(Word first, std::span<const uint32_t> rows, Word* out) noexcept;

/// out[i] = first + i
void count_from(Word first, std::span<Word> out) noexcept;

/// How a batch's rows descend from those of an earlier one: consecutive rows, from the first, come
/// from each of `sources` in turn.
struct Runs {
  Selection sources;
  /// Where each run ends; none is empty. Null if each is one row long.
  const uint32_t* ends = nullptr;

  size_t size() const { return sources.size(); }
  uint32_t begin(size_t run) const { return run == 0 ? 0 : end(run - 1); }
  uint32_t end(size_t run) const { return ends != nullptr ? ends[run] : run + 1; }

  /// The run that holds `row`.
  size_t find(size_t row) const;
};

/// So many words past the end of its output may be overwritten by a function that fills runs.
inline constexpr size_t kRunOverhang = 8;

/// Lists where `numbers` is `wanted`, with the same overhang, and returns how often that is.
size_t list_equal(std::span<const uint32_t> numbers, uint32_t wanted, uint32_t* out) noexcept;

/// Gives every row of run i the word `words[i]`.
void spread(const Word* words, const Runs& runs, Word* out) noexcept;
void spread(const uint32_t* numbers, const Runs& runs, uint32_t* out) noexcept;

}  // namespace trawl
