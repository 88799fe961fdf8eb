#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ingest/model/constant.h"

// The many ways in which devices print one value.

namespace trawl::ingest::show {

/// Seconds, from `2 weeks, 3 days`, `3w2d`, `1d 02:03:04`, `PT1H2M` or a number. Not from `never`.
std::optional<int64_t> parse_duration(std::string_view text);

/// Megabits a second, from `10Gb/s`, `1000mbps`, `a-1G` or a number of them. Not from `auto` or 0.
std::optional<int64_t> parse_speed(std::string_view text);

/// From `24`, `255.255.255.0` or `192.0.2/24`.
std::optional<int64_t> parse_prefix_length(std::string_view text);

struct Meaning {
  std::string_view words;  ///< In lower case, with blanks between them.
  Constant constant;
};

/// The first meaning that has `text` among its words, whatever its case. A word that ends in `*`
/// stands for all that start so. Empty if there is none.
Constant meaning_of(std::string_view text, std::span<const Meaning> meanings);

/// The same for one list of words.
bool is_among(std::string_view text, std::string_view words);

}  // namespace trawl::ingest::show
