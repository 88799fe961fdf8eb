#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show::cisco {

Rules routes() {
  const std::string vrf =
      "<%{lookup_vrf}|>< (!){inactive=yes}| (<source VRF {:word}|<nexthop in vrf |egress VRF "
      "|>{lookup_vrf}>)|>";
  const std::string way = "<<routing |>via <VTEP |>{next_hop}</{:number}|>" + vrf +
                          "|<is |>directly connected" + vrf + "|via {interface}" + vrf +
                          "|is a summary|>";
  const std::string rest = "<, {:age}|><, {interface}|>" + vrf +
                           "<$|~<(!){inactive=yes}|, receive{action=receive}|label {labels}>|>";
  const std::string metric = "<[{:word}] (source VRF {:word}) |[{:word}] |[{:word}]|>";
  const Rules rules = {
      {kItem, "_<[{:word}] |>via <VTEP |>{next_hop}</{:number}|>" + vrf + rest},
      {kEntry,
       "{code} {prefix}< {length:address}|>< (source VRF {:word})|><$|,$| is possibly down,$|"
       " [{:word}]<, tag {:number}|>$|<,|> &" +
           metric + way + rest + ">"},
      {kItem, "_" + metric + "<via {interface}|<is |>directly connected|routing via {next_hop}>" +
                  vrf + rest},
      {kItem, "_[{:word}]" + rest},
      {kDetail, "_<{:age}, |>{interface}$"},
      {kDetail, "_{:age}$"},
      {kHeading, "{classful} <{:address} |>is subnetted"},
      {kHeading, "{:prefix} <{:address} |>is variably subnetted{classful=}"},
      {kHeading, "<Routing Table:|VRF name:|VRF:> {vrf}{heading=yes}{classful=}"},
      {kHeading, "IPv6 Routing Table - <{vrf} - |>{:number} entries{heading=yes}"},
      {kHeading, "Gateway of last resort{heading=yes}"},
      {kEntry, "Default gateway is {next_hop}{prefix=0.0.0.0/0}{code=S}"},
      {kIgnored, "<Codes:|Default gateway|% No matching>"},
  };
  const Rules one_route = {
      {kEntry,
       "Routing entry for {prefix}<, {:number} known subnets{inactive=yes}|>{section=detail}"},
      {kDetail, "Known via \"{code:letters}", "detail"},
      {kItem,
       "<* |><{next_hop}|directly connected>" + vrf + "<~via {interface}|><~Backup{inactive=yes}|>",
       "detail"},
      {kIgnored, "_", "detail"},
  };
  return one_route + rules + unread_addresses() + Rules{{kUnread, "_<via |[>"}};
}

Rules nxos_routes() {
  const std::string way =
      "<{next_hop}</{:number}|>|{interface:name}><%{lookup_vrf}|><, {interface:name}|>";
  const Rules rules = {
      {kItem, "*via " + way + ", [{:word}], {:word}, {code:word}"},
      {kEntry, "{prefix}, <ubest|{:number} ucast>"},
      {kItem, "<**|>via {inactive=yes}"},
      {kHeading, "IP<v6|> <Route|Routing> Table for VRF \"{vrf}\"{heading=yes}"},
      {kUnread, "*via"},
      {kIgnored, "<recursive next hop|client-specific|MPLS[|BGP-EVPN|extended route|segid>"},
  };
  return rules + unread_addresses();
}

}  // namespace trawl::ingest::show::cisco
