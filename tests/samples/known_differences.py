"""Where the model and a sample's .yml differ, and why the model stays as it is."""

PLACEHOLDER = "The sample has a placeholder that is no address. It is reported, with its line."
NO_LOCAL_PORT = "Old IOS does not print the local port, so the neighbour is reported instead."
NO_SUBNET = "A static entry has no interface, and no subnet is known that holds it. It is reported."
NAMED_VLAN = ("Junos prints a VLAN's name, whose tag is in `show vlans` or the configuration. "
              "The .yml takes the digits of the name for it.")
PAYLOAD_MTU = "The model's MTU is without the Ethernet header, which this system counts."
NAMED_ONLY = "The output names an aggregate, a member or a parent, and has no block for it."
OMITTED = "The text has these, and the .yml leaves them out."
WRAPPED_NAME = "The .yml loses a name that stands on a line of its own."
SPLIT_DESCRIPTION = "The .yml cuts the description in two, and takes a half for the serial number."
REPAIR_PATH = "These are repair paths, which carry no traffic until another fails."
TWO_VRFS = "The sample lists one interface in several VRFs. In the model it has one."

# By sample and kind of difference: how many there are, and the reason.
KNOWN: dict[tuple[str, str], tuple[int, str]] = {
    ("arista_eos_show_ip_arp1", "arp vrf"): (1, TWO_VRFS),
    ("arista_eos_show_mac_address-table", "missing mac"): (1, PLACEHOLDER),
    ("arista_eos_show_mac_address-table", "reported"): (1, PLACEHOLDER),
    ("cisco_ios_show_inventory", "extra part"): (2, "Parts that share a name get a number."),
    ("cisco_ios_show_ip_arp", "missing arp"): (1, NO_SUBNET),
    ("cisco_ios_show_ip_arp", "reported"): (1, NO_SUBNET),
    ("cisco_ios_show_lldp_neighbors_detail2", "missing lldp"): (4, NO_LOCAL_PORT),
    ("cisco_ios_show_lldp_neighbors_detail2", "reported"): (4, NO_LOCAL_PORT),
    ("cisco_ios_show_lldp_neighbors_detail5", "missing lldp"): (4, NO_LOCAL_PORT),
    ("cisco_ios_show_lldp_neighbors_detail5", "reported"): (4, NO_LOCAL_PORT),
    ("cisco_ios_show_mac-address-table12", "extra mac"): (9, OMITTED),
    ("cisco_ios_show_mac-address-table7", "extra mac"): (5, OMITTED),
    ("cisco_ios_show_version5", "system serials"): (
        1, "Two switches have one placeholder for a serial number, and so are one part."),
    ("cisco_nxos_show_interface", "interface adminStatus"): (
        1, "The .yml takes an SVI's line protocol for its administrative state."),
    ("cisco_nxos_show_interface3", "extra interface"): (2, NAMED_ONLY),
    ("cisco_nxos_show_interface4", "interface speedMbps"): (
        1, "An aggregate's speed is the sum of its members', and NX-OS prints one member's."),
    ("cisco_nxos_show_interface7", "extra interface"): (1, NAMED_ONLY),
    ("cisco_nxos_show_interface9", "extra interface"): (2, NAMED_ONLY),
    ("cisco_nxos_show_ip_bgp_neighbors", "reported"): (10, PLACEHOLDER),
    ("cisco_nxos_show_ip_bgp_summary", "bgp peerAS"): (1, "AS 0 means that it is not known."),
    ("cisco_nxos_show_ip_route_vrf3", "missing route"): (
        2, "These next hops are not the best, and the model has installed routes only."),
    ("cisco_nxos_show_lldp_neighbors_multiline", "extra lldp"): (5, WRAPPED_NAME),
    ("cisco_nxos_show_lldp_neighbors_multiline", "missing lldp"): (5, WRAPPED_NAME),
    ("cisco_xr_show_interfaces", "extra interface"): (1, NAMED_ONLY),
    ("cisco_xr_show_interfaces", "interface mtu"): (6, PAYLOAD_MTU),
    ("cisco_xr_show_ip_route_qaud_zero", "extra route"): (1, OMITTED),
    ("cisco_xr_show_ip_route", "missing route"): (11, REPAIR_PATH),
    ("cisco_xr_show_ip_route_vrf", "missing route"): (11, REPAIR_PATH),
    ("cisco_xr_show_version_01", "system version"): (1, "The .yml adds the name of the build."),
    ("cisco_xr_show_vrf_all_detail", "missing vrf member"): (5, TWO_VRFS),
    ("juniper_junos_show_chassis_hardware1", "extra part"): (1, OMITTED),
    ("juniper_junos_show_chassis_hardware2", "extra part"): (1, OMITTED),
    ("juniper_junos_show_chassis_hardware3", "part description"): (1, SPLIT_DESCRIPTION),
    ("juniper_junos_show_chassis_hardware3", "part serialNumber"): (1, SPLIT_DESCRIPTION),
    ("juniper_junos_show_ethernet-switching_table", "extra mac"): (3, NAMED_VLAN),
    ("juniper_junos_show_ethernet-switching_table", "missing mac"): (3, NAMED_VLAN),
    ("juniper_junos_show_ethernet-switching_table1", "extra mac"): (2, NAMED_VLAN),
    ("juniper_junos_show_ethernet-switching_table1", "missing mac"): (2, NAMED_VLAN),
    ("juniper_junos_show_interfaces", "interface mtu"): (1, PAYLOAD_MTU),
    ("juniper_junos_show_interfaces2", "interface mtu"): (1, PAYLOAD_MTU),
    ("juniper_junos_show_interfaces_irb", "extra interface"): (1, NAMED_ONLY),
    ("juniper_junos_show_interfaces_irb", "missing address"): (1, PLACEHOLDER),
    ("juniper_junos_show_interfaces_irb", "reported"): (1, PLACEHOLDER),
    ("show_bgp_summary", "bgp sessionDurationInSeconds"): (
        1, "The sample lists one neighbour twice. The model keeps the first one's time."),
}
