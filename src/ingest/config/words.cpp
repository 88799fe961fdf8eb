#include "ingest/config/words.h"

#include <algorithm>
#include <bit>

#include "base/number_text.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest {
namespace {

/// Junos lets `10/8` stand for `10.0.0.0/8`.
std::optional<IpSubnet> parse_short_prefix(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == text.npos) return std::nullopt;
  std::string full(text.substr(0, slash));
  for (auto dots = std::ranges::count(full, '.'); dots < 3; ++dots) full += ".0";
  const std::optional<IpSubnet> prefix = parse_ip_subnet(full.append(text.substr(slash)));
  const size_t bits_given = 8 * (std::ranges::count(text, '.') + 1);
  return prefix && static_cast<size_t>(prefix->length) <= bits_given ? prefix : std::nullopt;
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view choices) {
  if (word.empty()) return false;
  for (size_t start = 0; start + word.size() <= choices.size(); ++start) {
    const size_t end = start + word.size();
    const bool whole = end == choices.size() || choices[end] == '|';
    if (whole && choices[start] == word[0] && choices.substr(start, word.size()) == word)
      return true;
    while (start < choices.size() && choices[start] != '|') ++start;
  }
  return false;
}

std::optional<int> mask_length(uint32_t mask) {
  const int length = std::countl_one(mask);
  return length == std::popcount(mask) ? std::optional(length) : std::nullopt;
}

bool Words::contains(std::string_view choices) const {
  return std::ranges::any_of(tokens_,
                             [&](const Token& token) { return is_one_of(token.text, choices); });
}

std::string_view Words::text() const {
  if (tokens_.empty()) return {};
  return {tokens_.front().text.begin(), tokens_.back().text.end()};
}

std::string_view Words::take() {
  const std::string_view word = peek();
  if (!empty()) tokens_ = tokens_.subspan(1);
  return word;
}

bool Words::take(std::string_view choices) { return is_one_of(peek(), choices) && !take().empty(); }

std::optional<uint32_t> Words::take_number(uint32_t most) {
  const std::optional<int64_t> number = parse_integer(peek());
  if (!number || *number < 0 || *number > most) return std::nullopt;
  return taking<uint32_t>(1, *number);
}

std::optional<IpAddress> Words::take_address() { return taking(1, parse_ip_address(peek())); }

std::optional<IpSubnet> Words::take_prefix() {
  if (const auto whole = parse_ip_subnet(peek())) return taking(1, whole);
  if (peek(1).starts_with('/')) {
    return taking(2, parse_ip_subnet(std::string(peek()).append(peek(1))));
  }
  const std::optional<IpAddress> address = parse_ip_address(peek());
  const std::optional<IpAddress> mask = address ? parse_ip_address(peek(1)) : std::nullopt;
  if (!mask || mask->v6 || address->v6) return std::nullopt;
  const std::optional<int> length = mask_length(mask->bits);
  return length ? taking<IpSubnet>(2, IpSubnet{*address, *length}) : std::nullopt;
}

std::optional<IpSubnet> Words::take_prefix_or_host() {
  if (const auto prefix = take_prefix()) return prefix;
  if (const auto host = take_address()) return IpSubnet{*host, host->width()};
  return taking(1, parse_short_prefix(peek()));
}

std::string Words::take_interface() {
  std::string name(take());
  const bool spaced = trailing_number(name).empty() && starts_with_digit(peek()) &&
                      !parse_ip_address(peek()) && has_cisco_family(name);
  return spaced ? name.append(take()) : name;
}

}  // namespace trawl::ingest
