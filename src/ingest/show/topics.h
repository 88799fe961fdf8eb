#pragma once

#include "ingest/show/target.h"

// Each of these makes the sink that puts one kind of row into the model, whoever printed it.

namespace trawl::ingest::show {

using MakeSink = RowSink (*)(Target&);

// platform_rows.cpp
RowSink inventory_sink(Target& target);
RowSink version_sink(Target& target);

// interface_rows.cpp
RowSink interface_sink(Target& target);
RowSink hsrp_sink(Target& target);
RowSink vrrp_sink(Target& target);

// switching_rows.cpp
RowSink vrf_sink(Target& target);
RowSink vlan_sink(Target& target);
RowSink mac_sink(Target& target);

// neighbor_rows.cpp
RowSink arp_sink(Target& target);
RowSink cdp_sink(Target& target);
RowSink lldp_sink(Target& target);

// route_rows.cpp
RowSink route_sink(Target& target);

// protocol_rows.cpp
RowSink bgp_sink(Target& target);
RowSink ospf_sink(Target& target);

}  // namespace trawl::ingest::show
