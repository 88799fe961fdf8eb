#include "ingest/show/commands.h"

namespace trawl::ingest::show {
namespace {

Rules version() {
  return {
      {kDetail, "hostname: {hostname}"}, {kDetail, "model: {model}"},
      {kDetail, "serial: {serial}"},     {kDetail, "sw-version: {version}"},
      {kDetail, "uptime: {uptime}"},
  };
}

Rules routes() {
  const std::string start =
      "^{prefix} <{next_hop}|discard{drop=yes}|vr {lookup_vrf}> <{:number} |>";
  const Rules rules = {
      {kHeading, "VIRTUAL ROUTER: {vrf:text} (id{heading=yes}"},
      {kEntry, start + "A< |?>H{code=local}"},
      {kEntry, start + "A< |?>{code:letters}<~ {interface}|>"},
      // Without the flag A, a route is not in use.
      {kIgnored, "^{:prefix} <{:address}|discard|vr {:token}> <{:number} |><\\~|?|{:letters}>"},
  };
  return rules + unread_addresses();
}

}  // namespace

std::span<const Command> panos_commands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {"system info", kVersion, version},
      {"routing route", kRoutes, routes},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
