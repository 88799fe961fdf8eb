#include "configured_device.h"

namespace trawl::ingest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(IosConfig, KeepsEveryAddressInItsPlace) {
  const ConfiguredDevice r("IOS", R"(
interface GigabitEthernet0/1
 description to core
 mtu 9000
 ip address 10.0.1.1 255.255.255.0 secondary
 ip address 10.0.0.1 255.255.255.0
 ipv6 address FE80::1 link-local
 ipv6 address 2001:DB8::1/64
interface Gi0/1.20
 encapsulation dot1Q 20 second-dot1q 30
 vrf forwarding red
 ip address 10.0.2.1 255.255.255.252
 shutdown
interface Vlan10
 ip address 10.0.3.1 255.255.255.0
interface BVI1
 ip address 10.0.4.1 255.255.255.0
interface Tunnel0
 ip address 10.0.5.1 255.255.255.252
 tunnel source Gi0/1
 tunnel destination 192.0.2.9
)");
  EXPECT_EQ(r["interfaces.name"], "GigabitEthernet0/1 Vlan10 BVI1 Tunnel0");
  EXPECT_EQ(r["interfaces.interfaceType"], "IF_ETHERNET IF_ROUTED_VLAN IF_BRIDGE IF_TUNNEL_GRE4");
  EXPECT_EQ(r["interfaces.mtu"], "9000 null null null");
  EXPECT_EQ(r["interfaces.operStatus"], "UNKNOWN UNKNOWN UNKNOWN UNKNOWN");
  EXPECT_THAT(r["interfaces.aliases"],
              HasSubstr("[GigabitEthernet0/1, gigabitethernet0/1, Gi0/1, gi0/1]"));
  EXPECT_EQ(r["interfaces.subinterfaces.name"], "GigabitEthernet0/1 Gi0/1.20");
  EXPECT_EQ(r["interfaces.subinterfaces.adminStatus"], "UP DOWN");
  EXPECT_EQ(r["interfaces.subinterfaces.networkInstanceName"], "default red");
  EXPECT_THAT(r["interfaces.subinterfaces.vlan"], HasSubstr("20.30"));
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.1 10.0.1.1 10.0.2.1");
  EXPECT_EQ(r[kIpv4 + "addresses.prefixLength"], "24 24 30");
  EXPECT_EQ(r["interfaces.subinterfaces.ipv6.addresses.ip"], "fe80::1 2001:db8::1");
  EXPECT_EQ(r["interfaces.routedVlan.ipv4.addresses.ip"], "null 10.0.3.1 null null");
  EXPECT_EQ(r["interfaces.bridge.ipv4.addresses.ip"], "null null 10.0.4.1 null");
  EXPECT_EQ(r["interfaces.tunnel.src"], "null null null 10.0.0.1");
  EXPECT_THAT(r.notes(), IsEmpty());
}

TEST(IosConfig, ReadsBlocksTypedWithoutIndentation) {
  const ConfiguredDevice r("", R"(hostname r1
interface range Gi 0/1 - 2 , Gi0/5
shutdown
interface Loopback 0
ip vrf forwarding red
ip address 10.0.0.1 255.255.255.255
router bgp 1
address-family ipv4 vrf red
neighbor 10.1.0.2 remote-as 2
exit-address-family
neighbor 10.2.0.2 remote-as 3
)");
  EXPECT_EQ(r["interfaces.name"], "Gi0/1 Gi0/2 Gi0/5 Loopback0");
  EXPECT_EQ(r["interfaces.adminStatus"], "DOWN DOWN DOWN UP");
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.1");
  EXPECT_EQ(r["networkInstances.name"], "default red");
  EXPECT_EQ(r[kPeers + "peerAS"], "3 2");
  EXPECT_EQ(r["snapshotInfo.result"], "completed");
}

