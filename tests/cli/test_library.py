"""Each built-in check, on a network that passes and one that fails."""

import json
import re

from library_configs import CONFIG_CASES
from program import ProgramTest


def in_braces(statements):
    """Junos statements with a level for each word, which flattens to the same."""
    lines = []
    for statement in statements.splitlines():
        *path, last = re.findall(r"(?:apply-groups )?(?:\[.*\]|\S+)", statement)
        lines += [" " * depth + word + " {" for depth, word in enumerate(path)]
        lines += [" " * len(path) + last + ";"] + [
            " " * depth + "}" for depth in reversed(range(len(path)))
        ]
    return "\n".join(lines)


def spellings(os, name, lines):
    if os != "JUNOS":
        return [f"hostname {name}\n{lines}\n"]
    lines = f"system host-name {name}\n{lines}"
    return [in_braces(lines), "".join(f"set {line}\n" for line in lines.splitlines())]


def device(name, *interfaces, **fields):
    return {
        "name": name,
        "snapshotInfo": {"result": "completed"},
        "interfaces": interfaces,
    } | fields


def port(address=None, vrf="default", ipv4=None, **fields):
    fields = {"name": "e1", "adminStatus": "UP"} | fields
    if address:
        ip, length = address.split("/")
        addresses = {"addresses": [{"ip": ip, "prefixLength": int(length)}]} | (ipv4 or {})
        fields["subinterfaces"] = [
            {
                "name": "e1",
                "adminStatus": "UP",
                "networkInstanceName": vrf,
                "ipv6" if ":" in ip else "ipv4": addresses,
            }
        ]
    return fields


def pair(first, second):
    return [device("a", first), device("b", second)]


def linked(first, second):
    return pair(
        *(
            port(links=[{"deviceName": peer, "ifaceName": "e1"}], **fields)
            for peer, fields in [("b", first), ("a", second)]
        )
    )


def trunk(*vlans, **fields):
    entries = [
        {"ID": v} if isinstance(v, int) else {"RANGE": {"from": v[0], "to": v[1]}} for v in vlans
    ]
    return {
        "ethernet": {"switchedVlan": {"interfaceMode": "TRUNK", "trunkVlans": entries} | fields}
    }


def gateway(address, group):
    return port(
        address,
        ipv4={
            "fhrp": {
                "vrrp": {"fhrpGroups": [{"virtualRouterId": group, "virtualAddress": "192.0.2.1"}]}
            }
        },
    )


def speaker(name, address, to, router_id=None, **neighbor):
    neighbor = {
        "neighborAddress": to,
        "enabled": True,
        "peerDeviceName": "b" if name == "a" else "a",
    } | neighbor
    bgp = {"asNumber": 64496, "routerId": router_id, "neighbors": [neighbor]}
    return device(
        name,
        port(address + "/24"),
        networkInstances=[
            {
                "name": "default",
                "instanceType": "DEFAULT_INSTANCE",
                "protocols": [{"identifier": "BGP", "bgp": bgp}],
            }
        ],
    )


def peers(**changes):
    return [
        speaker("a", "192.0.2.1", "192.0.2.2", "192.0.2.1"),
        speaker("b", "192.0.2.2", **({"to": "192.0.2.1"} | changes)),
    ]


def configured(name, os, *lines):
    return device(name, platform={"os": os}, files={"config": [{"text": line} for line in lines]})


def ntp_clients(*servers):
    return [configured(f"r{i}", "IOS", f"ntp server {server}") for i, server in enumerate(servers)]


def with_finding(vulnerable):
    return [device("a", cveFindings=[{"cveId": "CVE-2099-1", "isVulnerable": vulnerable}])]


# For each check: `(passing devices, failing devices)`.
MODEL_CASES = {
    "failed-backups": [
        ([device("a")], [device("a", snapshotInfo={"result": {"collectionFailed": "IO_ERROR"}})])
    ],
    "unknown-platforms": [([configured("a", "IOS", "x")], [configured("a", "UNKNOWN", "x")])],
    "duplicate-hostnames": [
        tuple(
            [device(name, system={"hostNames": [host]}) for name, host in zip("ab", hosts)]
            for hosts in (["x", "y"], ["x", "X"])
        )
    ],
    "duplicate-addresses": [
        (
            pair(port("192.0.2.1/24"), port("192.0.2.1/24", "red")),
            pair(port("192.0.2.1/24"), port("192.0.2.1/32")),
        ),
        (
            pair(port("fe80::1/64"), port("fe80::1/64")),
            pair(port("2001:db8::1/64"), port("2001:db8::1/64")),
        ),
    ],
    "overlapping-subnets": [
        (
            pair(port("192.0.2.1/24"), port("192.0.2.200/24")),
            pair(port("192.0.2.1/24"), port("192.0.2.200/25")),
        )
    ],
    "gateway-without-standby": [
        (
            pair(gateway("192.0.2.2/24", 1), gateway("192.0.2.3/24", 1)),
            pair(gateway("192.0.2.2/24", 1), port("192.0.2.3/24")),
        )
    ],
    "mtu-mismatch": [
        (linked({"mtu": 9000}, {}), linked({"mtu": 9000}, {"mtu": 1500})),
        tuple(
            pair(port("192.0.2.0/31", mtu=1500), port("192.0.2.1/31", mtu=mtu))
            for mtu in (1500, 9000)
        ),
    ],
    "vlan-mismatch": [
        (linked(trunk(), trunk(nativeVlan=1)), linked(trunk(), trunk(nativeVlan=9))),
        (linked(trunk(), trunk()), linked(trunk(), trunk(interfaceMode="ACCESS"))),
    ],
    "trunk-vlans-mismatch": [
        (linked(trunk((5, 7)), trunk(7, 5, 6)), linked(trunk((5, 7)), trunk(5, 7))),
        (linked(trunk(), trunk((1, 4094))), linked(trunk(), trunk(5))),
    ],
    "ports-down": [
        (
            [device("a", port(operStatus="DOWN", adminStatus="DOWN"))],
            [device("a", port(operStatus="DOWN"))],
        )
    ],
    "half-duplex": [
        tuple(
            [device("a", port(operStatus="UP", ethernet={"negotiatedDuplexMode": mode}))]
            for mode in ("FULL", "HALF")
        )
    ],
    "bgp-sessions-down": [(peers(sessionState="ESTABLISHED"), peers(sessionState="ACTIVE"))],
    "bgp-one-sided": [(peers(), peers(to="192.0.2.9", peerDeviceName=None))],
    "bgp-as-mismatch": [(peers(peerAS=64496), peers(peerAS=64497))],
    "duplicate-router-ids": [(peers(router_id="192.0.2.2"), peers(router_id="192.0.2.1"))],
    "ntp-outliers": [(ntp_clients("a", "b", "c"), ntp_clients("a", "a", "c"))],
    "vulnerabilities": [(with_finding(False), with_finding(True))],
}


