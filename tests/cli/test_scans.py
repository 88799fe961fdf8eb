import json
import shutil
import time

from stores import StoreTest, device

PORTS = """foreach d in network.devices foreach i in d.interfaces
           select {d.name, port: i.name, all: length(network.devices)}"""


class Scans(StoreTest):
    def setUp(self):
        super().setUp()
        self.import_devices([device(f"r{n:02}", ports=[{"mtu": n}] * (n % 4)) for n in range(20)])

    def page(self, size, query=PORTS, store="s"):
        return self.rows("run", "-s", store, "-e", query, "--page-size", str(size), "--cursor", "c")

    def test_partitions_split_the_rows_by_each_records_digest(self):
        halves = [
            self.rows("run", "-s", "s", "-e", PORTS, "--partitions", half)
            for half in ("0-2047", "2048-4095")
        ]
        self.assertCountEqual(halves[0] + halves[1], self.ask(PORTS))
        partitions = self.of_devices("metadata(d).partition")
        self.assertTrue(halves[0] and all(partitions[row["name"]] < 2048 for row in halves[0]))
        self.assertIn(
            "from 0 to 4095", self.refusal(2, "run", "-e", PORTS, "--partitions", "0-4096")
        )

    def test_a_query_that_cannot_be_split_is_refused_with_the_reason(self):
        for query, reason in {
            "foreach d in network.devices\n"
            "group d as ds by d.name as k select {k}": "groups its rows (at <query>:2:1)",
            "foreach d in network.devices select distinct {d.platform.os}": "`distinct`",
            "foreach d in network.devices select {d.name} order by name": "`order by`",
            "foreach d in network.devices select {d.name} limit 1": "`limit`",
            "[{n: length(network.devices)}]": "do not all come from a loop",
        }.items():
            self.assertIn(reason, self.refusal(2, "run", "-e", query, "--partitions", "0-9"))

    def test_pages_go_on_elsewhere_and_after_newer_snapshots(self):
        whole = self.ask(PORTS)
        rows = self.page(7)
        self.import_devices([device("new", ports=[{}])], "second")
        self.do("update", "--key", "new", "--add-tag", "unread")
        rows += self.page(1)
        shutil.copytree(self.folder / "s", self.folder / "copy")
        rows += self.page(5, "// Elsewhere.\n" + PORTS, "copy")
        self.assertIn(
            "is for the snapshot",
            self.failure(2, "run", "-s", "s@second", "-e", PORTS, "--cursor", "c"),
        )
        self.assertEqual(rows + self.page(100), whole)
        self.assertTrue(json.loads((self.folder / "c").read_text())["done"])
        self.assertEqual(self.page(100), [])

    def test_a_cursor_is_refused_for_what_it_was_not_made_for(self):
        tags = "foreach d in network.devices select {d.tagNames}"
        self.page(2, tags)
        self.assertIn("another query", self.refusal(2, "run", "-e", PORTS, "--cursor", "c"))
        self.assertIn(
            "the partitions 0-4095",
            self.refusal(2, "run", "-e", tags, "--cursor", "c", "--partitions", "1"),
        )
        self.do("update", "--key", "r05", "--add-tag", "x")
        self.assertIn("have changed", self.refusal(2, "run", "-e", tags, "--cursor", "c"))
        self.write("c", (self.folder / "c").read_text().replace('"done":false', '"done":true'))
        self.assertIn("c: this is no cursor", self.refusal(2, "run", "-e", tags, "--cursor", "c"))

    def test_a_record_that_fails_is_reported_every_time(self):
        query = (
            "foreach d in network.devices foreach i in d.interfaces select {x: 1 / (i.mtu - 19)}"
        )
        self.page(1, query)
        cursor = (self.folder / "c").read_text()
        for _ in range(2):
            self.assertIn(
                "on device r19", self.do("run", "-e", query, "--cursor", "c", status=3)[1]
            )
        self.assertEqual((self.folder / "c").read_text(), cursor)

    def test_a_rate_holds_records_back(self):
        start = time.monotonic()
        self.assertEqual(self.rows("run", "-s", "s", "-e", PORTS, "--rate", "50"), self.ask(PORTS))
        self.assertGreater(time.monotonic() - start, 0.35)

    def test_fields_expressions_keys_and_metadata(self):
        self.assertEqual(
            self.rows(
                "scan",
                "-s",
                "s",
                "--key",
                "r03",
                "--key",
                "r01",
                "--key",
                "none",
                "--fields",
                "name,bgpRib.afiSafis",
                "--select",
                "ports=length(device.interfaces)",
            ),
            [
                {"name": "r01", "bgpRib.afiSafis": None, "ports": 1},
                {"name": "r03", "bgpRib.afiSafis": None, "ports": 3},
            ],
        )
        self.do("table", "create", "t", "--columns", "k:Integer,v")
        self.do("table", "put", "t", '[{"k": 1}, {"k": 2, "v": "x"}]')
        self.do("update", "--key", "r07", "--touch")
        self.assertEqual(self.rows("scan", "t", "-s", "s", "--key", "2"), [{"k": 2, "v": "x"}])
        written = self.rows(
            "scan", "*", "-s", "s", "--metadata", "--where", "metadata(record).generation > 0"
        )
        self.assertEqual(
            [(row["set"], row["key"]) for row in written],
            [("devices", "r07"), ("t", "1"), ("t", "2")],
        )
        for arguments, message in {
            ("u",): "no set named `u`",
            ("*",): "for their metadata",
            ("--fields", "platform.so"): "`platform.so` is wrong",
            ("--select", "x=1), y: (2"): "closes a bracket",
        }.items():
            self.assertIn(message, self.refusal(2, "scan", *arguments))
