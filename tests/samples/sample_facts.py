"""The facts that a sample's .yml states, in the model's terms.

Each reader takes one row of the .yml. A value of None says nothing.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from facts import Facts, Json, address, as_number, mac, megabits, port, seconds

Stated = Iterator[tuple[tuple[object, ...], Json]]

PROTOCOLS = {
    "B": "BGP", "C": "DIRECT_CONNECTED", "L": "DIRECT_CONNECTED", "O": "OSPF", "S": "STATIC",
    "bgp": "BGP", "direct": "DIRECT_CONNECTED", "local": "DIRECT_CONNECTED", "eigrp": "EIGRP",
    "ospf": "OSPF", "static": "STATIC", "hsrp": "DIRECT_CONNECTED",
}
CDP_CAPABILITIES = {
    "R": "ROUTER", "S": "BRIDGE", "T": "BRIDGE", "B": "BRIDGE", "H": "STATION", "P": "TELEPHONE",
    "Router": "ROUTER", "Switch": "BRIDGE", "Host": "STATION", "Phone": "TELEPHONE",
}
LLDP_CAPABILITIES = {"R": "ROUTER", "B": "BRIDGE", "T": "TELEPHONE", "S": "STATION", "W": "WLAN_AP"}


def first(row: Json, names: str) -> Any:
    """Each platform's samples have their own names for a field."""
    return next((row[name] for name in names.split() if row.get(name)), "")


def listed(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]


def given(text: str) -> str | None:
    return None if text.strip() in ("", "N/A", "BUILTIN") else text.strip()


def ports(names: str | list[str]) -> list[str]:
    """Without words such as `CPU` and `sup-eth1`, which stand for the device itself."""
    words = re.split(r"[, ]+", " ".join(listed(names)))
    return sorted({port(word) for word in words if re.search(r"\d", word) and "sup-" not in word})


def version(row: Json) -> Stated:
    names = "version image os junos_version base_os_boot ex_software_suite"
    serials = sorted(filter(None, listed(first(row, "serial serial_number"))))
    yield ("system",), {
        "version": first(row, names) or None,
        "model": listed(first(row, "model hardware platform"))[0] or None,
        "uptime": seconds(row.get("uptime", "")) or None,
        "hostname": row.get("hostname") or None,
        "serials": serials or None,
    }


def part(name: str, part_id: str, serial: str, revision: str, description: str) -> Stated:
    yield ("part", name), {"partId": given(part_id), "serialNumber": given(serial),
                           "versionId": given(revision), "description": given(description)}


def inventory(row: Json) -> Stated:
    if "name" in row:
        yield from part(row["name"], row["pid"], row["sn"], row["vid"], row["descr"])
    elif row["pid"]:  # EOS numbers each kind of slot from 1.
        kind = {"PWR": "Power", "FAN": "Fan"}.get(row["pid"][:3], "Transceiver")
        name = f"{kind} {row['port']}" if row["port"] else "Chassis"
        yield from part(name, row["pid"], row["sn"], row["vid"], row["descr"])


def chassis_hardware(row: Json) -> Stated:
    """A row has a column for each kind of part, and repeats the parts that hold its own."""
    labels = {"fpc": "FPC", "mic": "MIC", "pic": "PIC", "xcvr": "Xcvr", "re": "Routing Engine",
              "fan": "Fan Tray", "ps": "Power Supply", "cb": "CB", "afeb": "AFEB",
              "chassis": "Chassis", "cpu": "CPU"}
    nested = ["fpc", "mic", "pic", "xcvr"]
    for kind, label in labels.items():
        if not row.get(f"{kind}_description"):
            continue
        path = nested[:nested.index(kind)] if kind in nested else ["fpc"] * (kind == "cpu")
        names = [f"{labels[k]} {row[k + '_number']}" for k in path if row.get(k + "_number")]
        names.append(f"{label} {row.get(kind + '_number', '')}".strip())
        fields = ("part", "serial_number", "version", "description")
        yield from part("/".join(names), *(row.get(f"{kind}_{field}", "") for field in fields))


def interface(row: Json) -> Stated:
    name = port(row["interface"])
    link, admin = row["link_status"].lower(), row.get("admin_state", "").lower()
    oper = (row.get("protocol_status") or link).lower()
    shut = "admin" in link + admin or admin in ("down", "disabled")
    duplex = re.match("full|half", row.get("duplex", "").lower())
    facts = {"adminStatus": "DOWN" if shut else "UP", "description": given(row["description"]),
             "operStatus": oper and {"no": "NOT_PRESENT", "lo": "LOWER_LAYER_DOWN",
                                     "up": "UP"}.get(oper[:2], "DOWN") or None}
    if "." in name:
        facts["tag"] = row.get("vlan_id") and int(row["vlan_id"]) or None
    else:
        facts |= {"mac": mac(row.get("mac_address")), "speedMbps": megabits(row.get("speed", "")),
                  "negotiatedDuplexMode": duplex and duplex[0].upper(),
                  "mtu": int(row["mtu"]) if row["mtu"].isdigit() else None}
    yield ("interface", name), facts
    own = first(row, "ip_address local")
    length = first(row, "prefix_length") or row.get("destination", "").partition("/")[2]
    if own and own != "Unknown":
        yield ("address", name, f"{own}/{length}" if length else own), {}


