#include "ingest/show/commands.h"

namespace trawl::ingest::show {
namespace {

Rules version() {
  return {
      {kDetail, "^Version: {model} v{version}"},
      {kDetail, "Serial-Number: {serial}"},
      {kDetail, "Hostname: {hostname}"},
  };
}

Rules routes() {
  const std::string hop =
      "<[{:word}] |><via <{next_hop}|{interface:name}>|is directly connected|is a "
      "summary{drop=yes}>"
      "<, Null{drop=yes}|~, {interface:name}|>";
  const Rules rules = {
      {kHeading, "Routing table for VRF=<0${vrf=}|{vrf}>{heading=yes}"},
      {kItem, "_<[{:word}] via {next_hop}|is directly connected><~, {interface:name}|>"},
      {kEntry, "{code} {prefix} &" + hop},
      {kIgnored, "Codes:"},
  };
  return rules + unread_addresses();
}

}  // namespace

std::span<const Command> fortios_commands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {"system status", kVersion, version},
      {"router info routing table all", kRoutes, routes},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
