"""`trawl run`: where queries and data come from, the formats, and the exit statuses."""

import csv
import io
import json

from program import ENDLESS, NAMES, ProgramTest


class Queries(ProgramTest):
    def test_from_an_option_a_file_and_standard_input(self):
        query = "[{n: 6 * 7}]"
        self.assertEqual(self.rows("run", "-e", query), [{"n": 42}])
        self.assertEqual(self.rows("run", self.write("q.nqe", query)), [{"n": 42}])
        self.assertEqual(self.rows("run", "-", stdin=query.encode()), [{"n": 42}])

    def test_as_users_save_them(self):
        query = '// Zürich\n[{t: """\nZürich\n""", rows: """csv \na\n1 \n"""}]  \n'
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            for line_end in ("\n", "\r\n", "\r"):
                with self.subTest(encoding=encoding, line_end=line_end):
                    self.write("q.nqe", query.replace("\n", line_end).encode(encoding))
                    self.assertEqual(self.rows("run", "q.nqe"),
                                     [{"t": "Zürich\n", "rows": [{"a": 1}]}])

    def test_run_in_turn_until_one_fails(self):
        files = [self.write("a.nqe", "[{a: 1}]"), self.write("b.nqe", "[{b: 2}]")] * 1000
        self.write("bad.nqe", "[{")
        out, _ = self.trawl("run", "--format", "jsonl", *files, "bad.nqe", "a.nqe", status=2)
        self.assertEqual(out, '{"a":1}\n{"b":2}\n' * 1000)

    def test_take_arguments(self):
        self.write("q.nqe", "@query q(s: String, ns: List<Integer>, os: OS) = [{s, ns, os}];")
        rows = self.rows("run", "--param", "s=a=b,c", "--param", "ns=[1, 2]", "q.nqe",
                         "--params", '{"os": "OS.NXOS"}')
        self.assertEqual(rows, [{"s": "a=b,c", "ns": [1, 2], "os": "NXOS"}])
        self.assertIn("--param s=VALUE", self.failure(2, "run", "q.nqe"))

    def test_import_from_their_own_folder_then_each_library(self):
        self.write("own/q.nqe", 'import "a"; import "Dir/b"; import "c"; [{a, b, c}]')
        for name, value in {"own/a.nqe": 1, "one/a.nqe": 2, "one/Dir/b.nqe": 3,
                            "two/Dir/b.nqe": 4, "own/c": 5, "two/c.nqe": 6}.items():
            self.write(name, f"export {name.removesuffix('.nqe')[-1]} = {value};")
        self.assertEqual(self.rows("run", "--library", "one", "--library", "two", "own/q.nqe"),
                         [{"a": 1, "b": 3, "c": 6}])

    def test_may_mix_matchers_whose_captures_differ_in_order(self):
        query = """lines = parseConfigBlocks(OS.IOS, "x 1");
            foreach p in [`y {n:number} {s:string}`, `{s:string} {n:number}`]
            foreach r in [re`(?<n:Integer>0)(?<s>y)`, re`(?<s>x) (?<n:Integer>1)`]
            foreach block in blockMatches(lines, p) foreach found in regexMatches("x 1", r)
            foreach m in [block.data, found.data, patternMatch("x 1", p), match("x 1", r),
                          blockDiff(lines, p).data, patternMatches(lines, p)[0].data]
            select m"""
        self.assertEqual(self.rows("run", "-e", query), [{"n": 1, "s": "x"}] * 6)

    def test_at_the_depth_limits(self):
        calls = "".join(f"f{i}(x) = f{i - 1}(x) + 1;" for i in range(1, 950))
        for query, value in ((f"f0(x) = x; {calls} [{{v: f949(1)}}]", 950),
                             ("foreach x in [1] select {v: x" + " + x" * 989 + "}", 990),
                             ("foreach x in [1] " * 990 + "select {v: x}", 1)):
            with self.subTest(value=value):
                self.assertEqual(self.rows("run", "-e", query), [{"v": value}])


