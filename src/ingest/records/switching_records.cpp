#include "ingest/records/switching_records.h"

#include <algorithm>

#include "ingest/model/interface_layout.h"
#include "ingest/records/shared_records.h"

namespace trawl::ingest {
namespace {

/// By VLAN, the names of its ports as words. A trunk carries only VLANs that are declared.
std::map<int64_t, std::vector<Word>> find_members(const DeviceModel& model, Arena& arena) {
  std::map<int64_t, std::vector<Word>> members;
  std::unordered_map<std::string_view, Word> words;
  const auto word_for = [&](std::string_view name) {
    const auto [place, added] = words.try_emplace(name);
    return added ? place->second = make_bytes(arena, name) : place->second;
  };
  for (const Interface& port : model.interfaces) {
    if (!port.switchport) continue;
    const Switchport& switchport = *port.switchport;
    const Word name = word_for(port.name);
    if (switchport.mode != "TRUNK") {
      if (switchport.access_vlan) members[*switchport.access_vlan].push_back(name);
      if (switchport.voice_vlan && switchport.voice_vlan != switchport.access_vlan) {
        members[*switchport.voice_vlan].push_back(name);
      }
      continue;
    }
    for (const auto& [id, vlan] : model.vlans) {
      if (!switchport.trunk_vlans || switchport.trunk_vlans->contains(id)) {
        members[id].push_back(name);
      }
    }
  }
  for (const auto& [id, vlan] : model.vlans) {
    for (const std::string& member : vlan.members) {
      const Word name = word_for(place_of(model.interfaces, member).iface);
      if (std::ranges::count(members[id], name) == 0) members[id].push_back(name);
    }
  }
  return members;
}

}  // namespace

std::vector<Word> declared_vlan_records(const DeviceModel& model, Arena& arena) {
  std::map<std::string_view, NumberSet> by_name;
  for (const auto& [id, vlan] : model.vlans) by_name[vlan.name].add(NumberSet(id, id));
  std::vector<Word> records;
  records.reserve(by_name.size());
  for (const auto& [name, ids] : by_name) {
    records.push_back(
        RecordBuilder("NamedVlanCollection", arena)
            .set_known_text("name", name)
            .set_each("ranges", ids.ranges(),
                      [&](NumberRange range) { return range_record("VlanRange", range, arena); })
            .build());
  }
  return records;
}

std::vector<Word> carried_vlan_records(const DeviceModel& model, Arena& arena) {
  std::vector<Word> records;
  for (const auto& [id, names] : find_members(model, arena)) {
    RecordBuilder vlan("Vlan", arena);
    if (const auto declared = model.vlans.find(id); declared != model.vlans.end()) {
      vlan.set_known_text("name", declared->second.name);
    }
    records.push_back(vlan.set_number("vlanId", id).set_list("memberNames", names).build());
  }
  return records;
}

Word mac_table_record(const DeviceModel& model, Arena& arena) {
  std::vector<Word> port_lists;
  for (const std::vector<std::string>& names : model.mac_table.port_lists) {
    const NewWords list = allocate_list(arena, names.size());
    std::ranges::transform(names, list.parts.begin(), [&](std::string_view name) {
      const InterfacePlace place = place_of(model.interfaces, name);
      return RecordBuilder("MacEntryInterfaceInfo", arena)
          .set_text("interfaceName", place.iface)
          .set_known_text("subinterfaceName", place.subinterface)
          .build();
    });
    port_lists.push_back(names.empty() ? kNull : list.word);
  }
  static const Word kStatic = constant_of("MacEntryType", "STATIC");
  static const Word kDynamic = constant_of("MacEntryType", "DYNAMIC");
  static const Word kTunnelled = constant_of("MacEntrySourceType", "VXLAN");
  static const Word kLocal = constant_of("MacEntrySourceType", "LOCAL");
  const RowMaker make("MacEntry", {"macAddress", "vlan", "interfaces", "entryType", "sourceType"},
                      arena);
  const auto entry = [&](const MacTable::Entry& each) {
    return make({static_cast<Word>(each.address.bits),
                 each.vlan ? make_integer(arena, *each.vlan) : kNull, port_lists[each.ports],
                 each.is_static ? kStatic : kDynamic, each.is_tunnelled ? kTunnelled : kLocal});
  };
  return RecordBuilder("NetworkInstanceFdb", arena)
      .set_each("macEntries", model.mac_table.entries, entry)
      .build();
}

}  // namespace trawl::ingest
