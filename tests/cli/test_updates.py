import random
import signal
import time

from stores import StoreTest, device

ATTRIBUTES = '(foreach a in d.attributes select a.name + "=" + a.value)'
COUNT = ("update", "--where", "true", "--increment", "attributes.n", "--snapshot", "s")


class Updates(StoreTest):
    def setUp(self):
        super().setUp()
        self.import_devices(
            [device("a", "NXOS", ["core"], "east", [{"mtu": 9000}]), device("b", "IOS", ["edge"])],
            network={
                "locations": [{"name": "west", "id": "7"}],
                "endpoints": [
                    {"name": "ups", "profileName": "p", "snapshotInfo": {"result": "completed"}}
                ],
            },
        )

    def lua(self, body, *arguments, **options):
        script = self.write("f.lua", f"function update(record, meta)\n{body}\nend")
        return self.do("update", "--where", "true", "--lua", script, *arguments, **options)[1]

    def test_notes_lie_on_top_of_every_snapshot(self):
        _, said = self.do(
            "update",
            "--where",
            "device.platform.os == OS.NXOS",
            "--add-tag",
            "refresh",
            "--remove-tag",
            "core",
            "--location",
            "west",
            "--set",
            "attributes.by=a=b",
        )
        self.assertIn("Changed 1 of 1", said)
        self.assertEqual(self.of_devices("d.tagNames"), {"a": ["refresh"], "b": ["edge"]})
        self.assertEqual(self.of_devices("[d.locationName, d.locationId]")["a"], ["west", "7"])
        self.import_devices(
            [device("0"), device("a", tags=["core", "new"], location="north")], "second"
        )
        self.assertEqual(self.of_devices("d.tagNames"), {"0": [], "a": ["new", "refresh"]})
        self.assertEqual(self.of_devices(ATTRIBUTES), {"0": [], "a": ["by=a=b"]})
        self.assertEqual(self.of_devices("d")["a"]["locationName"], "west")
        self.do("update", "--key", "a", "--remove", "location")
        self.assertEqual(self.of_devices("d.locationName")["a"], "north")
        self.do("update", "--key", "a", "--delete")
        self.assertEqual(self.of_devices("d.tagNames")["a"], ["core", "new"])

    def test_only_a_change_or_a_touch_is_a_new_generation(self):
        for _ in range(2):
            self.do("update", "--key", "a", "--add-tag", "x")
        self.assertEqual(self.of_devices("metadata(d).generation"), {"a": 1, "b": 0})
        self.do("update", "--where", "metadata(record).generation > 0", "--touch")
        self.assertEqual(self.of_devices("metadata(d).generation"), {"a": 2, "b": 0})
        meta = self.of_devices("metadata(d)")["b"]
        self.assertEqual((meta["set"], meta["key"], meta["ttl"]), ("devices", "b", None))
        self.assertEqual(meta["partition"], int(meta["digest"], 16) % 4096)

    def test_notes_expire(self):
        self.do("update", "--key", "a", "--add-tag", "window", "--ttl", "1h")
        self.do("update", "--key", "b", "--add-tag", "window", "--ttl", "1s")
        time.sleep(1.05)
        self.assertEqual(self.of_devices("d.tagNames"), {"a": ["core", "window"], "b": ["edge"]})

    def test_operations_apply_in_order_to_rows_and_across_sets(self):
        self.do("table", "create", "t", "--columns", "k,n:Integer,text,vlans:List<Integer>")
        self.do("table", "put", "t", '{"k": "x", "vlans": [1, 2, 1]}')
        self.do(
            "update",
            "--in",
            "t",
            "--where",
            'row.k == "x"',
            "--increment",
            "n=5",
            "--set",
            "n=1",
            "--increment",
            "n",
            "--append",
            "text=0",
            "--append",
            "text=7",
            "--remove",
            "vlans=1",
            "--append",
            "vlans=3",
        )
        self.assertEqual(
            self.ask("network.extensions.t.value"),
            [{"k": "x", "n": 2, "text": "07", "vlans": [2, 3]}],
        )
        self.assertIn(
            "Changed 4 of 4", self.do("update", "--in", "*", "--where", "true", "--touch")[1]
        )
        self.do(
            "update", "--in", "endpoints", "--where", 'endpoint.name == "ups"', "--add-tag", "power"
        )
        self.assertEqual(
            self.ask("foreach e in network.endpoints select {e.tagNames}"),
            [{"tagNames": ["power"]}],
        )

    def test_a_dry_run_shows_the_changes_and_makes_none(self):
        rows = self.rows(
            "update",
            "-s",
            "s",
            "--where",
            "true",
            "--remove-tag",
            "edge",
            "--dry-run",
            "--location",
            "east",
        )
        self.assertIn(
            {"set": "devices", "key": "b", "field": "tags", "before": "[edge]", "after": "[]"}, rows
        )
        self.assertIn(
            {"set": "devices", "key": "b", "field": "location", "before": None, "after": "east"},
            rows,
        )
        self.assertEqual(self.of_devices("metadata(d).generation"), {"a": 0, "b": 0})

    def test_wrong_requests_change_nothing(self):
        for arguments, message in {
            ("--add-tag", "x"): "give a condition or keys",
            ("--where", "true"): "changes nothing",
            ("--where", "device.nme == 1", "--touch"): "at 1:8: Device has no field `nme`",
            ("--where", "true) select {key: (1", "--touch"): "closes a bracket",
            ("--key", "c", "--touch"): "no record with the key `c`",
            ("--where", "true", "--set", "owner=x"): "`attributes.owner`",
            ("--where", "true", "--in", "t", "--touch"): "no set named `t`",
        }.items():
            self.assertIn(message, self.refusal(2, "update", *arguments))
        self.assertEqual(self.rows("update", "--list", "-s", "s"), [])

    def test_a_record_that_cannot_be_changed_fails_the_update(self):
        self.do("update", "--key", "b", "--set", "attributes.n=many")
        said = self.failure(3, *COUNT)
        self.assertIn("cannot update `b` in devices: `attributes.n` is `many`", said)
        self.assertIn("it had changed 1 of 2", said)

    def test_lua_reads_the_snapshot_and_changes_the_record(self):
        self.lua(
            """for _, port in ipairs(meta.snapshot.interfaces) do
                      record.attributes["mtu " .. port.name] = port.mtu
                    end
                    record.attributes.site = meta.key:match("^(%a+)%-?%d*$"):upper()
                    record.tags = {meta.snapshot.platform.os}"""
        )
        self.assertEqual(
            self.of_devices(ATTRIBUTES), {"a": ["mtu e0=9000", "site=A"], "b": ["site=B"]}
        )
        self.assertEqual(self.of_devices("d.tagNames"), {"a": ["NXOS"], "b": ["IOS"]})
        self.do("table", "create", "t", "--columns", "k:Integer,ip:IpAddress,ns:List<Float>")
        self.do("table", "put", "t", '[{"k": 1}, {"k": 2}]')
        self.lua(
            """meta.delete = record.k == 2; record.ip = "10.0.0." .. record.k
                    table.insert(record.ns, 0.5)""",
            "--in",
            "t",
        )
        self.assertEqual(
            self.ask("network.extensions.t.value"), [{"k": 1, "ip": "10.0.0.1", "ns": [0.5]}]
        )
        for body, message in {
            "record.k = 5": "in the key",
            "record.ip = 1": "type IpAddress",
            "record.z = 1": "no column `z`",
        }.items():
            self.assertIn(message, self.lua(body, "--in", "t", status=3))

    def test_lua_is_confined(self):
        for name in "io", "os", "package", "require", "debug", "load", "dofile", "loadfile":
            self.assertIn("absent", self.lua(f'error({name} and "present" or "absent")', status=3))
        for body, message in {
            "while true do end": "instructions",
            "while true do pcall(function() while true do end end) end": "instructions",
            'local s = "x" while true do s = s .. s end': "64 MB",
            '("a"):rep(60):find(("a*"):rep(60) .. "b")': "could take too long",
            'record.attributes.x = ("x"):rep(2e6)': "1 MB at most",
            'record.attributes.x = "\\xff"': "UTF-8",
            "local function f() return 1 + f() end f()": "cannot update `a`",
        }.items():
            self.assertIn(message, self.lua("local _ = 0; " + body, status=3))
        self.assertIn("lua:2:", self.lua("x = = 1", status=2))
        self.assertEqual(self.of_devices(ATTRIBUTES), {"a": [], "b": []})


