import http.client
import json
import time

from served import ADMIN, ServerTest, authorization, device, request_bytes

SCAN = "/api/scan?networkId=1"
UPDATES = "/api/networks/1/updates"
TABLE = "/api/networks/1/tables/owners"
NAMES = "foreach d in network.devices select {d.name}"
TAGGED = 'foreach d in network.devices where "x" in d.tagNames select {d.name}'
FLOOD = "foreach d in network.devices foreach n in fromTo(1, 100000000) select {d.name, n}"
ADD_TAG = [{"op": "append", "field": "tags", "value": "x"}]


class SetsTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.names = [f"r{n:02}" for n in range(40)]
        self.add_snapshot(
            "one",
            *(
                device(name, "oslo" if name < "r10" else "rome", int(name[1:]))
                for name in self.names
            ),
        )
        self.serve("--snapshot", "store")

    def add_filtered(self, level):
        self.call(
            "PUT",
            "/api/roles/oslo",
            {"level": level, "rawText": False, "deviceFilter": 'device.locationName == "oslo"'},
            None,
        )
        return self.add_user("olga", "oslo")

    def update(self, login=ADMIN, **members):
        path = f"{UPDATES}/{self.post(UPDATES, members, login=login)['id']}"
        self.wait_until(lambda: self.get(path, login=login)["status"] != "running")
        return self.get(path, login=login)


class Scans(SetsTest):
    def test_pages_of_partitions_survive_a_restart_and_a_new_snapshot(self):
        found = []
        pages = [
            self.query(NAMES, SCAN, partitions=half, pageSize=3) for half in ("0-2047", "2048-4095")
        ]
        self.kill()
        self.add_snapshot("two", device("new"))
        self.serve("--snapshot", "store")
        for page in pages:
            found += page["items"]
            while not page["done"]:
                page = self.query(NAMES, SCAN, pageSize=3, cursor=page["cursor"])
                found += page["items"]
        self.assertCountEqual([row["name"] for row in found], self.names)
        self.assertIn(
            "another query", self.query(TAGGED, SCAN, 400, cursor=pages[0]["cursor"])["message"]
        )

    def test_records_by_key_field_and_metadata_within_the_callers_rights(self):
        body = {
            "keys": ["r01", "r20"],
            "fields": ["name"],
            "select": {"mtu": "device.interfaces[0].mtu"},
        }
        self.assertEqual(
            self.post(SCAN, body)["items"], [{"name": "r01", "mtu": 1}, {"name": "r20", "mtu": 20}]
        )
        olga = self.add_filtered("viewer")
        self.assertEqual(self.post(SCAN, body, login=olga)["items"], [{"name": "r01", "mtu": 1}])
        lines = self.call(
            "POST",
            SCAN,
            {"set": "*", "metadata": True},
            login=olga,
            headers={"Accept": "application/x-ndjson"},
        ).body.splitlines()
        self.assertEqual([json.loads(line)["key"] for line in lines], self.names[:10])
        self.assertIn("may not read", self.post(SCAN, {}, login=olga, status=400)["message"])

    def test_failures_are_errors_or_else_cut_the_reply(self):
        self.assertIn(
            "`distinct`",
            self.query(NAMES.replace("select", "select distinct"), SCAN, 400)["message"],
        )
        failing = """foreach d in network.devices foreach n in fromTo(1, {})
            select {{x: n / (d.interfaces[0].mtu - 39)}}"""
        self.assertIn(
            "on device r39", self.query(failing.format(1), SCAN, 400)["errors"][0]["message"]
        )
        connection = self.connection()
        connection.request(
            "POST",
            SCAN,
            json.dumps({"query": failing.format(100000)}),
            {"Authorization": authorization(ADMIN)},
        )
        response = connection.getresponse()
        self.assertRaises(http.client.IncompleteRead, response.read)
        self.assertEqual(
            self.get("/api/jobs/" + response.headers["Trawl-Job"])["outcome"], "USER_ERROR"
        )

    def test_a_client_that_does_not_read_holds_its_scan_back_and_ends_it_by_going(self):
        connection = self.socket(request_bytes({"query": FLOOD}, SCAN))

        def rows():
            time.sleep(0.3)
            return self.get("/api/jobs")[0].get("rowsProduced")

        held = self.wait_until(lambda: (count := rows()) == rows() and count)
        self.assertLess(held, 5_000_000)
        for _ in range(2000):
            connection.recv(65536)
        self.wait_until(lambda: rows() > held)
        connection.close()
        self.wait_until(lambda: self.get("/api/jobs")[0].get("outcome") == "ABORTED")

    def test_a_rate_streams_rows_as_they_come(self):
        start = time.monotonic()
        self.assertEqual(len(self.query(NAMES, SCAN, recordsPerSecond=80)["items"]), 40)
        self.assertGreater(time.monotonic() - start, 0.45)