def route(row: Json) -> Stated:
    hops = listed(first(row, "next_hop nexthop_ip"))
    interfaces = listed(first(row, "interface nexthop_if"))
    if not row["network"]:  # Stands for a VRF without routes.
        return
    protocol = PROTOCOLS.get(re.split(r"[^A-Za-z]", row["protocol"])[0])
    prefix = f"{row['network']}/{row['prefix_length']}"
    for hop, through in zip(hops, interfaces):
        through = through.split(",")[0]
        if through.startswith("vrf "):
            through, row = "", row | {"nexthop_vrf": through.removeprefix("vrf ")}
        # The model gives a connected route no next hop, where NX-OS prints its own address.
        remote = protocol != "DIRECT_CONNECTED" and hop[:1].isdigit()
        key = (row["vrf"] or "default", prefix, hop if remote else "", port(through))
        elsewhere = row.get("nexthop_vrf") not in ("", None, key[0])
        yield ("route", *key), {
            "originProtocol": protocol, "vrf": row["nexthop_vrf"] if elsewhere else None}


def arp(row: Json) -> Stated:
    hardware = first(row, "mac_address hardware_address")
    if mac(hardware) and hardware.lower() != "incomplete":
        key = (port(row["interface"].split(",")[0]), first(row, "ip_address address"))
        yield ("arp", *key), {"mac": mac(hardware), "vrf": row.get("vrf") or None}


def mac_entry(row: Json) -> Stated:
    vlan = int(row["vlan_id"]) if row["vlan_id"].isdigit() else None
    dynamic = first(row, "type mac_flag").lower().startswith("d")
    yield ("mac", mac(first(row, "mac_address destination_address")), vlan), {
        "type": "DYNAMIC" if dynamic else "STATIC",
        "ports": ports(first(row, "destination_port ports logical_interface"))}


def neighbor(protocol: str, row: Json, name: str, meanings: dict[str, str], words: Any) -> Stated:
    key = (port(row["local_interface"]), name, first(row, "neighbor_port_id neighbor_interface"))
    capabilities = sorted({meanings[word] for word in words if word in meanings})
    yield (protocol, *key), {"capabilities": capabilities if "capabilities" in row else None}


def cdp(row: Json) -> Stated:
    name = first(row, "chassis_id neighbor_name").split("(")[0]
    return neighbor("cdp", row, name, CDP_CAPABILITIES, row["capabilities"].split())


def lldp(row: Json) -> Stated:
    name = first(row, "neighbor_name neighbor")
    return neighbor("lldp", row, name, LLDP_CAPABILITIES, row.get("capabilities", ""))


def bgp_peer(row: Json) -> Stated:
    if isinstance(row.get("bgp_neighbor"), list):  # One row for a whole VRF.
        lists = {name: value for name, value in row.items() if isinstance(value, list)}
        for values in zip(*lists.values()):
            yield from bgp_peer(row | {"state": ""} | dict(zip(lists, values)))
        return
    count = first(row, "state_pfxrcd state_or_prefixes_received")
    shut = "Admin" in count + row.get("bgp_state", "") or row.get("bgp_state") == "Shut"
    word = re.split(r"\W", first(row, "bgp_state state") or count)[0].upper()
    up = word.isdigit() or word.startswith("ESTAB")
    own_as = first(row, "local_as local_as_number")
    uptime = row.get("last_flap", "") + " " + first(row, "up_down uptime")
    peer_id = first(row, "remote_router_id")
    peer = address(first(row, "bgp_neigh bgp_neighbor neighbor peer_ip"))
    instance = row.get("vrf") or row.get("interface", "").partition(".inet")[0] or "default"
    yield ("bgp", instance, peer), {
        "peerAS": as_number(first(row, "neigh_as neighbor_as remote_as peer_as asn")),
        "asNumber": as_number(own_as) if own_as else None,
        "routerId": row.get("router_id") or None,
        "peerRouterId": peer_id if peer_id.strip("0.") else None,
        "description": given(row.get("description", "")),
        "enabled": not shut,
        "sessionState": None if shut else "ESTABLISHED" if up else word,
        "receivedPrefixes": int(count) if count.isdigit() else None,
        "sessionDurationInSeconds": seconds(uptime) or None if up else None,
    }


def ospf(row: Json) -> Stated:
    yield ("ospf", port(row["interface"]), row["neighbor_id"]), {
        "vrf": row.get("vrf") or None, "process": first(row, "instance ospf_pid process") or None}


def vlan(row: Json) -> Stated:
    members = sorted({name.split(".")[0] for name in ports(row["interfaces"])})
    yield ("vlan", int(first(row, "vlan_id tag"))), {"name": row["vlan_name"], "ports": members}


def vrf(row: Json) -> Stated:
    name = first(row, "vrf name")
    yield ("vrf", name), {}
    for member in ports(row.get("interfaces", [])):
        yield ("vrf member", name, member), {}


# By a pattern for the command: its reader, and the kinds of thing of which it lists all.
READERS: list[tuple[str, Callable[[Json], Stated], tuple[str, ...]]] = [
    ("version", version, ()),
    ("inventory", inventory, ("part",)),
    ("chassis_hardware", chassis_hardware, ("part",)),
    ("interface", interface, ("interface", "address")),
    ("route", route, ("route",)),
    ("arp", arp, ("arp",)),
    ("table", mac_entry, ("mac",)),
    ("cdp", cdp, ("cdp",)),
    ("lldp", lldp, ("lldp",)),
    ("bgp", bgp_peer, ("bgp",)),
    ("ospf", ospf, ("ospf",)),
    ("vlan", vlan, ("vlan",)),
    ("vrf", vrf, ("vrf", "vrf member")),
]


def sample_facts(command: str, rows: list[Json]) -> tuple[Facts, tuple[str, ...]]:
    """Fails for a command that has no reader, so that no sample goes unchecked."""
    read, kinds = next((read, kinds) for word, read, kinds in READERS if word in command)
    facts: Facts = {}
    for row in rows:
        for key, values in read(row):
            facts[key] = facts.get(key, {}) | {k: v for k, v in values.items() if v is not None}
    return facts, kinds
