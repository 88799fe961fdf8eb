#include "ingest/model/vrf.h"

#include "base/number_text.h"

namespace trawl::ingest {
namespace {

std::optional<int64_t> parse_up_to(std::string_view text, int64_t most) {
  const std::optional<int64_t> number = parse_integer(text);
  return number && *number >= 0 && *number <= most ? number : std::nullopt;
}

}  // namespace

std::optional<int64_t> parse_as_number(std::string_view text) {
  const size_t dot = text.find('.');
  if (dot == text.npos) return parse_up_to(text, UINT32_MAX);
  const auto high = parse_up_to(text.substr(0, dot), UINT16_MAX);
  const auto low = parse_up_to(text.substr(dot + 1), UINT16_MAX);
  if (!high || !low) return std::nullopt;
  return *high << 16 | *low;
}

std::optional<int64_t> parse_ospf_area(std::string_view text) {
  const std::optional<IpAddress> dotted = parse_ip_address(text);
  if (dotted && !dotted->v6) return static_cast<int64_t>(dotted->bits);
  return parse_up_to(text, UINT32_MAX);
}

}  // namespace trawl::ingest