class Updates(SetsTest):
    def test_caches_never_serve_data_from_before_an_update(self):
        for query in TAGGED, NAMES:
            self.query(query)
        self.assertEqual(self.update(where='device.name < "r02"', operations=ADD_TAG)["changed"], 2)
        self.assertEqual(self.column(TAGGED), ["r00", "r01"])
        self.trawl("update", "-s", "store", "--key", "r00", "--remove-tag", "x")
        self.assertEqual(self.column(TAGGED), ["r01"])
        self.assertEqual(self.query(NAMES)["trawl"]["resultCache"], "hit")
        self.update(keys=["r01"], operations=[{"op": "touch"}], ttl=1)
        self.query(TAGGED)
        time.sleep(1.05)
        self.assertEqual(self.column(TAGGED), [])

    def test_a_filter_follows_the_notes_and_bounds_an_update(self):
        olga = self.add_filtered("operator")
        self.assertEqual(self.update(olga, where="true", operations=ADD_TAG)["selected"], 10)
        self.post(UPDATES, {"keys": ["r20"], "operations": ADD_TAG}, login=olga, status=400)
        self.post(UPDATES, {"sets": ["*"], "where": "true", "ttl": 0}, login=olga, status=403)
        peek = "function update(r, meta) r.attributes.x = meta.snapshot.files.config[1].text end"
        self.assertIn("may not read", self.update(olga, where="true", lua=peek)["message"])
        self.assertEqual(len(self.column(NAMES, login=olga)), 10)
        moved = self.update(
            keys=["r00"], operations=[{"op": "set", "field": "location", "value": "rome"}]
        )
        self.assertEqual(self.column(NAMES, login=olga), self.names[1:10])
        self.get(f"{UPDATES}/{moved['id']}", login=olga, status=404)
        self.assertEqual(len(self.get(UPDATES, login=olga)), 2)
        self.post(
            UPDATES,
            {"where": "true", "operations": ADD_TAG},
            login=self.add_user("vic"),
            status=403,
        )

    def test_a_dry_run_and_a_misspelt_one_change_nothing(self):
        changes = self.post(UPDATES, {"keys": ["r03"], "operations": ADD_TAG, "dryRun": True})[
            "items"
        ]
        self.assertEqual([(row["key"], row["after"]) for row in changes], [("r03", "[x]")])
        self.post(UPDATES, {"keys": ["r03"], "operations": ADD_TAG, "dryrun": True}, status=400)
        self.assertEqual(self.column(TAGGED), [])

    def test_an_update_goes_on_after_a_crash_and_can_be_aborted(self):
        count = {"where": "true", "operations": [{"op": "increment", "field": "attributes.n"}]}
        self.post(UPDATES, count | {"recordsPerSecond": 50})
        self.wait_until(lambda: self.get(UPDATES + "/1")["visited"] > 3)
        self.kill()
        self.serve("--snapshot", "store")
        self.wait_until(lambda: self.get(UPDATES + "/1")["status"] == "done")
        values = "foreach d in network.devices foreach a in d.attributes select {a.value}"
        self.assertEqual(self.column(values), ["1"] * 40)
        self.post(UPDATES, count | {"recordsPerSecond": 1})
        self.call("DELETE", UPDATES + "/2", status=204)
        self.assertEqual(self.column(values).count("2"), self.get(UPDATES + "/2")["changed"])
        self.call("DELETE", UPDATES + "/2", status=409)

    def test_a_plan_is_not_kept_for_a_table_that_has_other_columns(self):
        query = "foreach o in network.extensions.owners.value select {o.n}"
        for columns, row, value in ("k,n:Integer", '{"k": "a", "n": 1}', 1), (
            "n,k",
            "k,n\na,01",
            "01",
        ):
            self.call("PUT", TABLE, {"columns": columns, "key": "k"}, 204)
            self.call("POST", TABLE + "/rows", row, 204)
            self.assertEqual(self.column(query), [value])
            self.call("POST", TABLE + "/rows?ifGeneration=0", row, 409)
            self.call("POST", TABLE + "/rows", '{"z": 1}', 400)
            self.assertEqual(self.get("/api/networks/1/tables")[0]["rows"], 1)
            self.call("DELETE", TABLE, status=204)
            self.query(query, status=400)

    def test_an_index_is_used_without_a_restart_and_hides_what_the_filter_does(self):
        query = """foreach d in network.devices foreach i in d.interfaces
            where i.mtu in [5, 15] select {d.name}"""
        self.trawl("index", "create", "-s", "store", "devices.interfaces.mtu")
        self.wait_until(
            lambda: "_index" in self.query(query, "/api/nqe/explain?networkId=1")["plan"]
        )
        self.assertEqual(self.column(query), ["r05", "r15"])
        self.assertEqual(self.column(query, login=self.add_filtered("viewer")), ["r05"])