class InterruptedUpdates(StoreTest):
    DEVICES = 3000

    def setUp(self):
        super().setUp()
        self.import_devices([device(f"r{n}") for n in range(self.DEVICES)])

    def counts(self):
        return self.ask(
            """foreach d in network.devices
                           let n = (foreach a in d.attributes select a.value)
                           group d as ds by {n, g: metadata(d).generation} as k
                           select {k.n, k.g, devices: length(ds)} order by g"""
        )

    def latest(self):
        return (self.rows("update", "--list", "-s", "s") or [{"id": 0, "visited": 0}])[0]

    def test_each_record_changes_once_however_often_the_update_is_killed(self):
        chance = random.Random(1)
        kills = 0
        for round_ in range(1, 6):
            while self.latest()["id"] < round_ or self.latest()["status"] == "running":
                process = self.start(*COUNT, "--rate", "20000")
                time.sleep(chance.uniform(0, 0.06))
                process.kill()
                kills += process.wait() == -signal.SIGKILL
                for row in self.counts():
                    self.assertEqual(row["n"], [str(row["g"])] if row["g"] else [], "a torn record")
            self.assertEqual(
                self.counts(), [{"n": [str(round_)], "g": round_, "devices": self.DEVICES}]
            )
        self.assertGreater(kills, 10)

    def start_slowly(self):
        process = self.start(*COUNT, "--rate", "2000")
        while self.latest()["visited"] == 0:
            time.sleep(0.01)
        return process

    def test_two_processes_can_finish_one_update(self):
        process = self.start_slowly()
        process.send_signal(signal.SIGINT)
        self.assertIn("--resume", process.communicate()[1].decode())
        self.assertLess(self.latest()["visited"], self.DEVICES)
        for resumer in [self.start("update", "--resume", "-s", "s") for _ in range(2)]:
            self.assertEqual(resumer.wait(), 0)
        self.assertEqual(self.counts(), [{"n": ["1"], "g": 1, "devices": self.DEVICES}])

    def test_an_update_can_be_aborted_from_outside(self):
        process = self.start_slowly()
        self.do("update", "--abort", "1")
        self.assertEqual(process.wait(), 3)
        self.assertEqual(self.counts()[1]["devices"], self.latest()["changed"])
        self.assertIn("not running", self.refusal(2, "update", "--abort", "1"))

    def test_identical_updates_at_once_both_count(self):
        for process in [self.start(*COUNT, "--rate", "20000") for _ in range(2)]:
            self.assertEqual(process.wait(), 0)
        self.assertEqual(self.counts(), [{"n": ["2"], "g": 2, "devices": self.DEVICES}])