TEST(IosConfig, WorksOutTrunksAndAggregates) {
  const ConfiguredDevice r("IOS", R"(
vlan 10
 name users
vlan 20-21
interface Gi0/1
 switchport trunk allowed vlan 10,20-2
5
 switchport trunk allowed vlan add 30
 switchport trunk allowed vlan remove 21-24
 switchport trunk native vlan 20
 switchport mode trunk
 channel-group 7 mode active
interface Gi0/2
 switchport mode trunk
 switchport trunk allowed vlan except 2-4093
 channel-group 7 mode active
 shutdown
interface Gi0/3
 switchport access vlan 10
 switchport voice vlan 21
)");
  EXPECT_EQ(r[kSwitched + "interfaceMode"], "TRUNK TRUNK ACCESS null");
  EXPECT_EQ(r[kSwitched + "trunkVlans"],
            "[ID(10), ID(20), ID(25), ID(30)] [ID(1), ID(4094)] [] null");
  EXPECT_EQ(r[kSwitched + "nativeVlan"], "20 1 null null");
  EXPECT_EQ(r["interfaces.ethernet.aggregateId"], "Port-channel7 Port-channel7 null null");
  EXPECT_EQ(r["interfaces.aggregation.configuredMemberNames"], "null null null [Gi0/1, Gi0/2]");
  EXPECT_EQ(r["interfaces.aggregation.memberNames"], "null null null [Gi0/1]");
  EXPECT_EQ(r["vlans.name"], "null users");
  EXPECT_EQ(r["networkInstances.vlans.memberNames"], "[Gi0/1, Gi0/3] [Gi0/1] [Gi0/3]");
}

TEST(IosConfig, ADescriptionThatTheTerminalWrappedLosesNoAddress) {
  const std::string start = " description " + std::string(67, 'x');
  const ConfiguredDevice r("IOS",
                           "interface Gi0/1\n" + start + "\nyz\n ip address 10.0.0.1/8\n mtu x\n");
  EXPECT_THAT(r["interfaces.description"], testing::EndsWith("xxyz"));
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.1");
  EXPECT_THAT(r.notes(), ElementsAre("5: expected a number, found \"x\""));
}

TEST(IosConfig, ReadsGatewaysRoutesAndOspf) {
  const ConfiguredDevice r("IOS", R"(
interface Gi0/1
 ip address 10.0.0.2 255.255.255.0
 standby version 2
 standby 5 ip 10.0.0.1
 vrrp 6 address-family ipv4
  address 10.0.0.9 primary
router ospf 1
 area 0.0.1.0 stub no-summary
 redistribute static
 network 10.0.0.0 0.255.255.255 area 0
ip route 0.0.0.0 0.0.0.0 Gi0/1 10.0.0.254 name up link
ip route 0.0.0.0 0.0.0.0 10.0.0.253 200
ip route 10.9.0.0 255.255.0.0 Null0
ip route vrf red 10.8.0.0 255.255.0.0 10.0.0.7 global
ipv6 route 2001:DB8::/32 2001:DB8:1::1
)");
  EXPECT_EQ(r[kIpv4 + "fhrp.hsrp.fhrpGroups.virtualRouterId"], "5");
  EXPECT_EQ(r[kIpv4 + "fhrp.vrrp.fhrpGroups.virtualAddress"], "10.0.0.9");
  EXPECT_EQ(r[kIpv4 + "fhrpAddresses.prefixLength"], "24 24");
  EXPECT_EQ(r[kAreas + "id"], "0 256 null null");
  EXPECT_EQ(r[kAreas + "areaType"], "BACKBONE TOTALLY_STUBBY null null");
  EXPECT_EQ(r[kAreas + "routerType"], "ABR_ASBR ABR_ASBR null null");
  EXPECT_EQ(r[kRoutes + "prefix"], "0.0.0.0/0 10.9.0.0/16 10.8.0.0/16");
  EXPECT_EQ(r[kRoutes + "nextHops.nextHopType"], "REMOTE REMOTE DROP REMOTE");
  EXPECT_EQ(r[kRoutes + "nextHops.interfaceName"], "Gi0/1 null null null");
  EXPECT_EQ(r[kRoutes + "nextHops.vrf"], "null null null default");
  EXPECT_EQ(r["networkInstances.afts.ipv6Unicast.ipEntries.prefix"], "2001:db8::/32 null");
}

