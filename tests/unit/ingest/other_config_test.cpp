#include "configured_device.h"

namespace trawl::ingest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(JunosConfig, AppliesGroupsRangesAndInactive) {
  const ConfiguredDevice r("", R"(
groups {
    jumbo { interfaces { <ge-*> { mtu 9014; description "from group"; } } }
    small { interfaces { <*> { mtu 1014; } } }
    re0 { interfaces { fxp0 { unit 0 { family inet { address 192.0.2.1/24; } } } } }
    re1 { interfaces { fxp0 { unit 0 { family inet { address 192.0.2.2/24; } } } } }
}
apply-groups [ re0 re1 ];
interfaces {
    apply-groups [ jumbo small ];
    interface-range users {
        member ge-0/1/[0-1];
        member-range ge-0/2/4 to ge-0/2/4;
        unit 0 { family ethernet-switching { vlan { members staff; } } }
    }
    /* uplink; { */
    ge-0/0/0 {
        mtu 2014;
        description "a; b";
        unit 0 {
            family inet {
                address 10.0.0.2/24 { vrrp-group 1 { virtual-address 10.0.0.1; } }
                inactive: address 10.0.9.2/24;
            }
        }
    }
    ge-0/0/1 { apply-groups-except jumbo; disable; }
    inactive: ge-0/0/2 { unit 0 { family inet { address 10.0.8.1/24; } } }
}
vlans { staff { vlan-id 30; } }
)");
  EXPECT_EQ(r["interfaces.name"], "ge-0/0/0 ge-0/0/1 ge-0/1/0 ge-0/1/1 ge-0/2/4 fxp0");
  EXPECT_EQ(r["interfaces.mtu"], "2000 1000 9000 9000 9000 null");
  EXPECT_THAT(r["interfaces.description"], testing::StartsWith("a; b null from group"));
  EXPECT_EQ(r["interfaces.adminStatus"], "UP DOWN UP UP UP UP");
  EXPECT_EQ(r[kSwitched + "accessVlan"], "null null 30 30 30 null");
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.2 192.0.2.1");
  EXPECT_EQ(r[kIpv4 + "fhrpAddresses.ip"], "10.0.0.1");
  EXPECT_THAT(r.notes(), IsEmpty());
}

TEST(JunosConfig, ReadsSetCommands) {
  const ConfiguredDevice r("", R"(
set interfaces xe-0/0/0 ether-options 802.3ad ae1
set interfaces ae1 unit 0 family ethernet-switching interface-mode trunk
set interfaces ae1 unit 0 family ethernet-switching vlan members [ staff 40 ]
set interfaces irb unit 7 family inet address 10.0.3.1/24
set interfaces irb unit 7 family inet address 10.0.4.1/24
delete interfaces irb unit 7 family inet address 10.0.4.1/24
set interfaces lo0 unit 0 family inet address 10.0.0.1
set vlans staff vlan-id 30
set vlans staff l3-interface irb.7
set routing-options autonomous-system 1
set routing-instances red instance-type vrf
set routing-instances red interface irb.7
set routing-instances red routing-options static route 0/0 next-hop [ 10.0.3.8 10.0.3.9 ]
set routing-instances red routing-options static route 10.9.0.0/16 next-table inet.0
set protocols bgp group core type internal
set protocols bgp group core neighbor 10.0.0.2
set protocols bgp group core neighbor 10.0.0.3
deactivate protocols bgp group core neighbor 10.0.0.3
set protocols bgp group up peer-as 2
set protocols bgp group up neighbor 10.1.0.1 shutdown
set protocols ospf area 0.0.0.5 nssa
)");
  EXPECT_EQ(r["interfaces.name"], "xe-0/0/0 ae1 irb irb.7 lo0");
  EXPECT_EQ(r[kSwitched + "trunkVlans"], "null [ID(30), ID(40)] null null null");
  EXPECT_EQ(r["interfaces.aggregation.memberNames"], "null [xe-0/0/0] null null null");
  EXPECT_EQ(r["interfaces.routedVlan.vlan"], "null null null 30 null");
  EXPECT_EQ(r["interfaces.routedVlan.ipv4.addresses.ip"], "null null null 10.0.3.1 null");
  EXPECT_EQ(r["interfaces.routedVlan.networkInstanceName"], "null null null red null");
  EXPECT_EQ(r[kIpv4 + "addresses.prefixLength"], "32");
  EXPECT_EQ(r[kRoutes + "nextHops.nextHopType"], "null REMOTE REMOTE VRF_FORWARDED");
  EXPECT_EQ(r[kPeers + "peerAS"], "1 2 null null");
  EXPECT_EQ(r[kPeers + "enabled"], "true false null null");
  EXPECT_EQ(r[kAreas + "areaType"], "null NSSA null");
}

