#include <gmock/gmock.h>

#include "ingest/model/interface_name.h"
#include "ingest/topology/topology.h"

namespace trawl::ingest {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

IpAddress ip(std::string_view text) { return *parse_ip_address(text); }
IpSubnet subnet(std::string_view text) { return *parse_ip_subnet(text); }

TEST(InterfaceNames, SpellingsOfOneNameShareAKey) {
  EXPECT_EQ(interface_key("Gig 0/1"), interface_key("GigabitEthernet0/1"));
  EXPECT_EQ(interface_key("Te0/0/0/1.5"), interface_key("TenGigE0/0/0/1.5"));
  EXPECT_EQ(interface_key("Eth1/1"), interface_key("ethernet1/1"));
  EXPECT_EQ(interface_key("po7"), interface_key("Port-Channel7"));
  EXPECT_NE(interface_key("Tw1/0/1"), interface_key("TwentyFiveGigE1/0/1"));
  EXPECT_NE(interface_key("port1"), interface_key("Port-channel1"));
  EXPECT_NE(interface_key("et-0/0/1"), interface_key("ge-0/0/1"));
}

TEST(NumberSets, MergeAndSplitRanges) {
  NumberSet set = *parse_vlans("20-30,1-9,10 40");
  EXPECT_THAT(set.ranges(),
              ElementsAre(NumberRange{1, 10}, NumberRange{20, 30}, NumberRange{40, 40}));
  set.remove(*parse_vlans("5,8-22,40"));
  EXPECT_EQ(set, parse_vlans("1-4,6-7,23-30"));
  EXPECT_EQ(parse_vlans("1-5000"), std::nullopt);
}

TEST(RouteTables, KeepTheNextHopsOfTheFirstSource) {
  RouteTable table;
  table.add(subnet("10.0.0.9/8"), {.address = ip("192.0.2.3")}, 1);
  for (const auto* via : {"192.0.2.1", "192.0.2.2", "192.0.2.1"}) {
    table.add(subnet("10.0.0.0/8"), {.address = ip(via)});
  }
  std::vector<IpAddress> hops;
  table.for_each(false, [&](const IpSubnet& /*prefix*/, std::span<const uint32_t> numbers) {
    for (const uint32_t number : numbers) hops.push_back(*table.hops()[number]->address);
  });
  EXPECT_THAT(hops, ElementsAre(ip("192.0.2.1"), ip("192.0.2.2")));
  EXPECT_FALSE(table.is_known(true));
}

class TopologyTest : public testing::Test {
 protected:
  Interface& port(const std::string& device, std::string_view name) {
    return devices_[device].interfaces[name];
  }

  BgpNeighbor& peer(const std::string& device, std::string_view vrf, std::string_view address) {
    return devices_[device].vrf(vrf).bgp_process().neighbors[ip(address)];
  }

  void connect() {
    std::vector<Outline> outlines;
    outlines.reserve(devices_.size());
    for (const auto& [name, model] : devices_) outlines.emplace_back(name, model, true);
    const Topology topology(std::move(outlines));
    size_t index = 0;
    for (auto& [name, model] : devices_) topology.connect(index++, model);
  }

  std::map<std::string, DeviceModel> devices_;
};

TEST_F(TopologyTest, ACableThatOneEndSeesIsAtBoth) {
  port("a", "GigabitEthernet0/1").cdp = {{"B.example.net(FDO123)", "Eth 1/1"}};
  port("a", "Gi0/1").lldp = {{"b", "Ethernet1/1"}};
  port("a", "Gi0/2").lldp = {{"c", "uplink"}};
  port("a", "Gi0/3").lldp = {{"c.example.org", "ge-0/0/0"}, {"phone", "Port 1"}};
  port("b", "Ethernet1/1");
  port("c.example.net", "ge-0/0/0.0").description = "uplink";
  connect();
  EXPECT_THAT(port("a", "Gi0/1").links, ElementsAre(PortLink{"b", "Ethernet1/1"}));
  EXPECT_THAT(port("b", "Eth1/1").links, ElementsAre(PortLink{"a", "GigabitEthernet0/1"}));
  EXPECT_THAT(port("a", "Gi0/2").links, ElementsAre(PortLink{"c.example.net", "ge-0/0/0"}));
  EXPECT_THAT(port("a", "Gi0/3").links, IsEmpty());
}

TEST_F(TopologyTest, OfNamesakesTheOneThatSeesBackIsLinked) {
  port("a", "Gi0/1").cdp = {{"sw", "Gi0/9"}};
  port("oslo/sw", "Gi0/9");
  port("rome/sw", "Gi0/9").cdp = {{"a", "Gi0/1"}};
  devices_["oslo/sw"].hostname = devices_["rome/sw"].hostname = "sw";
  connect();
  EXPECT_THAT(port("a", "Gi0/1").links, ElementsAre(PortLink{"rome/sw", "Gi0/9"}));
  EXPECT_THAT(port("oslo/sw", "Gi0/9").links, IsEmpty());
}

TEST_F(TopologyTest, OfOwnersThatPeerBackTheOneThatExpectsOurAsIsChosen) {
  port("a", "Gi0/1").addresses = {subnet("10.0.0.1/24")};
  peer("a", "", "10.0.0.2");
  devices_["a"].vrf("").bgp->as_number = 7;
  for (const auto& [name, expected_as] : {std::pair("b", 6), std::pair("c", 7)}) {
    port(name, "Gi0/1").addresses = {subnet("10.0.0.2/24")};
    peer(name, "", "10.0.0.1").peer_as = expected_as;
  }
  connect();
  EXPECT_EQ(peer("a", "", "10.0.0.2").peer_device, "c");
}

TEST_F(TopologyTest, APeerIsTheOwnerOfItsAddressUnlessThatIsInDoubt) {
  port("a", "Gi0/1").addresses = {subnet("10.0.0.1/24")};
  for (const std::string name : {"b", "c"}) {
    port(name, "Gi0/1").addresses = {subnet("10.0.0.2/24")};
    port(name, "Gi0/1").vrf = "red";
    port(name, "Lo0").addresses = {subnet("10.9.9.9/32")};
  }
  for (const auto* address : {"10.0.0.1", "10.0.0.2", "10.9.9.9"}) peer("a", "", address);
  peer("c", "red", "10.0.0.1");
  devices_["c"].ospf_neighbors.push_back({"Gi0/1", ip("1.1.1.1"), ip("10.0.0.1")});
  connect();
  EXPECT_EQ(peer("a", "", "10.0.0.2").peer_device, "c");
  EXPECT_EQ(peer("a", "", "10.0.0.2").peer_vrf, "red");
  EXPECT_EQ(peer("c", "red", "10.0.0.1").peer_vrf, "default");
  EXPECT_EQ(peer("a", "", "10.9.9.9").peer_device, "");
  EXPECT_EQ(peer("a", "", "10.0.0.1").peer_device, "");
  EXPECT_EQ(devices_["c"].ospf_neighbors[0].peer.value().device, "a");
}

}  // namespace
}  // namespace trawl::ingest
