#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "value/address.h"

namespace trawl::ingest {

struct Token {
  std::string_view text;
  uint32_t line = 0;  ///< From 0, in the configuration's text.
};

/// Whether `word` is among `choices`, which are separated by `|`.
bool is_one_of(std::string_view word, std::string_view choices);

/// The length of the prefix that an IPv4 mask such as 255.255.255.0 stands for.
std::optional<int> mask_length(uint32_t mask);

/// The words of a statement that are still to be read. A `take` that fails takes nothing.
class Words {
 public:
  Words() = default;
  explicit Words(std::span<const Token> tokens) : tokens_(tokens) {}

  bool empty() const { return tokens_.empty(); }
  std::span<const Token> tokens() const { return tokens_; }

  /// Empty past the end.
  std::string_view peek(size_t ahead = 0) const {
    return ahead < tokens_.size() ? tokens_[ahead].text : std::string_view();
  }

  bool contains(std::string_view choices) const;

  /// All the words, as they stand in the text. They must be of one line.
  std::string_view text() const;

  std::string_view take();
  bool take(std::string_view choices);

  /// From 0 to `most`.
  std::optional<uint32_t> take_number(uint32_t most = UINT32_MAX);
  std::optional<IpAddress> take_address();

  /// `10.0.0.1/24`, `10.0.0.1 /24` or `10.0.0.1 255.255.255.0`.
  std::optional<IpSubnet> take_prefix();

  /// The same, or `10/8`, or an address that stands for itself.
  std::optional<IpSubnet> take_prefix_or_host();

  /// An interface's name, which may be typed with a space: `GigabitEthernet 0/1`.
  std::string take_interface();

 private:
  template <class T>
  std::optional<T> taking(size_t count, std::optional<T> value) {
    if (value) tokens_ = tokens_.subspan(count);
    return value;
  }

  std::span<const Token> tokens_;
};

inline bool starts_with_digit(std::string_view word) {
  return !word.empty() && word.front() >= '0' && word.front() <= '9';
}

}  // namespace trawl::ingest
