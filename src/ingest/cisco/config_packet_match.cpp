#include "ingest/cisco/config_packet_match.h"

#include <bit>
#include <set>

#include "ingest/config/service_names.h"

namespace trawl::ingest::cisco {
namespace {

using Subnets = std::vector<IpSubnet>;

/// A wildcard with more gaps than this is widened to the one subnet around it.
constexpr int kMostWildcardGaps = 8;

constexpr std::string_view kAddressGroup = "object-group|addrgroup|net-group";

void add_range(IpAddress first, const IpAddress& last, Subnets& subnets) {
  while (first <= last) {
    IpSubnet block{first, first.width()};
    for (IpSubnet wider = block;
         --wider.length >= 0 && wider.first() == first && wider.last() <= last;) {
      block = wider;
    }
    subnets.push_back(block);
    if (block.last() == last) return;
    first.bits = block.last().bits + 1;
  }
}

/// Takes a comparison such as `eq 80 443` or `range 1 9`. False if it is malformed.
bool take_port_test(Words& words, NumberSet& ports) {
  const std::string_view test = words.take();
  const std::optional<uint32_t> port = port_number(words.take());
  if (!port) return false;
  if (test == "lt" && *port > 0) ports.add(NumberSet(0, *port - 1));
  if (test == "gt") ports.add(NumberSet(*port + 1, UINT16_MAX));
  if (test == "range") {
    const std::optional<uint32_t> last = port_number(words.take());
    if (last) ports.add(NumberSet(*port, *last));
    return last.has_value();
  }
  if (test != "eq" && test != "neq") return true;
  NumberSet listed(*port, *port);
  for (; const auto next = port_number(words.peek()); words.take())
    listed.add(NumberSet(*next, *next));
  if (test == "eq") ports.add(listed);
  if (test == "neq") {
    NumberSet others(0, UINT16_MAX);
    others.remove(listed);
    ports.add(others);
  }
  return true;
}

bool is_port_test(std::string_view word) { return is_one_of(word, "eq|neq|lt|gt|range"); }

class MatchReader {
 public:
  MatchReader(bool v6, const ObjectGroups& groups) : groups_(groups), match_{.v6 = v6} {}

  std::vector<PacketMatch> read(Words words) {
    // EOS may put conditions on the VLAN first.
    if (words.take("vlan")) {
      match_.over_approximated = true;
      while (words.take("inner") || starts_with_digit(words.peek())) {
        if (starts_with_digit(words.peek())) words.take();
      }
    }
    const std::string_view services = words.take("object-group") ? words.take() : "";
    const bool extended = !services.empty() || take_protocol(words, match_);
    if (!take_addresses(words, match_.sources)) return {};
    if (extended) {
      if (!take_ports(words, match_.source_ports) || !take_addresses(words, match_.destinations) ||
          !take_ports(words, match_.destination_ports)) {
        return {};
      }
      take_icmp(words, match_);
    }
    read_options(words);
    return services.empty() ? std::vector{match_} : with_services(services);
  }

 private:
  /// Calls `take` on the words of each member of a group, and of the groups within it. Whether the
  /// group is defined and every member was understood.
  bool for_each_member(std::string_view group, const std::function<bool(Words&)>& take) const {
    std::set<std::string_view> seen{group};
    for (std::vector<std::string_view> pending{group}; !pending.empty();) {
      const auto found = groups_.find(pending.back());
      pending.pop_back();
      if (found == groups_.end()) return false;
      for (const Statement& member : found->second.beneath) {
        Words words = member.words;
        if (!words.peek(1).empty()) words.take_number();
        if (words.take("group-object|object-group")) {
          if (seen.insert(words.peek()).second) pending.push_back(words.peek());
        } else if (!words.take("description|exit") && !take(words)) {
          return false;
        }
      }
    }
    return true;
  }

  static bool take_protocol(Words& words, PacketMatch& match) {
    if (words.take(match.v6 ? "ipv6|ip" : "ip|ipv4")) return true;
    std::optional<uint32_t> number = protocol_number(words.peek());
    if (!number) return false;
    if (words.take() == "icmp" && match.v6) number = kIcmpV6;
    match.protocols = NumberSet(*number, *number);
    return true;
  }

  bool take_addresses(Words& words, std::optional<Subnets>& subnets) {
    if (words.take("any|any4|any6")) return true;
    if (!words.take(kAddressGroup)) return take_subnet(words, subnets.emplace());
    subnets.emplace();
    if (!for_each_member(words.take(),
                         [&](Words& member) { return take_member(member, *subnets); })) {
      subnets.reset();
      match_.over_approximated = true;
    }
    return true;
  }

