#include "ingest/capture/command.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/blanks.h"

namespace trawl::ingest {
namespace {

struct KnownCommand {
  std::string_view type;
  /// What follows the verb, with hyphens as spaces. Words that end in `?` may be left out.
  std::string_view words;
};

/// The first that fits wins, which settles what an abbreviation means.
constexpr auto kKnownCommands = std::to_array<KnownCommand>({
    {kConfigCommand, ""},
    {kConfigCommand, "running config? all? full? sanitized?"},
    {kConfigCommand, "configuration running? commands?"},
    {kConfigCommand, "full configuration"},
    {kConfigCommand, "current configuration"},
    {kVersionCommand, "version detail?"},
    {kVersionCommand, "system status"},
    {kVersionCommand, "system info"},
    {kVersionCommand, "sys version"},
    {"INTERFACES", "interfaces vrf? all? detail? extensive?"},
    {"INTERFACES", "system interface"},
    {"INTERFACES", "router interface"},
    {"INTERFACES_STATUS", "interfaces status"},
    {"INTERFACES_STATUS", "interfaces terse"},
    {"INTERFACES_TRUNK", "interfaces trunk"},
    {"SWITCHPORT_STATE", "interfaces switchport"},
    {"IPV4_INTERFACES", "ip interfaces brief? vrf? all?"},
    {"IPV4_INTERFACES", "ipv4 vrf? all? interfaces brief?"},
    {"IPV6_INTERFACES", "ipv6 interfaces brief? vrf? all?"},
    {"INVENTORY", "inventory all?"},
    {"INVENTORY", "chassis hardware detail?"},
    {"ARP_TABLE", "ip? arp vrf? all? no? resolve?"},
    {"NDP_TABLE", "ipv6 neighbors vrf? all?"},
    {"MAC_TABLE", "mac address table"},
    {"MAC_TABLE", "mac address"},
    {"MAC_TABLE", "ethernet switching table"},
    {"CDP", "cdp neighbors detail?"},
    {"LLDP", "lldp neighbors detail?"},
    {"BGP_SUMMARY", "ip? router? bgp vrf? all? all? ipv4? unicast? summary vrf? all?"},
    {"BGP_PEERS", "ip? router? bgp vrf? all? all? ipv4? unicast? neighbors vrf? all?"},
    {"VLAN_LIST", "vlans brief?"},
    {"INTERFACES_VRF", "ip? vrf interfaces"},
    {"STP_STATE", "spanning tree? detail?"},
    {"HSRP_STATE", "standby brief? all?"},
    {"HSRP_STATE", "hsrp brief? all? detail?"},
    {"IPV4_VRRP_STATE", "vrrp brief? all? detail?"},
    {"PORT_CHANNEL_MEMBERS", "etherchannel summary"},
    {"PORT_CHANNEL_MEMBERS", "port channel summary"},
    {"PORT_SECURITY_STATE", "port security"},
    {"BUNDLE_STATE", "bundle"},
    {"MLAG_STATE", "mlag detail?"},
    {"MLAG_INTERFACE_STATE", "mlag interfaces detail?"},
    {"VPC_CONSISTENCY", "vpc consistency parameters global"},
    {"ACL_STATE", "ip? access lists?"},
    {"FAILOVER", "failover"},
    {"LICENSE_INFO", "system? license all?"},
    {"HOSTNAME", "hostname"},
    {"UPTIME", "system? uptime"},
    {"CRYPTO_MAP", "crypto map"},
    {"IPSEC_STATE", "crypto ipsec sa"},
    {"VXLAN_STATE", "interfaces vxlan1"},
    {"VXLAN_STATE", "nve interfaces"},
    {"VXLAN_MAC_TABLE", "vxlan address table"},
});

/// Words that only say where a command runs, as in `do show` and `vtysh -c 'show'`.
constexpr auto kWrappers =
    std::to_array<std::string_view>({"admin", "c", "do", "net", "run", "sudo", "tmsh", "vtysh"});

/// What may follow a pipe and leave the output whole. JSON is whole, but is no config's text.
constexpr auto kNeutralPipes = std::to_array<std::string_view>(
    {"no more", "display set", "display inheritance no? comments?", "display? json pretty?"});

constexpr auto kSessionVerbs = std::to_array<std::string_view>(
    {"configure", "enable", "end", "exit", "logout", "quit", "set", "ssh", "telnet", "terminal"});

constexpr auto kSignsOfConfig =
    std::to_array<std::string_view>({"archive", "conf", "run", "start", "support", "tech"});

bool abbreviates(std::string_view typed, std::string_view word) {
  if (typed == "ip" || typed.size() < 2) return typed == word;
  return word.starts_with(typed);
}

}  // namespace

bool fits(std::string_view typed, std::string_view words) {
  for (std::string_view word = take_token(words); !word.empty(); word = take_token(words)) {
    const bool optional = word.ends_with('?');
    if (optional) word.remove_suffix(1);
    std::string_view rest = typed;
    if (abbreviates(take_token(rest), word)) {
      typed = rest;
    } else if (!optional) {
      return false;
    }
  }
  return trim(typed).empty();
}

std::optional<std::string> words_after_verb(std::string_view command) {
  std::string plain = lower_case(command);
  std::ranges::replace_if(plain, [](char c) { return c == '-' || c == '\'' || c == '"'; }, ' ');
  std::string_view rest = plain;
  std::string_view verb = take_token(rest);
  while (std::ranges::find(kWrappers, verb) != kWrappers.end()) verb = take_token(rest);
  const bool shows = abbreviates(verb, "show") || verb == "get" || verb == "info" ||
                     (verb.size() > 3 && abbreviates(verb, "display"));
  if (!shows) return std::nullopt;
  return std::string(trim(rest));
}

namespace {

/// The words after the verb without pipes and a final `json`; nothing if a pipe filters the output.
std::optional<std::string> unfiltered_words(std::string_view command) {
  std::optional<std::string> words = words_after_verb(command);
  if (!words) return words;
  for (size_t pipe = words->rfind('|'); pipe != words->npos; pipe = words->rfind('|')) {
    const auto is_it = [&](std::string_view neutral) {
      return fits(std::string_view(*words).substr(pipe + 1), neutral);
    };
    if (std::ranges::none_of(kNeutralPipes, is_it)) return std::nullopt;
    words->resize(pipe);
  }
  if (words->ends_with(" json")) words->resize(words->rfind(' '));
  return words;
}

}  // namespace

std::string_view command_type(std::string_view command) {
  const std::optional<std::string> words = unfiltered_words(command);
  if (!words) return kCustomCommand;
  const auto known = std::ranges::find_if(
      kKnownCommands, [&](const KnownCommand& candidate) { return fits(*words, candidate.words); });
  if (known == kKnownCommands.end()) return kCustomCommand;
  const bool json = lower_case(command).find("json") != std::string::npos;
  return known->type == kConfigCommand && json ? kCustomCommand : known->type;
}

bool shows_startup_config(std::string_view command) {
  const std::optional<std::string> words = unfiltered_words(command);
  return words && fits(*words, "startup config?");
}

bool is_show_command(std::string_view command) { return words_after_verb(command).has_value(); }

bool is_session_command(std::string_view command) {
  const std::string verb = lower_case(take_token(command));
  return std::ranges::any_of(kSessionVerbs,
                             [&](std::string_view word) { return abbreviates(verb, word); });
}

bool may_show_config(std::string_view command) {
  const std::string words = words_after_verb(command).value_or("");
  return words.empty() || std::ranges::any_of(kSignsOfConfig, [&](std::string_view sign) {
           return words.find(sign) != words.npos;
         });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

}  // namespace trawl::ingest
