#pragma once

#include "ingest/show/json_rows.h"

// What Junos prints with `| display json`.

namespace trawl::ingest::show::juniper {

JsonScopes version_json();
JsonScopes uptime_json();
JsonScopes hardware_json();
JsonScopes instances_json();
JsonScopes interfaces_json();
JsonScopes vlans_json();
JsonScopes lldp_json();
JsonScopes bgp_json();
JsonScopes ospf_json();
JsonScopes arp_json();
JsonScopes mac_json();
JsonScopes routes_json();

}  // namespace trawl::ingest::show::juniper
