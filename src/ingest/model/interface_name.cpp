#include "ingest/model/interface_name.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/blanks.h"
#include "ingest/capture/command.h"

namespace trawl::ingest {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

constexpr Constant kEthernet = "IF_ETHERNET";

struct Family {
  std::string_view full;
  std::string_view brief;  ///< Empty where the platform does not abbreviate.
  Constant type;
  std::string_view other_spellings = {};
};

/// A family with a `brief` form also goes by any start of its full name that no earlier one took.
constexpr auto kFamilies = std::to_array<Family>({
    {"Ethernet", "Et", kEthernet},
    {"GigabitEthernet", "Gi", kEthernet, "ge gige"},
    {"FastEthernet", "Fa", kEthernet, "fe"},
    {"TenGigabitEthernet", "Te", kEthernet, "tengige"},
    {"TwoGigabitEthernet", "Tw", kEthernet},
    {"TwentyFiveGigE", "Twe", kEthernet, "tf twentyfivegigabitethernet"},
    {"FiveGigabitEthernet", "Fi", kEthernet},
    {"FortyGigabitEthernet", "Fo", kEthernet, "fortygige"},
    {"FiftyGigE", "Fif", kEthernet, "fiftygigabitethernet"},
    {"HundredGigE", "Hu", kEthernet, "hundredgigabitethernet"},
    {"TwoHundredGigE", "TH", kEthernet},
    {"FourHundredGigE", "FH", kEthernet, "fourhundredgigabitethernet"},
    {"AppGigabitEthernet", "Ap", kEthernet},
    {"Management", "Ma", kEthernet},
    {"MgmtEth", "Mg", kEthernet},
    {"Loopback", "Lo", "IF_LOOPBACK"},
    {"Vlan", "Vl", "IF_ROUTED_VLAN"},
    {"Port-channel", "Po", "IF_AGGREGATE", "portchannel"},
    {"Bundle-Ether", "BE", "IF_AGGREGATE"},
    {"Tunnel", "Tu", "IF_TUNNEL_UNKNOWN"},
    {"tunnel-ip", "ti", "IF_TUNNEL_UNKNOWN"},
    {"tunnel-te", "tt", "IF_TE_TUNNEL"},
    {"Vxlan", "Vx", "IF_TUNNEL_VXLAN"},
    {"BVI", "BV", "IF_BRIDGE"},
    {"BDI", "BD", "IF_BRIDGE"},
    {"Serial", "Se", ""},
    {"Dialer", "Di", ""},
    {"Multilink", "Mu", ""},
    {"Cellular", "Ce", ""},
    {"Virtual-Access", "Vi", ""},
    {"Virtual-Template", "Vt", ""},
    {"Null", "Nu", ""},
    {"POS", "", "IF_SONET"},
    {"nve", "", "IF_TUNNEL_VXLAN"},
    {"mgmt", "", kEthernet},
    // Junos
    {"ge-", "", kEthernet},
    {"xe-", "", kEthernet},
    {"et-", "", kEthernet},
    {"fe-", "", kEthernet},
    {"mge-", "", kEthernet},
    {"em", "", kEthernet},
    {"me", "", kEthernet},
    {"vme", "", kEthernet},
    {"fxp", "", kEthernet},
    {"ae", "", "IF_AGGREGATE"},
    {"reth", "", "IF_AGGREGATE"},
    {"irb", "", "IF_ROUTED_VLAN"},
    {"so-", "", "IF_SONET"},
    {"gr-", "", "IF_TUNNEL_GRE4"},
    {"ip-", "", "IF_TUNNEL_IP_IN_IP"},
    {"st", "", "IF_TUNNEL_IPSEC"},
    // Linux and others
    {"swp", "", kEthernet},
    {"ens", "", kEthernet},
    {"enp", "", kEthernet},
    {"eno", "", kEthernet},
    {"port", "", kEthernet},
    {"bond", "", "IF_AGGREGATE"},
    {"br", "", "IF_BRIDGE"},
    {"bridge", "", "IF_BRIDGE"},
});

std::unordered_map<std::string, const Family*> index_families() {
  std::unordered_map<std::string, const Family*> index;
  for (const Family& family : kFamilies) {
    index.emplace(lower_case(family.full), &family);
    if (!family.brief.empty()) index.emplace(lower_case(family.brief), &family);
    for (std::string_view rest = family.other_spellings; !rest.empty();) {
      index.emplace(take_token(rest), &family);
    }
  }
  for (const Family& family : kFamilies) {
    for (size_t size = 1; !family.brief.empty() && size < family.full.size(); ++size) {
      index.emplace(lower_case(family.full.substr(0, size)), &family);
    }
  }
  return index;
}

struct NameParts {
  const Family* family;  ///< Null if the name is of none.
  std::string_view position;
};

NameParts split(std::string_view name) {
  static const auto kIndex = index_families();
  const size_t end =
      std::ranges::find_if(name, [](char c) { return is_digit(c) || c == '.'; }) - name.begin();
  // Names of one family come in a row.
  thread_local std::pair<std::string, const Family*> last;
  if (name.substr(0, end) != last.first) {
    const auto found = kIndex.find(lower_case(trim(name.substr(0, end))));
    last = {std::string(name.substr(0, end)), found == kIndex.end() ? nullptr : found->second};
  }
  return {last.second, name.substr(end)};
}

}  // namespace

std::string interface_key(std::string_view name) {
  const auto [family, position] = split(name);
  if (family == nullptr || position.empty()) return lower_case(name);
  std::string key(family->brief.empty() ? family->full : family->brief);
  key += position;
  std::ranges::transform(key, key.begin(), lower);
  return key;
}

bool has_cisco_family(std::string_view name) {
  const Family* family = split(name).family;
  return family != nullptr && !family->brief.empty();
}

void for_each_cisco_spelling(std::string_view name,
                             const std::function<void(std::string_view)>& visit) {
  const auto [family, position] = split(name);
  if (family == nullptr || family->brief.empty() || position.empty()) return;
  std::string spelling;
  const auto add = [&, end = position](std::string_view start) {
    visit(spelling.assign(start).append(end));
    std::ranges::transform(spelling, spelling.begin(), lower);
    visit(spelling);
  };
  add(family->full);
  add(family->brief);
  if (family == kFamilies.data()) add("Eth");
}

std::string_view parent_name(std::string_view name) {
  const size_t rest = name.size() - trailing_number(name).size();
  if (rest < 2 || rest == name.size() || name[rest - 1] != '.') return {};
  return name.substr(0, rest - 1);
}

Constant type_from_name(std::string_view name) {
  const auto [family, position] = split(name);
  if (family == nullptr) return {};
  // Without a number, only a few names are more than a word that a user chose.
  const bool named = !position.empty() || name == "lo" || name == "bridge" || name == "vme";
  return named ? family->type : Constant();
}

std::string_view trailing_number(std::string_view name) {
  return {std::find_if_not(name.rbegin(), name.rend(), is_digit).base(), name.end()};
}

}  // namespace trawl::ingest
