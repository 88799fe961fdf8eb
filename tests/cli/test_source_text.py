"""`sourceConfigText` of the records that are read from a configuration."""

from program import ProgramTest

IOS = """r1#show running-config
hostname r1
interface Gi0/1
 mtu 9000
router bgp 1
 neighbor 10.0.0.2 remote-as 2
 neighbor 10.0.0.3 remote-as 3
 address-family ipv4
  neighbor 10.0.0.2 activate
interface Gi0/1.5
 encapsulation dot1Q 5
ip access-list standard A
 permit any
r1#
"""

JUNOS = """interfaces {
    ge-0/0/0 {
        mtu 9014;
        unit 0 {
            family inet;
        }
    }
}
"""


class SourceText(ProgramTest):
    def texts(self, config, loops, value="x"):
        self.write("net/r1.cfg", config)
        query = f"foreach d in network.devices {loops} select {{t: sourceConfigText({value})}}"
        return [row["t"] for row in self.rows("run", "--snapshot", "net", "-e", query)]

    def test_an_interface_has_all_its_blocks(self):
        port = "\ninterface Gi0/1\n  mtu 9000"
        unit = "\ninterface Gi0/1.5\n  encapsulation dot1Q 5"
        self.assertEqual(self.texts(IOS, "foreach x in d.interfaces", "x.mtu"),
                         ["<r1,r1.cfg>" + port + unit])
        self.assertEqual(self.texts(IOS, "foreach i in d.interfaces foreach x in i.subinterfaces"),
                         ["<r1,r1.cfg>" + unit])

    def test_a_neighbour_has_its_statements_and_an_entry_its_rule(self):
        neighbours = """foreach n in d.networkInstances foreach p in n.protocols
                        foreach x in p.bgp.neighbors where x.peerAS == 2"""
        self.assertEqual(
            self.texts(IOS, neighbours),
            ["<r1,r1.cfg>\n  neighbor 10.0.0.2 remote-as 2\n    neighbor 10.0.0.2 activate"])
        self.assertEqual(self.texts(IOS, "foreach x in d.aclEntries"),
                         ["<r1,r1.cfg>\n  permit any"])

    def test_a_line_beneath_another_is_written_once(self):
        self.assertEqual(self.texts(JUNOS, "foreach x in d.interfaces"),
                         ["<r1,r1.cfg>\n  ge-0/0/0\n    mtu 9014\n    unit 0\n      family inet"])