TEST(IosConfig, NeighboursInheritFromGroupsAndTemplates) {
  const ConfiguredDevice r("IOS", R"(
router bgp 1.10
 template peer-session BASE
  remote-as 7
  inherit peer-session LOOP
 template peer-session LOOP
  inherit peer-session BASE
  shutdown
 neighbor CORE peer-group
 neighbor CORE remote-as 65546
 neighbor CORE description core
 neighbor 10.0.0.1 peer-group CORE
 neighbor 10.0.0.2 inherit peer-session BASE
 address-family ipv4 vrf red
  neighbor 10.0.0.1 peer-group CORE
  neighbor 10.0.0.1 remote-as 9
  neighbor 10.0.0.1 local-as 8 no-prepend
)");
  EXPECT_EQ(r[kPeers + "neighborAddress"], "10.0.0.1 10.0.0.2 10.0.0.1");
  EXPECT_EQ(r[kPeers + "peerAS"], "65546 7 9");
  EXPECT_EQ(r[kPeers + "localAS"], "null null 8");
  EXPECT_EQ(r[kPeers + "peerType"], "INTERNAL EXTERNAL EXTERNAL");
  EXPECT_EQ(r[kPeers + "enabled"], "true false true");
  EXPECT_EQ(r[kPeers + "description"], "core null core");
  EXPECT_EQ(r[kPeers + "sessionState"], "null null null");
}

TEST(IosConfig, ReadsAccessLists) {
  const ConfiguredDevice r("IOS", R"(
interface Gi0/1
 ip access-group WEB in
access-list 5 permit 10.0.0.0 0.0.2.255
ip access-list extended WEB
 20 deny icmp any any port-unreachable log
 remark staff
 10 permit tcp object-group STAFF host 10.1.0.1 eq www 443 established
 30 permit object-group SERVICES object-group MISSING any
object-group network STAFF
 10.2.0.0 255.255.0.0
 range 10.3.0.1 10.3.0.3
 group-object STAFF
object-group service SERVICES
 udp range 5 9
 tcp lt 3
ipv6 access-list SIX
 permit ipv6 2001:DB8::/32 any
)");
  EXPECT_EQ(r["interfaces.acls.inboundAclNames"], "[WEB]");
  EXPECT_EQ(r["aclEntries.name"], "5 WEB WEB WEB WEB SIX");
  EXPECT_EQ(r["aclEntries.action"], "PERMIT PERMIT DENY PERMIT PERMIT PERMIT");
  EXPECT_EQ(r["aclEntries.description"], "null staff null null null null");
  EXPECT_EQ(r[kHeader + "ipv4Src"],
            "[10.0.0.0/24, 10.0.2.0/24] [10.2.0.0/16, 10.3.0.1/32, 10.3.0.2/31] [0.0.0.0/0] "
            "[0.0.0.0/0] [0.0.0.0/0] []");
  EXPECT_EQ(r[kHeader + "ipv6Src"], "[] [] [] [] [] [2001:db8::/32]");
  EXPECT_EQ(r[kHeader + "ipProtocol.end"], "255 6 1 17 6 255");
  EXPECT_EQ(r[kHeader + "tpDst.end"], "65535 80 443 65535 9 2 65535");
  EXPECT_EQ(r[kHeader + "icmpCode.start"], "0 0 3 0 0 0");
  EXPECT_EQ(r[kHeader + "overApproximated"], "false true false true true false");
}