class Library(ProgramTest):
    def check(self, name, status, *options):
        [result] = self.rows("check", "@trawl/checks/" + name, "-s", "net", *options, status=status)
        return result

    def test_every_check_is_described_and_tried(self):
        listed = re.findall(r"@trawl/checks/(\S+) +\w+ +\w", self.trawl("check", "--list")[0])
        self.assertCountEqual(listed, [*CONFIG_CASES, *MODEL_CASES])
        self.assertEqual(self.trawl("lint", "@trawl"), ("", ""))

    def test_checks_of_configurations(self):
        for name, cases in CONFIG_CASES.items():
            for os, good, bad in cases:
                for texts in zip(spellings(os, "good", good), spellings(os, "bad", bad)):
                    with self.subTest(name, text=texts[1]):
                        self.write("net/good.cfg", texts[0])
                        self.write("net/bad.cfg", texts[1])
                        result = self.check(name, 1, "--os", os)
                        self.assertEqual([row["device"] for row in result["rows"]], ["bad"])
                        self.assertEqual(result["devices"]["withData"], 2)

    def test_checks_of_the_model(self):
        for name, cases in MODEL_CASES.items():
            for case in cases:
                for status, devices in enumerate(case):
                    with self.subTest(name, status=status):
                        self.write("net/devices.jsonl", "\n".join(map(json.dumps, devices)))
                        result = self.check(name, status)
                        self.assertEqual(
                            (result["verdict"], result["violations"]),
                            (["pass", "fail"][status], status),
                        )

    def test_what_junos_has_switched_off_is_no_violation(self):
        self.write(
            "net/a.conf", "system {\n host-name a;\n inactive: services {\n  telnet;\n }\n}\n"
        )
        self.write(
            "net/b.conf",
            "set system host-name b\nset system services telnet\ndeactivate system services\n",
        )
        self.assertEqual(self.check("telnet", 0, "--os", "JUNOS")["devices"]["withData"], 2)

    def test_addresses_that_are_shared_by_design_are_no_duplicates(self):
        tunnel = "interface Loopback1\n ip address 192.0.2.1/32\n"
        tunnel += "interface Vxlan1\n vxlan source-interface Loopback1\n"
        gateway = "interface Vlan9\n no shutdown\n ip address 192.0.2.1/24\n"
        for os, shared, reason in [
            ("ARISTA_EOS", tunnel, "mlag configuration\n domain-id a\n"),
            ("NXOS", gateway, " fabric forwarding mode anycast-gateway\n"),
        ]:
            for status, lines in enumerate([shared + reason, shared]):
                for name in "ab":
                    self.write(f"net/{name}.cfg", f"hostname {name}\n{lines}")
                self.check("duplicate-addresses", status, "--os", os)

    def test_no_check_passes_a_device_of_which_nothing_is_known(self):
        self.write_snapshot("net", "a")
        results = self.rows("check", "@trawl/checks", "-s", "net")
        self.assertEqual(
            [each["check"] for each in results if each["verdict"] != "no data"],
            ["@trawl/checks/failed-backups"],
        )

    def test_finds_the_faults_of_the_demo(self):
        rows = {
            each["check"].split("/")[-1]: json.dumps(each["rows"])
            for each in self.rows("check", "--demo", status=1)
        }
        for name, sign in [
            ("ntp-outliers", "203.0.113.123"),
            ("telnet", "branch1"),
            ("snmp-default-communities", "leaf1"),
            ("duplicate-addresses", "192.0.2.104"),
            ("mtu-mismatch", "1500"),
            ("bgp-one-sided", "198.51.100.10"),
            ("bgp-sessions-down", "ACTIVE"),
            ("inventory", "4.30.4M"),
            ("versions", '"devices": 2'),
        ]:
            self.assertIn(sign, rows[name], name)

    def test_queries_can_import_it(self):
        query = """import "@trawl/data"; import "@trawl/management";
                   foreach d in collectedDevices where d.name == "edge1"
                   select {servers: ntpServers(d)}"""
        self.assertEqual(
            self.rows("run", "--demo", "-e", query), [{"servers": ["192.0.2.10", "192.0.2.11"]}]
        )
