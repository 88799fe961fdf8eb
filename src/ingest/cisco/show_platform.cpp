#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show::cisco {

Rules version() {
  return {
      // IOS XE first prints its version with zeros added, on a line that none of these match.
      {kDetail, "Cisco IOS XR Software, Version <{version}[|{version}>"},
      {kDetail, "<Cisco IOS Software|IOS (tm)>~ Version {version}"},
      {kDetail, "<NXOS|system>: version {version}"},
      {kDetail, "<Kernel|System> uptime is {uptime}"},
      {kIgnored, "Switch <u|U>ptime"},
      {kDetail, "{hostname} uptime is {uptime}"},
      {kDetail, "Device name: {hostname}"},
      {kDetail, "cisco Nexus< {:number}|{:number}|> {model} ~<C|c>hassis"},
      {kDetail, "<c|C>isco {model:text} <Series |>(~<processor|bytes of>"},
      {kDetail, "Processor <b|B>oard ID {serial}"},
      {kEntry, "Model <N|n>umber : {part_id}{serial=}"},
      {kDetail, "System <Serial Number|serial number> : {serial}"},
  };
}

Rules inventory() {
  return {
      {kEntry, "<NAME|Name>: {name}<,|> <DESCR|Descr>: <{description}|>"},
      {kDetail, "PID: <|{part_id:text}>< |><,|> VID: <|{revision:text}>< |><,|> SN: <{serial}|>"},
      {kUnread, "<NAME|PID>:"},
  };
}

}  // namespace trawl::ingest::show::cisco
