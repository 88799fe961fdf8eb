"""Queries that are waited for: their options, values and errors; and diffs."""

import json

from program import ENDLESS, NAMES
from served import QUERY, ServerTest, device

PORTS = """foreach d in network.devices foreach i in d.interfaces
           select {Name: d.name, Site: d.locationName, Mtu: i.mtu}"""


class QueryTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.add_snapshot("one", device("a", "Ålesund", 9000), device("b", "oslo", 1500),
                          device("c", None, 9000), device("d", "oslo", 900))
        self.serve("--snapshot", "store")

    def names(self, **options):
        return "".join(self.column(PORTS, queryOptions=options))

    def test_rows_come_with_what_the_caches_did(self):
        text = 'foreach d in network.devices where d.name == "{}" select {{z: d.name, a: 1}}'
        first = self.query(text.format("a"), unknown="ignored")
        self.assertIsInstance(first["trawl"].pop("millisExecuting"), int)
        self.assertEqual(json.dumps(first), json.dumps({
            "snapshotId": "1", "items": [{"z": "a", "a": 1}], "totalNumItems": 1,
            "trawl": {"planCache": "miss", "resultCache": "miss"}}))
        for query, used in ((text.format("b"), ["hit", "miss"]), (text.format("b"), ["hit", "hit"]),
                            (NAMES, ["miss", "miss"]),
                            (NAMES.replace("select", 'where d.name > "b" select'),
                             ["miss", "derived"])):
            report = self.query(query, expectedDuration="SHORT")["trawl"]
            self.assertEqual([report["planCache"], report["resultCache"]], used)

    def test_rows_are_filtered_then_sorted_then_paged(self):
        by_mtu = {"columnName": "Mtu", "order": "DESC"}
        self.assertEqual(self.names(sortBy=by_mtu), "acbd")
        self.assertEqual(self.names(sortBy=[by_mtu, {"columnName": "Site"}]), "cabd")
        self.assertEqual(self.names(offset=1, limit=2), "bc")
        self.assertEqual(self.names(offset=9), "")
        reply = self.query(PORTS, queryOptions={
            "columnFilters": [{"columnName": "Mtu", "value": "90"}], "offset": 1, "limit": 1,
            "sortBy": {"columnName": "Name", "order": "DESC"}})
        self.assertEqual((reply["items"], reply["totalNumItems"]),
                         ([{"Name": "c", "Site": None, "Mtu": 9000}], 3))

    def test_filters(self):
        def between(column, **bounds):
            return {"columnName": column, "operator": "IS_BETWEEN", **bounds}

        for filters, names in (
            ([{"columnName": "Site", "value": "åLE"}], "a"),
            ([{"columnName": "Site", "value": "."}], ""),
            ([between("Mtu", lowerBound="900", upperBound="1500")], "bd"),
            ([between("Site", upperBound="p")], "bd"),
            ([between("Mtu", lowerBound="1000"), {"columnName": "Site", "value": "o"}], "b"),
        ):
            self.assertEqual(self.names(columnFilters=filters), names, filters)
        addresses = 'foreach n in [9, 10, 11] select {ip: ipAddress("10.0.0." + toString(n))}'
        options = {"columnFilters": [between("ip", upperBound="10.0.0.10")]}
        self.assertEqual(self.column(addresses, queryOptions=options), ["10.0.0.9", "10.0.0.10"])

    def test_a_large_sorted_result_pages_and_streams(self):
        text = 'foreach n in fromTo(1, 25000) select {n, text: "some text to fill a row"}'
        self.assertEqual(len(self.column(text)), 1000)
        options = {"limit": 10000, "sortBy": {"columnName": "n", "order": "DESC"}}
        pages = [self.call("POST", QUERY, {"query": text, "queryOptions": options | {"offset": n}})
                 for n in (0, 10000, 20000)]
        self.assertEqual(pages[0].headers["Transfer-Encoding"], "chunked")
        self.assertEqual([row["n"] for page in pages for row in page.json["items"]],
                         list(range(25000, 0, -1)))

    def test_legacy_turns_structures_into_short_strings(self):
        text = """foreach d in network.devices foreach i in d.interfaces where d.name == "a"
                  select {state: i.operStatus, list: [1, 2], record: {z: 1, a: "x"},
                          result: d.snapshotInfo.result, none: null : Iface,
                          long: (foreach n in fromTo(1, 999) select [n])}"""
        row = self.query(text)["items"][0]
        self.assertEqual((row["record"], row["result"]), ({"z": 1, "a": "x"}, "completed"))
        row = self.query(text, queryOptions={"itemFormat": "LEGACY"})["items"][0]
        self.assertEqual(len(row.pop("long")), 1000)
        self.assertEqual(row, {"state": "UP", "list": [1, 2], "record": "{z: 1, a: x}",
                               "result": "DeviceSnapshotResult.completed", "none": None})

    def test_parameters_must_be_exactly_those_declared(self):
        text = "@query f(x: Float, ips: List<IpAddress>) = [{x, ips}];"
        given = {"x": 0.30000000000000004, "ips": ["10.0.0.1"]}
        self.assertEqual(self.query(text, parameters=given)["items"], [given])
        self.assertEqual(self.query(text, status=400)["reason"], "NQE_RUNTIME_ERROR")
        for query in (text, NAMES):
            reply = self.query(query, parameters=given | {"more": 1}, status=400)
            self.assertIn("is not a parameter to the given query", reply["errors"][0]["message"])

    def test_a_failure_has_its_place_counted_from_zero(self):
        for text, start, end in (('// é\n[{"é": network.nme}]', 15, 18),
                                 ("\nforeach n in [0] select {x: 1 / n}", 28, 33)):
            for duration in ("SHORT", "LONG"):
                reply = self.query(text, status=400, expectedDuration=duration)
                self.assertEqual((reply["reason"], reply["completionType"], reply["snapshotId"]),
                                 ("NQE_RUNTIME_ERROR", "FINISHED", "1"))
                self.assertEqual(reply["errors"][0]["location"], {
                    "start": {"line": 1, "character": start}, "end": {"line": 1, "character": end}})

    def test_timeouts(self):
        for members in ({"timeout": "20ms"}, {"queryOptions": {"timeout": 0.02}},
                        {"queryOptions": {"expectedDuration": "SHORT"}}):
            self.assertEqual(self.query(ENDLESS, status=400, **members)["completionType"],
                             "TIMED_OUT")

    def test_a_bad_request_names_what_is_wrong(self):
        between = {"columnName": "Mtu", "operator": "IS_BETWEEN"}
        for members, named in (
            ({"queryId": "Q_1"}, "exactly one"),
            ({"query": None}, "exactly one"),
            ({"query": 5}, "`query`"),
            ({"parameters": []}, "`parameters`"),
            ({"expectedDuration": "BRIEF"}, "SHORT or LONG"),
            ({"timeout": "soon"}, "`timeout`"),
            ({"timeout": "1h", "expectedDuration": "SHORT"}, "10 seconds"),
            ({"recordsPerSecond": -1}, "`recordsPerSecond`"),
            ({"queryOptions": {"limit": 0}}, "`queryOptions.limit`"),
            ({"queryOptions": {"limit": 10001}}, "`queryOptions.limit`"),
            ({"queryOptions": {"offset": -1}}, "`queryOptions.offset`"),
            ({"queryOptions": {"sortBy": {"columnName": "mtu"}}}, "no column `mtu`"),
            ({"queryOptions": {"columnFilters": [between]}}, "lowerBound"),
            ({"queryOptions": {"columnFilters": [between | {"lowerBound": "x"}]}}, "Integer"),
        ):
            reply = self.post(QUERY, {"query": PORTS} | members, status=400)
            self.assertIn(named, reply["message"])
            self.assertNotIn("errors", reply)
        self.query(NAMES, "/api/nqe", status=400)
        for ids in ("networkId=2", "snapshotId=2", "networkId=1&snapshotId=x"):
            self.query(NAMES, "/api/nqe?" + ids, status=404)

    def test_a_query_cannot_import_a_file(self):
        self.write("secret.nqe", "export x = 1;")
        for path in ("secret", "secret.nqe", str(self.folder / "secret"), "store/../secret"):
            self.query(f'import "{path}"; [{{x}}]', status=400)

    def test_explain_and_profile(self):
        text = 'foreach d in network.devices where d.name == "a" select {d.name}'
        self.query(text)
        explained = self.query(text, "/api/nqe/explain")
        self.assertIn('"a"', explained["plan"])
        self.assertTrue(explained["fired"])
        self.query("nonsense", "/api/nqe/explain", status=400)
        profiled = self.query(text, "/api/nqe/profile?snapshotId=1")
        self.assertEqual(profiled["items"], [{"name": "a"}])
        self.assertIn(1, [step["rowsOut"] for step in profiled["profile"]["steps"]])


class DiffTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.add_snapshot("one", device("a"), device("c"), device("d"))
        self.add_snapshot("two", device("a", mtu=9000), device("b"), device("d"), device("e"))
        self.serve("--snapshot", "store")

    def changes(self, text, **members):
        rows = self.query(text, "/api/nqe-diffs/1/2", **members)["rows"]
        return [(row["type"], *row.get("after", row.get("before")).values()) for row in rows]

    def test_rows_are_paired_by_the_fewest_leftmost_columns(self):
        self.publish({"/ports": PORTS.replace("Site: d.locationName, ", "")})
        query_id = self.get("/api/nqe/queries")[0]["queryId"]
        reply = self.post("/api/nqe-diffs/1/2", {"queryId": query_id, "options": {"limit": 3}})
        self.assertEqual((reply["totalNumRows"], reply["totalNumValues"]), (4, 4))
        self.assertEqual(reply["rows"], [
            {"type": "MODIFIED", "before": {"Name": "a", "Mtu": 1500},
             "after": {"Name": "a", "Mtu": 9000}},
            {"type": "ADDED", "after": {"Name": "b", "Mtu": 1500}},
            {"type": "DELETED", "before": {"Name": "c", "Mtu": 1500}}])
        by_site = PORTS.replace("Name: d.name, Site: d.locationName", "d.locationName, d.name")
        self.assertEqual(self.changes(by_site)[0], ("MODIFIED", "oslo", "a", 9000))

    def test_rows_that_repeat_are_compared_by_count(self):
        self.assertEqual(self.changes(PORTS.replace("Name: d.name, ", "")),
                         [("ADDED", "oslo", 9000)])

    def test_a_primary_key_names_the_columns(self):
        text = """@primaryKey(name) @query f() = foreach d in network.devices
                  foreach i in d.interfaces where d.name == "a" select {i.mtu, d.name};"""
        self.assertEqual(self.changes(text), [("MODIFIED", 9000, "a")])

    def test_options_know_the_type_of_change(self):
        options = {"columnFilters": [{"columnName": "ChangeType", "value": "added"}],
                   "sortBy": {"columnName": "name", "order": "DESC"}}
        self.assertEqual(self.changes(NAMES, options=options), [("ADDED", "e"), ("ADDED", "b")])
        self.assertEqual(self.changes(NAMES, options={"sortBy": {"columnName": "ChangeType"},
                                                      "offset": 2}), [("DELETED", "c")])
        self.assertEqual(self.query(NAMES, "/api/nqe-diffs/2/2")["rows"], [])

    def test_any_failure_is_400(self):
        self.query(NAMES, "/api/nqe-diffs/1/3", status=400)
        self.post("/api/nqe-diffs/1/2", {"queryId": "Q_0"}, status=400)
        failing = "foreach n in [length(network.devices)] select {x: 1 / (n - 4)}"
        self.assertEqual(self.query(failing, "/api/nqe-diffs/1/2", status=400)["snapshotId"], "2")