TEST(JunosConfig, ReadsFilters) {
  const ConfiguredDevice r("JUNOS", R"(
set interfaces lo0 unit 0 family inet filter input protect
set firewall family inet filter protect term bgp from source-prefix-list peers
set firewall family inet filter protect term bgp from protocol tcp
set firewall family inet filter protect term bgp from port bgp
set firewall family inet filter protect term flags from tcp-established
set firewall family inet filter protect term flags from destination-port 1024-2047
set firewall family inet filter protect term rest then discard
set policy-options prefix-list peers 10.0.0.0/24
)");
  EXPECT_EQ(r["interfaces.subinterfaces.acls.inboundAclNames"], "[protect]");
  EXPECT_EQ(r["aclEntries.description"], "bgp bgp flags rest");
  EXPECT_EQ(r["aclEntries.action"], "PERMIT PERMIT PERMIT DENY");
  EXPECT_EQ(r[kHeader + "ipv4Src"], "[10.0.0.0/24] [10.0.0.0/24] [0.0.0.0/0] [0.0.0.0/0]");
  EXPECT_EQ(r[kHeader + "tpSrc.start"], "179 0 0 0");
  EXPECT_EQ(r[kHeader + "tpDst.start"], "0 179 1024 0");
  EXPECT_EQ(r[kHeader + "overApproximated"], "false false true false");
}

TEST(JunosConfig, ReportsMistakesAndOpenBraces) {
  const ConfiguredDevice r("JUNOS",
                           "interfaces {\n  lo0 {\n    unit 0 {\n      family inet {\n"
                           "        address 10.0.0.999/32;\n");
  EXPECT_THAT(r["snapshotInfo.result"], HasSubstr("collectionFailed"));
  EXPECT_THAT(r.notes(), ElementsAre(HasSubstr("cut off"), HasSubstr("5: expected an IP address")));
  const ConfiguredDevice deep(
      "JUNOS", "interfaces {" + [] {
        std::string blocks;
        for (int i = 0; i < 300; ++i) blocks += " a {";
        return blocks;
      }());
  EXPECT_THAT(deep["snapshotInfo.result"], HasSubstr("processingFailed"));
}

constexpr std::string_view kInterfacesFile = R"(
auto eth0
iface eth0 inet static
address 192.0.2.5
netmask 255.255.255.0
gateway 192.0.2.1
iface bond1
    bond-slaves glob swp1-2
# servers
    bridge-access 20
iface bridge
    bridge-vlan-aware yes
    bridge-ports bond1 swp3
    bridge-vids 10 20
iface vlan10
    address 10.0.1.2/24
    address-virtual 00:00:5e:00:01:01 10.0.1.1/24
    vrf red
)";

constexpr std::string_view kFrrFile = R"(frr version 8.4
hostname leaf
vrf red
 ip route 10.9.0.0/16 blackhole
exit-vrf
interface swp4
 ip address 10.0.4.1/31
router bgp 1 vrf red
 neighbor 10.0.1.3 remote-as internal
 neighbor swp5 interface remote-as external
)";

TEST(FrrConfig, ReadsBothFilesInOne) {
  const ConfiguredDevice r("", std::string(kInterfacesFile).append(kFrrFile));
  EXPECT_EQ(r["interfaces.name"], "swp4 eth0 bond1 swp1 swp2 bridge swp3 vlan10");
  EXPECT_EQ(r[kIpv4 + "addresses.prefixLength"], "31 24");
  EXPECT_EQ(r[kSwitched + "interfaceMode"], "null null ACCESS null null null TRUNK null");
  EXPECT_THAT(r["interfaces.aggregation.memberNames"], HasSubstr("[swp1, swp2]"));
  EXPECT_THAT(r["interfaces.routedVlan.ipv4.fhrpAddresses.ip"], HasSubstr("10.0.1.1"));
  EXPECT_EQ(r[kRoutes + "nextHops.nextHopType"], "REMOTE DROP");
  EXPECT_EQ(r[kPeers + "peerAS"], "null 1 null");
  EXPECT_THAT(r.notes(), ElementsAre(HasSubstr("28: a BGP neighbour on an interface")));
}

TEST(FrrConfig, ReadsBothFilesOfAFolder) {
  const ScratchFolder folder;
  folder.write("leaf/interfaces", kInterfacesFile);
  folder.write("leaf/frr.conf", kFrrFile);
  const Opened opened = open_snapshot(folder.path());
  EXPECT_THAT(texts_at(opened, "devices.files.configFile"), ElementsAre("frr.conf"));
  EXPECT_THAT(texts_at(opened, "devices." + kIpv4 + "addresses.ip"),
              ElementsAre("192.0.2.5", "10.0.4.1"));
  EXPECT_THAT(notes_of(opened), ElementsAre(HasSubstr("a BGP neighbour on an interface")));
}

