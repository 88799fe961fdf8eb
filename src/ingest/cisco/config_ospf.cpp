#include "ingest/cisco/config_ospf.h"

#include <set>

namespace trawl::ingest::cisco {
namespace {

struct Network {
  std::string_view vrf;
  int length;
  IpAddress first;
  friend auto operator<=>(const Network&, const Network&) = default;
};

/// What the blocks say that takes effect once all are read.
struct Findings {
  std::map<Network, OspfAreaKey> networks;
  std::map<std::string_view, std::string_view> process_by_vrf;
  std::set<std::pair<std::string_view, std::string_view>> redistributing;  ///< VRF and process.
};

struct Process {
  Reading& reading;
  Findings& findings;
  std::string_view id;
  std::string_view vrf;
  int64_t area_id = 0;  ///< Within an `area` statement.
  std::optional<int64_t> cost;

  OspfAreaKey key(int64_t area) const { return {std::string(id), area}; }
  OspfArea& area(int64_t area) const { return reading.model.vrf(vrf).ospf_areas[key(area)]; }
};

void add_network(Process& process, const IpSubnet& prefix, int64_t area) {
  process.area(area);
  process.findings.networks.try_emplace({process.vrf, prefix.length, prefix.first()},
                                        process.key(area));
}

void add_wildcard_network(Process& process, Match& m) {
  const auto wildcard = static_cast<uint32_t>(m.address(1).bits);
  // IOS takes a mask in place of a wildcard too.
  const std::optional<int> length =
      mask_length(~wildcard) ? mask_length(~wildcard) : mask_length(wildcard);
  if (!length) return process.reading.report(m.statement, "expected a wildcard without gaps");
  add_network(process, {m.address(), *length}, m.number(2));
}

void add_interface(Process& process, Match& m) {
  if (m.rest.empty()) return;
  Interface& interface = process.reading.model.interfaces[m.rest.take_interface()];
  interface.ospf_process = process.id;
  interface.ospf_area = process.area_id;
  interface.ospf_cost = process.cost;
  m.statement.for_each_child([&](const Statement& child) {
    if (Words words = child.words; words.take("cost")) interface.ospf_cost = words.take_number();
  });
}

void set_area_type(Process& process, Match& m) {
  Constant& type = process.area(process.area_id).type;
  const bool total = m.rest.contains("no-summary") || type.starts_with("TOTALLY");
  if (m.word() == "stub") type = total ? "TOTALLY_STUBBY" : "STUB";
  if (m.word() == "nssa") type = total ? "TOTALLY_NSSA" : "NSSA";
}

void set_cost(Process& process, Match& m) { process.cost = m.number(); }

void read_area(Process& process, Match& m) {
  static const Rules<Process> kRules{
      {"{stub|nssa}", set_area_type},
      {"cost {number}", set_cost},
      {"interface", add_interface},
  };
  Process inner = process;
  inner.area(inner.area_id = m.number());
  kRules.apply(inner, m.tail());
  kRules.apply_beneath(inner, m.statement);
}

void read_process(Process process, const Statement& block) {
  static const Rules<Process> kRules{
      {"network point-to-point|point-to-multipoint|broadcast|non-broadcast"},
      {"network {address} {address} area {area}", add_wildcard_network},
      {"network {prefix} area {area}",
       [](Process& p, Match& m) { add_network(p, m.prefix(), m.number(1)); }},
      {"area {area}", read_area},
      {"cost {number}", set_cost},
      {"redistribute|default-information",
       [](Process& p, Match&) { p.findings.redistributing.emplace(p.vrf, p.id); }},
      {"vrf {word}",
       [](Process& p, Match& m) {
         read_process({p.reading, p.findings, p.id, m.word()}, m.statement);
       }},
  };
  process.findings.process_by_vrf.try_emplace(process.vrf, process.id);
  kRules.apply_beneath(process, block);
}

/// The area of the longest `network` that holds the interface's primary address.
const OspfAreaKey* area_by_network(const Interface& interface, const Findings& findings) {
  if (interface.addresses.empty() || findings.networks.empty()) return nullptr;
  const IpAddress& primary = interface.addresses.front().address;
  for (int length = primary.v6 ? -1 : 32; length >= 0; --length) {
    const auto found =
        findings.networks.find({vrf_name(interface), length, IpSubnet{primary, length}.first()});
    if (found != findings.networks.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

void OspfReader::finish() {
  Findings findings;
  for (const Block& block : blocks_) {
    read_process({reading_, findings, block.process, block.vrf}, block.statement);
  }
  DeviceModel& model = reading_.model;
  for (Interface& interface : model.interfaces) {
    if (interface.ospf_area) {
      if (interface.ospf_process.empty()) {
        interface.ospf_process = findings.process_by_vrf[vrf_name(interface)];
      }
      model.vrf(interface.vrf).ospf_areas[{interface.ospf_process, interface.ospf_area}];
    } else if (const OspfAreaKey* key = area_by_network(interface, findings)) {
      interface.ospf_process = key->process;
      interface.ospf_area = key->id;
    }
  }
  for (auto& [name, vrf] : model.vrfs) {
    for (auto& [key, area] : vrf.ospf_areas) {
      area.redistributes = findings.redistributing.contains({name, key.process});
    }
  }
}

}  // namespace trawl::ingest::cisco