TEST(IosConfig, ReportsWhatItCannotUnderstand) {
  const ConfiguredDevice r("IOS", R"(interface Gi0/1
 ip address 10.0.0.300 255.255.255.0
 ip address 10.0.1.1 255.0.255.0 secondary
 ip address dhcp
 switchport trunk allowed vlan 9-2
ip address 10.0.2.1 255.255.255.0
ip route 10.0.0.0 255.0.0.0 10.0.0
router bgp 1
 neighbor 10.0.0.256 remote-as 2
access-list 101 permit tcp any any eq nonsense
)");
  EXPECT_THAT(
      r.notes(),
      ElementsAre("2: expected an IP address and its mask, found \"10.0.0.300 255.255.255.0\"",
                  HasSubstr("3: expected an IP address and its mask"),
                  HasSubstr("5: expected a list of VLANs"),
                  "6: this address is not within an interface", HasSubstr("7: expected a next hop"),
                  HasSubstr("9: expected an IP address"), HasSubstr("10: this access-list entry")));
}

TEST(IosConfig, ABackupWithoutItsEndIsCutOff) {
  const std::string start = "Building configuration...\ninterface Lo0\n ip address 10.0.0.1/32\n";
  const ConfiguredDevice cut("IOS", start);
  EXPECT_THAT(cut["snapshotInfo.result"], HasSubstr("collectionFailed"));
  EXPECT_EQ(cut[kIpv4 + "addresses.ip"], "10.0.0.1");
  EXPECT_THAT(cut.notes(), ElementsAre(HasSubstr("r1 failed: the backup is cut off")));
  EXPECT_THAT(ConfiguredDevice("IOS", start + "end\n").notes(), IsEmpty());
}

TEST(IosConfig, OnlyADeviceThatDoesNotRouteUsesItsDefaultGateway) {
  const auto routes = [](const std::string& more) {
    return ConfiguredDevice("IOS", "ip default-gateway 10.0.0.1\n" +
                                       more)["networkInstances.afts.ipv4Unicast.ipEntries.prefix"];
  };
  EXPECT_EQ(routes(""), "0.0.0.0/0");
  EXPECT_EQ(routes("no ip routing\nrouter rip\n"), "0.0.0.0/0");
  EXPECT_EQ(routes("ip route 10.0.0.0 255.0.0.0 Null0\n"), "10.0.0.0/8");
  EXPECT_NE(routes("ip routing\n"), "0.0.0.0/0");
}

TEST(XrConfig, ReadsTheFormalForm) {
  const ConfiguredDevice r("", R"(hostname r1
interface Loopback0 description vrf of nobody
interface Loopback0 ipv4 address 10.0.0.1 255.255.255.255
interface GigabitEthernet0/0/0/0 vrf red
interface GigabitEthernet0/0/0/0 ipv4 address 10.0.1.1 255.255.255.0
ipv4 access-list edge 10 permit ipv4 10.0.0.0/8 any
router static vrf red address-family ipv4 unicast 10.9.0.0/16 10.0.1.2
router ospf 1 area 7 interface Loopback0 cost 5
router bgp 1 neighbor-group up remote-as 2
router bgp 1 neighbor 10.0.0.2 use neighbor-group up
router bgp 1 neighbor 10.0.0.2 address-family ipv4 unicast
router hsrp interface GigabitEthernet0/0/0/0 address-family ipv4 hsrp 3 address 10.0.1.9
)");
  EXPECT_EQ(r["platform.os"], "OS.IOS_XR");
  EXPECT_EQ(r[kIpv4 + "addresses.ip"], "10.0.0.1 10.0.1.1");
  EXPECT_EQ(r[kIpv4 + "fhrpAddresses.ip"], "10.0.1.9");
  EXPECT_EQ(r["interfaces.subinterfaces.networkInstanceName"], "default red");
  EXPECT_EQ(r["interfaces.sourceLines"], "[1, 2] [3, 4]");
  EXPECT_EQ(r["aclEntries.name"], "edge");
  EXPECT_THAT(r[kRoutes + "prefix"], HasSubstr("10.9.0.0/16"));
  EXPECT_THAT(r[kAreas + "id"], HasSubstr("7"));
  EXPECT_EQ(r[kPeers + "peerAS"], "2 null null");
  EXPECT_THAT(r.notes(), ElementsAre());
}

