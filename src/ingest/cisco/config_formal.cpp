#include "ingest/cisco/config_formal.h"

#include <array>

#include "base/blanks.h"
#include "ingest/config/words.h"

namespace trawl::ingest::cisco {
namespace {

enum class Place : uint8_t { kTop, kRouter, kSetting };

struct Heading {
  Place place;
  std::string_view words;  ///< Choices; `*` is any word, and a final `?` makes one optional.
  Place within;
};

constexpr auto kHeadings = std::to_array<Heading>({
    {Place::kTop, "group *", Place::kTop},
    {Place::kTop, "interface preconfigure? * l2transport|point-to-point|multipoint?",
     Place::kSetting},
    {Place::kTop, "vrf *", Place::kSetting},
    {Place::kTop, "ipv4|ipv6 access-list *", Place::kSetting},
    {Place::kTop, "object-group network|port ipv4|ipv6? *", Place::kSetting},
    {Place::kTop, "router static|hsrp|vrrp", Place::kRouter},
    {Place::kTop, "router bgp|ospf *", Place::kRouter},
    {Place::kRouter, "vrf|neighbor|neighbor-group|session-group|area|interface *", Place::kRouter},
    {Place::kRouter, "address-family * unicast|multicast|labeled-unicast?", Place::kRouter},
    {Place::kRouter, "hsrp|vrrp * version *", Place::kSetting},
    {Place::kRouter, "hsrp|vrrp *", Place::kSetting},
});

/// What follows the words at the start of a line; nothing if they are not there.
std::optional<std::string_view> after(std::string_view words, std::string_view line) {
  for (std::string_view choices; !(choices = take_token(words)).empty();) {
    const bool optional = choices.ends_with('?');
    if (optional) choices.remove_suffix(1);
    std::string_view rest = line;
    const std::string_view word = take_token(rest);
    if (choices == "*" ? !word.empty() : is_one_of(word, choices)) {
      line = rest;
    } else if (!optional) {
      return std::nullopt;
    }
  }
  return line;
}

/// The headings that a line starts with, and then the rest of it.
std::vector<std::string_view> pieces_of(std::string_view line) {
  constexpr size_t kMostHeadings = 8;
  std::vector<std::string_view> pieces;
  Place place = Place::kTop;
  for (const auto* heading = kHeadings.begin(); heading != kHeadings.end();) {
    const auto rest = heading->place == place ? after(heading->words, line) : std::nullopt;
    if (!rest || pieces.size() == kMostHeadings) {
      ++heading;
      continue;
    }
    pieces.push_back(line.substr(0, line.size() - rest->size()));
    line = trim_start(*rest);
    place = heading->within;
    heading = kHeadings.begin();
  }
  if (!line.empty()) pieces.push_back(line);
  return pieces;
}

}  // namespace

std::vector<pattern::TreeLine> unfold_formal_lines(std::span<const pattern::TreeLine> lines) {
  std::vector<pattern::TreeLine> unfolded;
  std::vector<std::string_view> open;
  for (const pattern::TreeLine& line : lines) {
    if (line.depth > 0) {
      const auto deeper = static_cast<uint32_t>(std::max<size_t>(open.size(), 1) - 1);
      unfolded.push_back({line.text, line.number, line.depth + deeper});
      continue;
    }
    const std::vector<std::string_view> pieces = pieces_of(line.text);
    uint32_t depth = 0;
    while (depth + 1 < pieces.size() && depth < open.size() && pieces[depth] == open[depth])
      ++depth;
    for (; depth < pieces.size(); ++depth) unfolded.push_back({pieces[depth], line.number, depth});
    open = pieces;
  }
  return unfolded;
}

}  // namespace trawl::ingest::cisco
