#pragma once

#include "ingest/show/json_rows.h"

// What EOS prints with `| json`.

namespace trawl::ingest::show::arista {

JsonScopes version_json();
JsonScopes inventory_json();
JsonScopes vrfs_json();
JsonScopes interfaces_json();
JsonScopes vrrp_json();
JsonScopes vlans_json();
JsonScopes lldp_json();
JsonScopes bgp_json();
JsonScopes ospf_json();
JsonScopes arp_json();
JsonScopes mac_json();
JsonScopes routes_json();

}  // namespace trawl::ingest::show::arista