TEST(NvueConfig, CommandsAndYamlGiveTheSameModel) {
  const ConfiguredDevice commands("", R"(nv set bridge domain br_default vlan 10,20
nv set interface bond1 bond member swp1-2
nv set interface bond1 bridge domain br_default access 10
nv set interface swp3 description 'to the spine'
nv set interface swp3 ip address 192.0.2.1/31
nv set interface vlan10 ip vrr address 10.0.1.1/24
nv set router bgp autonomous-system 65001
nv set system hostname leaf
nv set vrf default router bgp neighbor 192.0.2.0 peer-group up
nv set vrf default router bgp neighbor swp4 remote-as external
nv set vrf default router bgp peer-group up remote-as internal
nv set vrf default router static 10.9.0.0/16 via 192.0.2.0 type ipv4-address
)");
  const ConfiguredDevice yaml("", R"(- header:
    model: VX
- set:
    bridge:
      domain:
        br_default:
          vlan:
            '10': {}
            '20': {}
    interface:
      bond1:
        bond:
          member:
            swp1: {}
            swp2: {}
        bridge:
          domain:
            br_default:
              access: 10
      swp3:
        description: to the spine
        ip:
          address:
            192.0.2.1/31: {}
      vlan10:
        ip:
          vrr:
            address:
              10.0.1.1/24: {}
    router:
      bgp:
        autonomous-system: 65001
    system:
      hostname: leaf
    vrf:
      default:
        router:
          bgp:
            neighbor:
              192.0.2.0:
                peer-group: up
              swp4:
                remote-as: external
            peer-group:
              up:
                remote-as: internal
          static:
            10.9.0.0/16:
              via:
                192.0.2.0:
                  type: ipv4-address
)");
  for (const ConfiguredDevice* device : {&commands, &yaml}) {
    const ConfiguredDevice& r = *device;
    EXPECT_EQ(r["name"], "leaf");
    EXPECT_EQ(r[kIpv4 + "addresses.ip"], "192.0.2.1");
    EXPECT_THAT(r["interfaces.description"], HasSubstr("null to the spine null"));
    EXPECT_THAT(r["interfaces.aggregation.memberNames"], HasSubstr("[swp1, swp2]"));
    EXPECT_THAT(r[kSwitched + "accessVlan"], HasSubstr("10"));
    EXPECT_THAT(r["interfaces.routedVlan.ipv4.fhrpAddresses.ip"], HasSubstr("10.0.1.1"));
    EXPECT_EQ(r[kRoutes + "nextHops.ipAddress"], "192.0.2.0");
    EXPECT_EQ(r[kPeers + "peerAS"], "65001 null");
    EXPECT_THAT(r.notes(), ElementsAre(HasSubstr("the BGP neighbour on swp4")));
  }
}

TEST(JunosConfig, CommandsThatStopBeforeTheirPoliciesAreReported) {
  const std::string start = "set version 21.4R1\nset protocols bgp group up export own\n";
  EXPECT_THAT(ConfiguredDevice("", start).notes(),
              ElementsAre("2: this may be cut off: it uses the policy own, and defines no policy"));
  EXPECT_THAT(
      ConfiguredDevice("", start + "set policy-options policy-statement own then accept\n").notes(),
      ElementsAre());
}

TEST(FortiosConfig, GivesAddressesRoutesAndNeighbours) {
  const ConfiguredDevice r("", R"(config system interface
    edit "port1"
        set ip 10.0.0.1 255.255.255.0
        config secondaryip
            edit 1
                set ip 10.0.1.1 255.255.255.0
            next
        end
    next
end
config router static
    edit 1
        set gateway 10.0.0.9
    next
end
config router bgp
    config neighbor
        edit "10.0.0.2"
            set remote-as 2
        next
    end
end
)");
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.1 10.0.1.1");
  EXPECT_EQ(r[kRoutes + "prefix"], "0.0.0.0/0");
  EXPECT_EQ(r[kPeers + "peerAS"], "2 null");
}

TEST(PanOsConfig, GivesAddressesRoutesAndNeighbours) {
  const ConfiguredDevice r("", R"(
set network interface ethernet ethernet1/1 layer3 units ethernet1/1.5 ip inside
set network virtual-router default routing-table ip static-route up destination 0.0.0.0/0
set network virtual-router default routing-table ip static-route up nexthop ip-address 10.0.0.9
set network virtual-router default protocol bgp peer-group G peer p peer-address ip 10.0.0.2
set address inside ip-netmask 10.0.0.1/24
set deviceconfig system hostname fw
)");
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.1");
  EXPECT_EQ(r[kRoutes + "nextHops.ipAddress"], "10.0.0.9");
  EXPECT_EQ(r[kPeers + "neighborAddress"], "10.0.0.2 null");
}

TEST(SrOsConfig, GivesAddressesRoutesAndNeighbours) {
  const ConfiguredDevice r("", R"(configure {
    router "Base" {
        interface "system" {
            ipv4 {
                primary {
                    address 10.0.0.1
                    prefix-length 31
                }
            }
        }
        static-routes {
            route 10.9.0.0/16 route-type unicast {
                next-hop "10.0.0.0" { }
            }
        }
        bgp {
            group "up" { peer-as 2 }
            neighbor "10.0.0.0" { group "up" }
        }
    }
}
)");
  EXPECT_EQ(r[kIpv4 + "addresses.prefixLength"], "31");
  EXPECT_EQ(r[kRoutes + "prefix"], "10.9.0.0/16");
  EXPECT_EQ(r[kPeers + "peerAS"], "2 null");
}

}  // namespace
}  // namespace trawl::ingest