class Formats(ProgramTest):
    QUERY = r"""[{s: "a,\"b\"\n", f: "=1+1", n: -1, none: null : String, e: OperStatus.UP,
                  mac: macAddress("001A.2B3C.4D5E"), list: [{x: 1.5}]}]"""

    def test_csv_reads_back(self):
        out, _ = self.trawl("run", "-e", self.QUERY, "--format", "csv")
        self.assertEqual(list(csv.reader(io.StringIO(out, newline=""))), [
            ["s", "f", "n", "none", "e", "mac", "list"],
            ['a,"b"\n', "'=1+1", "-1", "", "UP", "00:1a:2b:3c:4d:5e", '[{"x":1.5}]']])

    def test_json_reads_back(self):
        self.assertEqual(self.rows("run", "-e", self.QUERY), [
            {"s": 'a,"b"\n', "f": "=1+1", "n": -1, "none": None, "e": "UP",
             "mac": "00:1a:2b:3c:4d:5e", "list": [{"x": 1.5}]}])

    def test_many_rows_keep_their_order_on_many_threads(self):
        rows = self.rows("run", "--threads", "4", "-e", "foreach n in fromTo(1, 99999) select {n}")
        self.assertEqual([row["n"] for row in rows], list(range(1, 100000)))

    def test_an_empty_table(self):
        for name, text in {"table": "", "csv": "", "json": "[]\n", "markdown": ""}.items():
            self.assertEqual(self.trawl("run", "-e", "[]", "--format", name), (text, ""))

    def test_profile(self):
        query = "foreach n in fromTo(1, 10) where n % 2 == 0 select {n}"
        out, err = self.trawl("run", "-e", query, "--profile", "--format", "csv")
        self.assertEqual(out.split(), ["n", "2", "4", "6", "8", "10"])
        self.assertRegex(err, r"(?s)rows in +rows out +time \(ms\) +share.*Total runtime: ")
        for options in (["--profile=json"], ["--profile", "--format", "json"]):
            profile = json.loads(self.trawl("run", *options, self.write("q.nqe", query))[1])
            self.assertIn((10, 5), [(s["rowsIn"], s["rowsOut"]) for s in profile["steps"]])
            self.assertGreater(profile["totalMilliseconds"], 0)


class Failures(ProgramTest):
    def test_wrong_usage(self):
        self.assertIn("did you mean `run`?", self.failure(2, "rnu"))
        self.assertIn("explain", self.failure(2))
        self.assertIn("give a query", self.failure(2, "run"))
        for wrong in (["--format", "xml"], ["--threads", "0"], ["--memory", "lots"], ["--nope"],
                      ["--timeout", "soon"], ["--disable", "all,nope"], ["--param", "x"],
                      ["--demo", "--snapshot", "x"]):
            with self.subTest(wrong=wrong):
                self.assertIn(wrong[0], self.failure(2, "run", "-e", "[]", *wrong))

    def test_help_and_version_succeed(self):
        self.assertIn("--threads", self.trawl("run", "--help")[0])
        self.assertIn("--into STORE", self.trawl("help", "import")[0])
        self.assertRegex(self.trawl("--version")[0], r"^trawl \d+\.\d+\.\d+\n$")

    def test_a_query_that_does_not_compile(self):
        self.write("q.nqe", "foreach d in network.devices\nselect {d.nmae, n: 1 + true}")
        err = self.failure(2, "run", "--demo", "q.nqe")
        self.assertRegex(err, r"(?s)q.nqe:2:11.*did you mean `name`.*q.nqe:2:20")
        self.assertNotIn("\x1b", err)

    def test_files_that_hold_no_query(self):
        for content in (b"", bytes(range(256)) * 100, b"(" * 1000000, "[]".encode("utf-16-le")):
            self.assertIn("q.nqe:1:", self.failure(2, "run", self.write("q.nqe", content)))

    def test_no_snapshot_is_assumed(self):
        self.assertRegex(self.failure(2, "run", "-e", NAMES), r"(?s):1:14.*--demo")

    def test_a_failure_while_running_names_the_place_and_the_device(self):
        self.write("q.nqe", "foreach d in network.devices\nselect {n: 1 / (length(d.name) - 2)}")
        _, err = self.trawl("run", "-s", self.write_snapshot("s", "abc", "r9"), "q.nqe", status=3)
        self.assertRegex(err, r"(?s)q.nqe:2:12.*on device r9")

    def test_limits(self):
        self.assertIn("time", self.failure(3, "run", "-e", ENDLESS, "--timeout", "50ms"))
        hungry = "[{ns: fromTo(1, 50000000)}]"
        self.assertIn("memory", self.failure(3, "run", "-e", hungry, "--memory", "8MB"))

    def test_input_that_cannot_be_read(self):
        self.assertIn("absent.nqe", self.failure(4, "run", "absent.nqe"))
        self.assertIn("absent", self.failure(4, "run", "-e", "[]", "--snapshot", "absent"))
        self.assertIn("absent", self.failure(4, "run", "-e", "[]", "--oui", "absent"))
        self.write("s/devices.jsonl", '{"name": ')
        self.assertIn("devices.jsonl:1", self.failure(4, "run", "-e", NAMES, "--snapshot", "s"))
