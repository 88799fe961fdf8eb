#include "ingest/cisco/config_bgp.h"

#include <fmt/core.h>

#include "ingest/model/interface_name.h"

namespace trawl::ingest::cisco {
namespace {

struct Peer {
  Reading& reading;
  PeerSettings& self;
};

struct Process {
  Reading& reading;
  BgpPeers& peers;
  int64_t as_number;
  std::string_view vrf;  ///< That of the statements being read.

  Bgp& bgp() const { return reading.model.vrf(vrf).bgp_process(); }
};

void add_parent(Peer& peer, Match& m) {
  // On IOS XR a session group counts for more than a neighbour group.
  std::vector<std::string>& parents = peer.self.parents;
  const bool first = m.statement.words.contains("session-group");
  parents.emplace(first ? parents.begin() : parents.end(), m.word());
}

void set_update_source(Peer& peer, Match& m) {
  peer.self.local_address = m.rest.take_address();
  peer.self.update_source = m.rest.take_interface();
}

/// Reads the rest of a line about a neighbour or group, and the lines beneath it.
void read_peer(Reading& reading, PeerSettings& settings, const Statement& statement) {
  static const Rules<Peer> kRules{
      {"remote-as internal", [](Peer& p, Match&) { p.self.peer_type = "INTERNAL"; }},
      {"remote-as external", [](Peer& p, Match&) { p.self.peer_type = "EXTERNAL"; }},
      {"remote-as route-map|auto"},
      {"remote-as {as}", [](Peer& p, Match& m) { p.self.peer_as = m.number(); }},
      {"local-as inheritance-disable"},
      {"local-as {as}", [](Peer& p, Match& m) { p.self.local_as = m.number(); }},
      {"description", [](Peer& p, Match& m) { p.self.description = m.rest.text(); }},
      {"shutdown inheritance-disable", [](Peer& p, Match&) { p.self.enabled = true; }},
      {"shutdown", [](Peer& p, Match&) { p.self.enabled = false; }},
      {"no shutdown", [](Peer& p, Match&) { p.self.enabled = true; }},
      {"update-source", set_update_source},
      {"peer-group {word}", add_parent},
      {"peer group {word}", add_parent},
      {"inherit peer|peer-session {word}", add_parent},
      {"use neighbor-group|session-group {word}", add_parent},
  };
  Peer peer{reading, settings};
  kRules.apply(peer, statement);
  kRules.apply_beneath(peer, statement);
}

/// Whether a neighbour's name is a failed attempt at an address, rather than a group's.
bool resembles_address(std::string_view name) {
  const bool dotted = starts_with_digit(name) &&
                      name.find_first_not_of("0123456789.") == name.npos &&
                      name.find('.') != name.npos;
  return dotted || (name.find("::") != name.npos && name.find('/') == name.npos);
}

void read_neighbor(Process& process, Match& m) {
  if (const std::optional<IpAddress> address = parse_peer_address(m.word())) {
    PeerSettings& neighbor = process.peers.neighbor(process.vrf, *address);
    add_block_lines(neighbor.lines, m.statement);
    return read_peer(process.reading, neighbor, m.tail());
  }
  if (resembles_address(m.word())) {
    return process.reading.report(m.statement,
                                  fmt::format("expected an IP address, found \"{}\"", m.word()));
  }
  const bool is_port_block = !m.statement.beneath.empty() && !type_from_name(m.word()).empty();
  if (m.word() == "interface" || m.rest.peek() == "interface" || is_port_block) {
    return process.reading.report(
        m.statement,
        "a BGP neighbour on an interface is listed only if show output has its address");
  }
  // A line that sets nothing modelled must not hide the default VRF's group of that name.
  const bool sets =
      m.rest.contains("peer-group|group|remote-as|local-as|description|shutdown|update-source");
  if (sets) read_peer(process.reading, process.peers.group(process.vrf, m.word()), m.tail());
}

void read_group(Process& process, Match& m) {
  read_peer(process.reading, process.peers.group(process.vrf, m.word()), m.tail());
}

void enable_neighbor(Process& process, Match& m) {
  if (const std::optional<IpAddress> address = parse_peer_address(m.word())) {
    PeerSettings& neighbor = process.peers.neighbor(process.vrf, *address);
    neighbor.lines.push_back(m.statement.line);
    neighbor.enabled = true;
  }
}

const Rules<Process>& process_rules();

/// A block that is not indented lasts until the next of its kind, or its `exit-address-family`.
void enter_vrf(Process& process, Match& m) {
  const std::string_view outer = process.vrf;
  process.vrf = m.word();
  process.bgp().as_number = process.as_number;
  process_rules().apply_beneath(process, m.statement);
  if (!m.statement.beneath.empty()) process.vrf = outer;
}

const Rules<Process>& process_rules() {
  static const Rules<Process> kRules{
      {"neighbor {word}", read_neighbor},
      {"no neighbor {word} shutdown", enable_neighbor},
      {"template peer|peer-session {word}", read_group},
      {"neighbor-group|session-group {word}", read_group},
      {"vrf all"},
      {"vrf {word}", enter_vrf},
      {"address-family ipv4|ipv6 [unicast|multicast] vrf {word}", enter_vrf},
      {"address-family",
       [](Process& p, Match& m) { process_rules().apply_beneath(p, m.statement); }},
      {"bgp router-id vrf|auto-assign|interface"},
      {"[bgp] router-id {address}", [](Process& p, Match& m) { p.bgp().router_id = m.address(); }},
      {"local-as {as}",
       [](Process& p, Match& m) { p.peers.defaults(p.vrf).local_as = m.number(); }},
      {"[bgp] shutdown $", [](Process& p, Match&) { p.peers.defaults(p.vrf).enabled = false; }},
  };
  return kRules;
}

}  // namespace

void BgpReader::read(int64_t as_number, std::string_view vrf, const Statement& block) {
  if (vrf.empty()) vrf = kDefaultVrf;
  Process process{reading_, peers_, as_number, vrf};
  process.bgp().as_number = as_number;
  block.for_each_child([&](const Statement& child) {
    if (is_one_of(child.words.peek(), "address-family|exit-address-family")) process.vrf = vrf;
    process_rules().apply(process, child);
  });
}

}  // namespace trawl::ingest::cisco