TEST(XrConfig, AppliesGroups) {
  const ConfiguredDevice r("IOS_XR", R"(group jumbo
 interface 'Gig.*'
  mtu 9014
 router bgp '.*'
  neighbor '10\..*'
   remote-as 2
end-group
group small
 interface '.*'
  mtu 1414
end-group
apply-group jumbo
interface GigabitEthernet0/0/0/0
interface GigabitEthernet0/0/0/1
 mtu 2014
interface GigabitEthernet0/0/0/2
 apply-group small missing
interface GigabitEthernet0/0/0/3
 exclude-group jumbo
interface TenGigE0/0/0/4
router bgp 1
 neighbor 10.0.0.2
)");
  EXPECT_EQ(r["interfaces.mtu"], "9000 2000 1400 null null");
  EXPECT_EQ(r[kPeers + "peerAS"], "2");
  EXPECT_THAT(r.notes(), ElementsAre("17: there is no group missing to apply"));
}

TEST(NxosConfig, WithoutItsLastBlocksIsReportedButKept) {
  const std::string start = "!Command: show running-config\nfeature bgp\ninterface Ethernet1/1\n";
  const ConfiguredDevice cut("", start);
  EXPECT_THAT(cut.notes(), ElementsAre(HasSubstr("may be cut off")));
  EXPECT_THAT(cut["snapshotInfo.result"], HasSubstr("completed"));
  EXPECT_THAT(ConfiguredDevice("", start + "line vty\n").notes(), ElementsAre());
}

TEST(AsaConfig, GivesInterfacesAndRoutes) {
  const ConfiguredDevice asa("ASA", R"(ASA Version 9.8(2)
interface GigabitEthernet0/0.7
 vlan 7
 nameif outside
 ip address 192.0.2.1 255.255.255.0 standby 192.0.2.2
access-list in extended permit ip 10.0.0.0 255.0.0.0 any4
route outside 0.0.0.0 0.0.0.0 192.0.2.9 1
ipv6 route outside ::/0 2001:db8::9
)");
  EXPECT_EQ(asa[kIpv4 + "addresses.ip"], "192.0.2.1");
  EXPECT_EQ(asa["platform.osVersion"], "9.8(2)");
  EXPECT_EQ(asa["networkInstances.afts.ipv4Unicast.ipEntries.nextHops.subInterfaceName"],
            "GigabitEthernet0/0.7");
  EXPECT_EQ(asa["networkInstances.afts.ipv6Unicast.ipEntries.prefix"], "::/0");
  EXPECT_THAT(asa.notes(), IsEmpty());
}

TEST(BackupHeader, GivesTheVersionAndTheModel) {
  for (const auto& [header, expected] : std::initializer_list<std::pair<std::string, std::string>>{
           {"! Cisco IOS XE Software, Version 17.03.04a\n! Chassis type: C9300-24T\nversion 17.3\n",
            "17.3.4a C9300-24T"},
           {"!Image: Software: C3750-IPBASE-M, 12.2(55)SE5, RELEASE\nversion 12.2\n",
            "12.2(55)SE5 null"},
           {"!! IOS XR Configuration 7.5.2\nhostname r1\n", "7.5.2 null"},
           {"! device: r1 (DCS-7280SR, EOS-4.30.1F)\nhostname r1\n", "4.30.1F DCS-7280SR"},
           {"version 10.2(5) Bios:version 05.47\nhostname r1\n", "10.2(5) null"},
           {"# Model: ex4300\n# Junos: 20.4R3.8\nset system host-name r1\n", "20.4R3.8 ex4300"},
           {"hostname r1\nrouter rip\n version 2\n", "null null"},
       }) {
    const ConfiguredDevice r("", header);
    EXPECT_EQ(r["platform.osVersion"] + " " + r["platform.model"], expected);
  }
}

