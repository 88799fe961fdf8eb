#include "ingest/show/commands.h"

namespace trawl::ingest::show {
namespace {

Rules routes() {
  const Rules rules = {
      {kHeading, "Route Table (<Router: Base{vrf=}|<Router|Service>: {vrf}>){heading=yes}"},
      {kEntry,
       "^{prefix} <[{:word}] |><Blackh{drop=yes}{:token} {code:word}|"
       "{:letters} <Local{code=direct}|{code:word}>>"},
      {kItem, "_<{next_hop}|Black Hole|{interface:token}> <~ |>{:number}$"},
  };
  return rules + unread_addresses();
}

}  // namespace

std::span<const Command> sros_commands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {"router route table ipv6?", kRoutes, routes},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