  /// In a group, IOS writes masks where NX-OS writes wildcards.
  bool take_member(Words& words, Subnets& subnets) {
    if (words.take("any")) {
      subnets.push_back({{.v6 = match_.v6}});
    } else if (words.take("range")) {
      const std::optional<IpAddress> first = words.take_address();
      const std::optional<IpAddress> last = words.take_address();
      if (!first || !last || first->v6 != last->v6) return false;
      add_range(*first, *last, subnets);
    } else if (const auto prefix =
                   words.peek(1) == "0.0.0.0" ? std::nullopt : words.take_prefix()) {
      subnets.push_back(*prefix);
    } else {
      return take_subnet(words, subnets);
    }
    return true;
  }

  bool take_subnet(Words& words, Subnets& subnets) {
    if (const std::optional<IpSubnet> prefix = parse_ip_subnet(words.peek())) {
      words.take();
      subnets.push_back(*prefix);
      return true;
    }
    const bool host = words.take("host");
    const std::optional<IpAddress> address = words.take_address();
    if (!address) return false;
    if (host || address->v6 || !starts_with_digit(words.peek())) {
      subnets.push_back({*address, address->width()});
      return true;
    }
    const std::optional<IpAddress> wildcard = words.take_address();
    if (wildcard) add_wildcard(address->bits, wildcard->bits, subnets);
    return wildcard.has_value();
  }

  void add_wildcard(uint32_t address, uint32_t wildcard, Subnets& subnets) {
    const int length = 32 - std::countr_one(wildcard);
    const uint32_t gaps = wildcard & (wildcard + 1);
    if (std::popcount(gaps) > kMostWildcardGaps) {
      match_.over_approximated = true;
      return subnets.push_back({{false, address}, std::countl_zero(wildcard)});
    }
    // Counts through every choice of the gaps' bits.
    uint32_t chosen = 0;
    do {
      subnets.push_back({{false, (address & ~wildcard) | chosen}, length});
      chosen = (chosen - gaps) & gaps;
    } while (chosen != 0);
  }

  bool take_ports(Words& words, std::optional<NumberSet>& ports) {
    if (is_port_test(words.peek())) return take_port_test(words, ports.emplace());
    if (!words.take("portgroup|port-group")) return true;
    ports.emplace();
    const auto take = [&](Words& member) {
      return is_port_test(member.peek()) && take_port_test(member, *ports);
    };
    if (!for_each_member(words.take(), take)) {
      ports.reset();
      match_.over_approximated = true;
    }
    return true;
  }

  static void take_icmp(Words& words, PacketMatch& match) {
    const uint32_t icmp = match.v6 ? kIcmpV6 : kIcmp;
    if (!match.protocols || !match.protocols->contains(icmp)) return;
    std::optional<IcmpMessage> message = icmp_message(words.peek(), match.v6);
    if (!message) return;
    words.take();
    if (!message->code) message->code = words.take_number(UINT8_MAX);
    match.icmp_types = NumberSet(message->type, message->type);
    if (message->code) match.icmp_codes = NumberSet(*message->code, *message->code);
  }

  /// Any word but these narrows the match in a way that the model cannot hold.
  void read_options(Words& words) {
    while (!words.empty() && !words.take("log|log-input")) {
      if (!words.take("sequence|counter|reflect|timeout")) match_.over_approximated = true;
      words.take();
    }
  }

  std::vector<PacketMatch> with_services(std::string_view group) {
    std::vector<PacketMatch> matches;
    const auto take = [&](Words& words) {
      PacketMatch& match = matches.emplace_back(match_);
      if (words.take("tcp-udp")) {
        match.protocols.emplace(kTcp, kTcp).add(NumberSet(kUdp, kUdp));
      } else if (!take_protocol(words, match)) {
        return false;
      }
      take_icmp(words, match);
      if (words.take("source") && !take_ports(words, match.source_ports)) return false;
      if (const std::optional<uint32_t> port = port_number(words.peek())) {
        match.destination_ports.emplace(*port, *port);
        words.take();
      }
      return take_ports(words, match.destination_ports) && words.empty();
    };
    if (for_each_member(group, take) && !matches.empty()) return matches;
    match_.over_approximated = true;
    return {match_};
  }

  const ObjectGroups& groups_;
  PacketMatch match_;
};

}  // namespace

std::vector<PacketMatch> read_packet_matches(Words words, bool v6, const ObjectGroups& groups) {
  return MatchReader(v6, groups).read(words);
}

}  // namespace trawl::ingest::cisco