TEST(NxosConfig, AppliesItsDefaultsProfilesAndTemplates) {
  const ConfiguredDevice r("NXOS", R"(
vrf context management
  ip route 0.0.0.0/0 192.0.2.1
port-profile type ethernet SERVERS
  switchport access vlan 30
interface Vlan30
  ip address 10.0.3.2/24
  hsrp 3
    ip 10.0.3.1
interface Ethernet1/1-2
  inherit port-profile SERVERS
interface Ethernet1/3
  no switchport
  ip router ospf UNDER area 0.0.0.1
  no shutdown
interface Ethernet1/4
  no switchport
interface mgmt0
  vrf member management
  ip address 192.0.2.5/24
router bgp 1
  template peer SPINE
    remote-as 2
  neighbor 10.0.0.0/24
  vrf red
    neighbor 10.0.0.1
      inherit peer SPINE
)");
  EXPECT_EQ(r["interfaces.adminStatus"], "DOWN UP UP UP DOWN UP");
  EXPECT_EQ(r["interfaces.layer"], "L3 L2 L2 L3 L3 L3");
  EXPECT_EQ(r[kSwitched + "accessVlan"], "null 30 30 null null null");
  EXPECT_THAT(r["interfaces.routedVlan.ipv4.fhrpAddresses.ip"], HasSubstr("10.0.3.1"));
  EXPECT_EQ(r["platform.managementIps"], "[192.0.2.5]");
  EXPECT_EQ(r[kRoutes + "prefix"], "null 0.0.0.0/0 null");
  EXPECT_EQ(r[kPeers + "peerAS"], "null null 2");
  EXPECT_THAT(r[kAreas + "processId"], HasSubstr("UNDER"));
  EXPECT_THAT(r.notes(), IsEmpty());
}

TEST(XrConfig, ReadsItsNestedBlocks) {
  const ConfiguredDevice r("IOS_XR", R"(
interface GigabitEthernet0/0/0/0
 bundle id 3 mode active
interface Bundle-Ether3
 mtu 9014
 ipv4 address 10.0.0.2 255.255.255.0
 ipv4 access-group EDGE ingress
router static
 vrf red
  address-family ipv4 unicast
   10.9.0.0/16 vrf default Bundle-Ether3 10.0.0.9 bfd fast-detect minimum-interval 300
router hsrp
 interface Bundle-Ether3
  address-family ipv4
   hsrp 4
    address 10.0.0.1
router bgp 1
 session-group S
  remote-as 5
 neighbor-group N
  use session-group S
 neighbor 10.0.0.3
  use neighbor-group N
ipv4 access-list EDGE
 10 deny ipv4 10.0.0.0/8 any
)");
  EXPECT_EQ(r["interfaces.mtu"], "null 9000");
  EXPECT_EQ(r["interfaces.ethernet.aggregateId"], "Bundle-Ether3 null");
  EXPECT_EQ(r["interfaces.acls.inboundAclNames"], "[] [EDGE]");
  EXPECT_EQ(r[kIpv4 + "fhrp.hsrp.fhrpGroups.virtualAddress"], "10.0.0.1");
  EXPECT_EQ(r[kRoutes + "nextHops.vrf"], "null default");
  EXPECT_EQ(r[kPeers + "peerAS"], "5 null");
  EXPECT_EQ(r[kHeader + "ipv4Src"], "[10.0.0.0/8]");
}

TEST(EosConfig, PortsAreSwitchedAndFollowTheirAggregate) {
  const ConfiguredDevice r("ARISTA_EOS", R"(
interface Port-Channel1
   switchport mode trunk
interface Ethernet1
   channel-group 1 mode active
interface Ethernet2
interface Management1
interface Vlan5
   vrf red
   ip address virtual 10.0.5.1/24
router bgp 1
   neighbor UP peer group
   neighbor UP remote-as 2
   vrf red
      neighbor UP maximum-routes 10
      neighbor 10.0.5.2 peer group UP
)");
  EXPECT_EQ(r[kSwitched + "interfaceMode"], "TRUNK TRUNK ACCESS null null");
  EXPECT_EQ(r["interfaces.routedVlan.ipv4.fhrpAddresses.ip"], "null null null null 10.0.5.1");
  EXPECT_EQ(r[kPeers + "peerAS"], "2");
}

}  // namespace
}  // namespace trawl::ingest
