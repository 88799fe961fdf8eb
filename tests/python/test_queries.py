"""Running queries: their options, scans, failures and interruption."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import trawl
from fixtures import ENDLESS, MANY_ROWS, NAMES, PORTS, FolderTest, assert_interruptible


class Running(FolderTest):
    def test_rows_stream(self):
        rows = itertools.islice(trawl.run(MANY_ROWS), 100_000, 100_002)
        self.assertEqual(list(rows), [{"a": 1, "b": 100_001}, {"a": 1, "b": 100_002}])

    def test_a_result_knows_its_columns_and_can_be_read_again(self):
        result = trawl.demo().run(PORTS)
        self.assertEqual(result.columns, {"name": "String", "port": "String", "mtu": "Integer"})
        self.assertIn({"name": "leaf1", "port": "Ethernet1", "mtu": 9000}, list(result))
        self.assertEqual(list(result), list(result))

    def test_files_and_libraries(self):
        self.write("lib/Far.nqe", "export far = 1;")
        self.write("own/Near.nqe", "export near = 2;")
        query = self.write("own/q.nqe", '\ufeffimport "Far";\r\nimport "Near";\r\n[{far, near}]')
        for given in (query, query.read_text()):
            rows = trawl.run(given, libraries=[self.folder / "lib", self.folder / "own"])
            self.assertEqual(list(rows), [{"far": 1, "near": 2}])
        self.assertEqual(list(trawl.run(query, libraries=self.folder / "lib")), list(rows))

    def test_plans_are_cached_across_literals(self):
        demo = trawl.demo()
        query = "foreach d in network.devices where length(d.name) > {} select {{cached: d.name}}"
        self.assertFalse(demo.run(query.format(3)).plan_was_cached)
        again = demo.run(query.format(99))
        self.assertEqual((again.plan_was_cached, list(again)), (True, []))
        self.assertFalse(demo.run(query.format(3), cache=False).plan_was_cached)

    def test_explain_is_that_of_the_command_line(self):
        self.assertEqual(trawl.demo().explain(PORTS), self.command("explain", "-e", PORTS))
        self.assertEqual(trawl.demo().explain(PORTS, physical=True),
                         self.command("explain", "--physical", "-e", PORTS))

    def test_threads_share_a_snapshot(self):
        snapshot = self.import_fleet("a", 300)
        with ThreadPoolExecutor(4) as pool:
            counts = set(pool.map(lambda _: len(list(snapshot.run(PORTS))), range(40)))
        self.assertEqual(counts, {450})


class Scans(FolderTest):
    def test_partitions_and_keys(self):
        snapshot = self.import_fleet("a", 100)
        low = list(snapshot.run(NAMES, partitions="0-2047"))
        high = list(snapshot.run(NAMES, partitions=range(2048, trawl.PARTITIONS)))
        self.assertTrue(low and high)
        self.assertCountEqual(low + high, snapshot.run(NAMES))
        self.assertEqual(list(snapshot.run(NAMES, keys="dev0007", rate=10)), [{"name": "dev0007"}])
        with self.assertRaisesRegex(trawl.UsageError, "record by record"):
            snapshot.run(NAMES + " limit 3", partitions=1)

    def test_pages_make_up_the_rows(self):
        snapshot = self.import_fleet("a", 100)
        pages = [list(page) for page in snapshot.pages(PORTS, size=7, partitions="0-3000")]
        self.assertEqual({len(page) for page in pages[:-1]}, {7})
        self.assertEqual(sum(pages, []), list(snapshot.run(PORTS, partitions="0-3000")))

    def test_a_cursor_keeps_to_its_snapshot_and_query(self):
        cursor = self.import_fleet("a", 3).page(NAMES, size=2).cursor
        newer = self.import_fleet("b", 9)
        page = newer.page(NAMES, size=2, cursor=cursor)
        self.assertEqual((list(page), page.done), ([{"name": "dev0002"}], True))
        with self.assertRaisesRegex(trawl.UsageError, "another query"):
            newer.page(PORTS, size=2, cursor=cursor)


class Failures(FolderTest):
    def test_a_mistake_has_its_place_even_in_another_process(self):
        with self.assertRaises(trawl.QueryError) as raised:
            trawl.demo().run("foreach d in network.devices\nselect {d.nmae}")
        error = pickle.loads(pickle.dumps(raised.exception))
        self.assertEqual((error.file, error.line, error.column), ("<query>", 2, 11))
        self.assertEqual([(d.code, d.suggestion) for d in error.diagnostics], [("T012", "name")])
        self.assertIn("^^^^", str(error))

    def test_a_failed_run_has_its_place_and_device(self):
        result = self.import_fleet("a", 4).run(
            "foreach d in network.devices\nselect {x: 1 / (length(d.interfaces) - 2)}")
        with self.assertRaisesRegex(trawl.RunError, "zero") as raised:
            list(result)
        self.assertEqual((raised.exception.line, raised.exception.device), (2, "dev0002"))

    def test_the_network_needs_a_snapshot(self):
        with self.assertRaisesRegex(trawl.QueryError, "trawl.open"):
            trawl.run(NAMES)

    def test_limits(self):
        with self.assertRaisesRegex(trawl.RunError, "timeout"):
            list(trawl.run(ENDLESS, limits=trawl.Limits(timeout=0.05, threads=1)))
        with self.assertRaisesRegex(trawl.RunError, "the whole result needs more"):
            trawl.run(MANY_ROWS, limits=trawl.Limits(memory=32 << 20)).to_pandas()
        for wrong in ({"threads": 0}, {"memory": "2G"}, {"timeout": float("nan")}):
            with self.assertRaises(trawl.UsageError):
                trawl.Limits(**wrong)

    def test_ctrl_c_stops_a_query(self):
        assert_interruptible(self, "list(result)", "KeyboardInterrupt")
