"""`trawl check`, `diff` and `find`."""

import json
import re
import xml.etree.ElementTree as xml
from html.parser import HTMLParser

from program import NAMES, ProgramTest

CONFIG_LINES = """foreach d in network.devices where isPresent(d.files.config)
foreach top in d.files.config foreach line in [top] + top.children
select {device: d.name, line.text}"""
MARKUP = "<script>alert(1)</script> & ]]> \"'"

SECRET_LINES = """enable secret 5 $1$salt$Hush01
enable password level 7 Hush02
username ann privilege 15 password 7 Hush03
username bob password 5 $5$salt$Hush04 role network-admin
snmp-server community Hush05 RO 10
snmp-server host 192.0.2.9 vrf mgmt traps version 2c Hush06 bgp
snmp-server user u g v3 auth sha Hush07 priv aes 128 Hush08
tacacs-server host 192.0.2.9 key 7 "Hush09"
radius-server key Hush10
ntp authentication-key 1234 md5 Hush11 7
crypto isakmp key Hush12 address 192.0.2.9
tacacs server one
 key Hush13
key chain ospf
 key 1
  key-string 0 Hush14
interface Gi1
 ip ospf message-digest-key 1 md5 7 Hush15
 standby 1 authentication text Hush16
 ip ospf authentication-key Hush17
router bgp 1
 neighbor 192.0.2.9 password Hush18
archive
 path ftp://ann:Hush19@192.0.2.9/x
set snmp community Hush20 authorization read-only
set security ike policy p pre-shared-key ascii-text "Hush21 Hush22"
set system radius-server 192.0.2.9 secret "$9$Hush23"
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


class Check(ProgramTest):
    def results(self, *arguments, status):
        return {check["check"]: check for check in self.rows("check", *arguments, status=status)}

    def test_a_violation_is_a_row_unless_a_bool_column_says_otherwise(self):
        for query, rows in [
            ("[{a: 1}]", [{"a": 1}]),
            ("[]", []),
            ("[{a: 1, violation: false}, {a: 2, violation: null : Bool}]", []),
            ("[{violation: false, a: 1}, {violation: true, a: 2}]", [{"a": 2}]),
            ("[{violation: true}]", [{}]),
            ('[{violation: "no"}]', [{"violation": "no"}]),
        ]:
            [check] = self.rows("check", "-e", query, status=int(bool(rows)))
            self.assertEqual((check["verdict"], check["rows"]), ("fail" if rows else "pass", rows))

    def test_a_broken_check_neither_passes_nor_stops_the_rest(self):
        self.write("checks/a.nqe", "[{a: nowhere}]")
        self.write("checks/b.nqe", "[{a: 1 / 0}]")
        self.write("checks/lost.nqe", "x = 1;")
        self.write("checks/shared.nqe", "export limit9 = 9;")
        self.write(
            "checks/deep/c.nqe",
            'import "shared"; @query q(n: Integer) = [{violation: n > limit9}];',
        )
        self.write("checks/.hidden.nqe", "(")
        results = self.results(
            "checks", "--param", "n=10", "--junit", "j.xml", "--sarif", "s.json", status=3
        )
        self.assertEqual(
            {name[7:]: check["verdict"] for name, check in results.items()},
            {"a.nqe": "error", "b.nqe": "error", "deep/c.nqe": "fail", "lost.nqe": "error"},
        )
        self.assertIn("checks/a.nqe:1:6", results["checks/a.nqe"]["error"])
        suite = xml.parse(self.folder / "j.xml").find("testsuite")
        self.assertEqual(
            [suite.get(key) for key in ("tests", "failures", "errors")], ["4", "1", "3"]
        )
        [run] = json.loads((self.folder / "s.json").read_text())["runs"]
        self.assertFalse(run["invocations"][0]["executionSuccessful"])
        self.assertEqual([result["ruleId"] for result in run["results"]], ["checks/deep/c.nqe"])
        self.assertEqual(len(self.results("missing.nqe", "checks/a.nqe", status=4)), 2)

    def test_nothing_to_check_is_no_pass(self):
        self.write("empty/notes.txt", "")
        self.assertIn("no .nqe file", self.failure(4, "check", "empty"))
        self.write("empty/module.nqe", "export x = 1;")
        self.assertIn("has a query", self.failure(2, "check", "empty"))
        self.assertIn("no snapshot", self.failure(2, "check"))

    def test_counts_the_devices_that_had_the_data(self):
        self.write("net/good.cfg", "hostname good\ninterface Gi1\n shutdown\n")
        self.write("net/bad.cfg", "")
        self.write("net/mute/show_clock.txt", "12:00")
        [check] = self.rows(
            "check", "-s", "net", "-e", CONFIG_LINES.replace("select", "where false select")
        )
        self.assertEqual(
            check["devices"],
            {"total": 3, "withData": 1, "withoutData": ["mute"], "failed": ["bad"]},
        )
        own = """export hasData(d) = d.name == "bad";
                 foreach d in network.devices select {violation: false}"""
        self.assertRegex(
            self.trawl("check", "-s", "net", "-e", own, "--allow-no-data")[0],
            r"(?s)NO DATA.*0 of 3 devices had the data; 1 failed backup.*1 had no data",
        )

    def test_a_named_check_that_judges_no_device_is_no_success(self):
        self.write("net/r1.cfg", "hostname r1\n")
        blind = ("check", "-s", "net", "@trawl/checks/bgp-sessions-down")
        out, err = self.trawl(*blind, status=4)
        self.assertIn("NO DATA", out)
        self.assertIn("no device had the data for 1 check", err)
        self.trawl(*blind, "--allow-no-data")
        self.trawl(*blind, self.write("all.nqe", CONFIG_LINES), status=1)

    def test_secrets_are_masked_in_every_format(self):
        self.write("net/r1.cfg", "hostname r1\n" + SECRET_LINES)
        self.write("q/lines.nqe", CONFIG_LINES)
        self.write("q/whole.nqe", "foreach d in network.devices select {d.outputs, d.files}")
        self.write(
            "q/cut.nqe",
            """foreach d in network.devices
            foreach m in blockMatches(d.files.config, ```
key chain
  key 1
    key-string 0 {c:string}
```)
            select {value: m.data.c, note: "uses " + m.data.c, m.blocks}""",
        )
        self.write(
            "q/fails.nqe",
            CONFIG_LINES.replace(
                "select",
                """where contains(line.text, "radius")
            where isIPv4(ipAddress(line.text)) select""",
            ),
        )
        for form in ["table", "csv", "json", "jsonl", "markdown", "junit", "sarif", "html"]:
            shown = "".join(self.trawl("check", "q", "-s", "net", "-f", form, status=3))
            self.assertNotRegex(shown, r"Hush\d+", form)
            self.assertIn("ntp authentication-key", shown)
        shown, _ = self.trawl("check", "q/whole.nqe", "-s", "net", "--show-secrets", status=1)
        self.assertEqual(len(set(re.findall(r"Hush\d+", shown))), 23)
        self.assertIn(
            "snmp-server community ******** RO 10", self.trawl("find", "RO 10", "-s", "net")[0]
        )

    def test_reports_keep_to_their_schemas(self):
        self.write("q/a.nqe", "[{device: null : String}]")
        self.trawl("check", "q", "q/a.nqe", "--sarif", "r.sarif", "--junit", "r.xml", status=1)
        (run,) = json.loads((self.folder / "r.sarif").read_text())["runs"]
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], ["q/a.nqe"])
        self.assertNotIn("logicalLocations", run["results"][0]["locations"][0])
        suites = xml.parse(self.folder / "r.xml").getroot()
        self.assertEqual(set(suites.attrib), {"tests", "failures", "errors"})

    def test_device_text_stays_text(self):
        quoted = json.dumps(MARKUP)
        query = f'/** @intent {MARKUP} */ [{{{quoted}: {quoted}, c: "\\u001b[2J\\uffff"}}]'
        out, _ = self.trawl("check", "-e", query, "--html", "r.html", "--junit", "r.xml", status=1)
        self.assertNotIn("\x1b", out)
        page = Page((self.folder / "r.html").read_text())
        self.assertFalse(page.tags & {"script", "link", "img", "a"})
        self.assertEqual(page.texts.count(MARKUP), 3)
        self.assertIn(MARKUP, xml.parse(self.folder / "r.xml").find(".//failure").text)

    def test_rows_are_cut_only_with_a_word(self):
        many = "foreach n in fromTo(1, 3000) select {n}"
        self.assertIn("and 2000 more", self.trawl("check", "-e", many, "-f", "html", status=1)[0])
        self.assertIn("and 2998 more", self.trawl("check", "-e", many, "--rows", "2", status=1)[0])
        self.assertEqual(
            self.rows("check", "-e", many, status=1)[0]["rows"], [{"n": n + 1} for n in range(3000)]
        )

    def test_a_closed_pipe_keeps_the_verdict(self):
        process = self.start("check", "-e", "foreach n in fromTo(1, 100000) select {n}")
        process.stdout.close()
        self.assertEqual(process.wait(), 1)

    def test_lint_takes_folders(self):
        self.write("q/a/bad.nqe", "[{a: nowhere}]")
        self.assertIn("q/a/bad.nqe:1:6", self.failure(2, "lint", "q"))


class Diff(ProgramTest):
    TAGS = "foreach d in network.devices select {d.name, d.tagNames}"

    def setUp(self):
        super().setUp()
        for folder, tags in [
            ("old", {"a": ["x"], "b": ["y"], "c": []}),
            ("new", {"b": ["y"], "c": ["z"], "d": []}),
        ]:
            lines = (
                json.dumps(
                    {"name": name, "tagNames": names, "snapshotInfo": {"result": "completed"}}
                )
                for name, names in tags.items()
            )
            self.write(f"{folder}/devices.jsonl", "\n".join(lines))
        self.write("keyed.nqe", "@primaryKey(name) " + self.TAGS)

    def test_a_key_pairs_rows(self):
        self.assertEqual(
            self.rows("diff", "keyed.nqe", "old", "new"),
            [
                {"change": "removed", "name": "a", "tagNames": ["x"], "before": None},
                {"change": "changed", "name": "c", "tagNames": ["z"], "before": {"tagNames": []}},
                {"change": "added", "name": "d", "tagNames": [], "before": None},
            ],
        )
        out, err = self.trawl("diff", "keyed.nqe", "old", "new", "--exit-code", status=1)
        self.assertRegex(out, r"changed +c +\[\] → \[z\]")
        self.assertEqual(err, "1 added, 1 removed, 1 changed\n")
        for form in ["csv", "jsonl", "markdown"]:
            self.assertIn("removed", self.trawl("diff", "keyed.nqe", "old", "new", "-f", form)[0])

    def test_without_a_key_repeats_count(self):
        query = 'foreach d in network.devices where d.name != "d" select {change: 1}'
        self.assertEqual(
            self.rows("diff", "-e", query, "old", "new"), [{"_change": "removed", "change": 1}]
        )

    def test_stored_records_compare_across_snapshots(self):
        for name in ["old", "new"]:
            self.trawl("import", name, "--into", "store", "--name", name)
        whole = "@primaryKey(name) foreach d in network.devices select {d.name, d}"
        self.assertEqual(
            [row["name"] for row in self.rows("diff", "-e", whole, "-s", "store", "old", "new")],
            ["a", "c", "d"],
        )
        self.assertEqual(self.rows("diff", "-e", whole, "old", "store@old", "--exit-code"), [])

    def test_failures_have_their_status(self):
        self.failure(2, "diff", "keyed.nqe", "old")
        self.failure(4, "diff", "-e", NAMES, "old", "nowhere")
        repeated = "@primaryKey(n) foreach d in network.devices select {n: 1}"
        self.assertIn("in old", self.failure(3, "diff", "-e", repeated, "old", "new"))


class Find(ProgramTest):
    def setUp(self):
        super().setUp()
        mac = "00:00:5e:00:53:01"
        lines = [{"text": "ntp server 192.0.2.70"}, {"text": "arp 192.0.2.7 0000.5e00.5301 arpa"}]
        self.write(
            "net/devices.jsonl",
            json.dumps(
                {
                    "name": "r1",
                    "snapshotInfo": {"result": "completed"},
                    "files": {"config": lines},
                    "interfaces": [
                        {
                            "name": "Vlan9",
                            "adminStatus": "UP",
                            "description": "Printer LAN",
                            "routedVlan": {
                                "vlan": 9,
                                "networkInstanceName": "default",
                                "ipv4": {
                                    "addresses": [{"ip": "192.0.2.1", "prefixLength": 28}],
                                    "neighbors": [{"ip": "192.0.2.7", "linkLayerAddress": mac}],
                                },
                                "ipv6": {"addresses": [{"ip": "2001:db8::1", "prefixLength": 64}]},
                            },
                        }
                    ],
                    "networkInstances": [
                        {
                            "name": "default",
                            "instanceType": "DEFAULT_INSTANCE",
                            "fdb": {
                                "macEntries": [
                                    {
                                        "macAddress": mac,
                                        "vlan": 9,
                                        "entryType": "DYNAMIC",
                                        "sourceType": "LOCAL",
                                        "interfaces": [{"interfaceName": "Gi4"}],
                                    }
                                ]
                            },
                        }
                    ],
                }
            ),
        )

    def places(self, what):
        return [(row["kind"], row["place"]) for row in self.rows("find", what, "-s", "net")]

    def test_follows_an_address_to_its_port(self):
        host = [("ARP", "Vlan9"), ("MAC table", "Gi4"), ("config", "line 2")]
        self.assertEqual(self.places("192.0.2.7"), [("connected subnet", "Vlan9")] + host)
        self.assertEqual(self.places("00-00-5E-00-53-01"), host)
        self.assertEqual(self.places("192.0.2.0/29"), [("address", "Vlan9")] + host)
        self.assertEqual(self.places("2001:DB8:0::1"), [("address", "Vlan9")])

    def test_finds_text_in_any_case(self):
        self.assertEqual(self.places("printer"), [("description", "Vlan9")])
        self.assertEqual(self.places("NTP server"), [("config", "line 1")])
        self.assertEqual(self.places('null "'), [])
