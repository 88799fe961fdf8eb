"""The commands other than `run`."""

import json

from program import NAMES, ProgramTest

LATE_FILTER = """foreach d in network.devices foreach i in d.interfaces
where "edge" in d.tagNames select {i.name}"""


class Explain(ProgramTest):
    def test_shows_the_plan_and_the_passes(self):
        out, _ = self.trawl("explain", "-e", LATE_FILTER)
        self.assertRegex(out, r"(?s)parallel_foreach d in.*⸢.*fired:.*float-wheres at <query>:2:")
        self.assertNotIn("⸢", self.trawl("explain", "--plain", "-e", LATE_FILTER)[0])
        self.assertNotEqual(self.trawl("explain", "--physical", "-e", LATE_FILTER)[0], out)
        self.assertIn("No pass fired",
                      self.trawl("explain", "--disable", "all", "-e", LATE_FILTER)[0])

    def test_gives_a_near_miss_its_place(self):
        query = "foreach a in fromTo(0, 5) foreach b in fromTo(1, a)\nwhere 20 / a == 4 select {b}"
        self.assertRegex(self.trawl("explain", "-e", query)[0], r"Near misses:\n.*<query>:2:")
        misses = self.rows("explain", "-e", query)["nearMisses"]
        self.assertIn(("float-wheres", 2), [(miss["pass"], miss["line"]) for miss in misses])


class Lint(ProgramTest):
    def test_accepts_libraries_and_queries_without_their_arguments(self):
        self.write("library.nqe", "export twice(n) = n * 2;")
        self.write("q.nqe", "@query q(n: Integer) = [{m: n + 1}];")
        self.assertEqual(self.trawl("lint", "library.nqe", "q.nqe"), ("", ""))

    def test_goes_through_every_file(self):
        files = [self.write("a.nqe", "[{a: nope}]"), self.write("b.nqe", "[{")]
        self.assertRegex(self.failure(2, "lint", *files), r"(?s)a.nqe:1:6.*b.nqe:1:3")
        self.assertIn("a.nqe:1:6", self.failure(4, "lint", "absent.nqe", "a.nqe"))

    def test_warns_of_a_read_through_null(self):
        query = "foreach d in network.devices select {n: length(d.bgpRib%safiSafis)}"
        self.assertRegex(self.trawl("lint", "-e", query % ".")[1], r"(?s)warning\[W004\].*\?\.")

    def test_warns_in_the_typed_declarations_of_a_library(self):
        library = """export a(d: Device) = d.bgpRib.afiSafis;
                     export b(s: String, p: Regex<{}>) = hasMatch(s, p);
                     export c(a: IpAddress, s: Set<IpAddress>) = a in s;"""
        warnings = self.rows("lint", "-e", library)
        self.assertEqual([(found["code"], found["line"]) for found in warnings], [("W004", 1)])

    def test_as_json(self):
        out, _ = self.trawl("lint", "--format", "json", "-e", "[{a: lenght([])}]", status=2)
        [found] = json.loads(out)
        self.assertEqual([found[key] for key in ("line", "column", "code", "suggestion")],
                         [1, 6, "N002", "length"])


class Stores(ProgramTest):
    def test_import_list_and_query(self):
        for name, devices in {"old": ["a"], "new": ["b", "c"]}.items():
            source = self.write_snapshot(name, *devices)
            self.assertIn(f"store@{name}",
                          self.trawl("import", source, "--into", "store", "--name", name)[1])
        self.assertEqual([(s["name"], s["devices"]) for s in self.rows("snapshots", "store")],
                         [("old", 1), ("new", 2)])
        self.assertEqual(len(self.rows("run", "-e", NAMES, "--snapshot", "store")), 2)
        old = {"TRAWL_SNAPSHOT": "store@old"}
        self.assertEqual(self.rows("run", "-e", NAMES, env=old), [{"name": "a"}])
        self.assertEqual(len(self.rows("snapshots", env=old)), 2)

    def test_the_demo_wins_over_the_environment_and_can_be_imported(self):
        demo = self.rows("run", "--demo", "-e", NAMES, env={"TRAWL_SNAPSHOT": "absent"})
        self.assertGreater(len(demo), 1)
        self.trawl("import", "--demo", "--into", "store")
        self.assertEqual(self.rows("run", "--snapshot", "store", "-e", NAMES), demo)

    def test_the_os_of_device_files_can_be_given(self):
        self.write("configs/r1.cfg", "hostname r1\ninterface Ethernet1\n")
        query = "foreach d in network.devices select {d.name, d.platform.os}"
        self.assertEqual(self.rows("run", "--snapshot", "configs", "--os", "nxos", "-e", query),
                         [{"name": "r1", "os": "NXOS"}])

    def test_a_failed_import_leaves_no_store(self):
        self.write("bad/devices.jsonl", "{}")
        self.assertIn("devices.jsonl:1", self.failure(4, "import", "bad", "--into", "store"))
        self.assertIn("not a store", self.failure(4, "snapshots", "store"))


class Schema(ProgramTest):
    def fields(self, *path):
        return {row["name"]: row["type"] for row in self.rows("schema", *path)}

    def test_by_path_and_by_type(self):
        self.assertEqual(self.fields()["devices"], "List<Device>")
        self.assertEqual(self.fields("devices.interfaces"), self.fields("Iface"))
        self.assertEqual(self.fields("network.devices.interfaces.mtu"), {"mtu": "Integer?"})
        self.assertIn("UP", self.fields("Iface.operStatus"))

    def test_suggests_the_nearest_name(self):
        self.assertIn("`interfaces`?", self.failure(2, "schema", "devices.interface"))
        self.assertIn("`Device`?", self.failure(2, "schema", "Devise"))
