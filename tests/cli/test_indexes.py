import json

from stores import StoreTest, device

MAC = "devices.interfaces.ethernet.macAddress"
PORTS = (
    "foreach d in network.devices foreach i in d.interfaces where {} select {{d.name, p: i.name}}"
)
BY_MAC = PORTS.format('i.ethernet.macAddress == macAddress("02:00:00:00:07:01")')


def fleet(first_mtu=1000):
    return [
        device(
            f"r{n:03}",
            tags=[f"t{n}"],
            ports=[
                {
                    "mtu": first_mtu + 4 * n + p,
                    "ethernet": {"macAddress": f"02:00:00:00:{n:02x}:{p:02x}"},
                    "subinterfaces": [
                        {
                            "name": "0",
                            "adminStatus": "UP",
                            "ipv4": {"addresses": [{"ip": f"10.{n}.{p}.1", "prefixLength": 24}]},
                        }
                    ],
                }
                for p in range(4)
            ],
        )
        for n in range(200)
    ]


class Indexes(StoreTest):
    def setUp(self):
        super().setUp()
        self.import_devices(fleet())

    def devices_visited(self, query, snapshot="s"):
        _, err = self.trawl("run", "-s", snapshot, "-e", query, "--profile=json")
        return json.loads(err)["steps"][0]["rowsOut"]

    def test_are_created_listed_explained_and_dropped(self):
        self.assertEqual(self.devices_visited(BY_MAC), 200)
        self.do("index", "create", "network." + MAC)
        listed = self.rows("index", "list", "-s", "s")
        self.assertEqual([(row["path"], row["state"]) for row in listed], [(MAC, "built")])
        self.assertIn("uses the index on " + MAC, self.do("explain", "-e", BY_MAC)[0])
        self.assertEqual(self.ask(BY_MAC), [{"name": "r007", "p": "e1"}])
        self.assertEqual(self.devices_visited(BY_MAC), 1)
        self.assertNotIn("_index", self.do("explain", "-e", BY_MAC, "--disable", "indexes")[0])
        self.do("index", "drop", MAC)
        self.assertEqual(self.devices_visited(BY_MAC), 200)
        self.assertIn("there is no index", self.refusal(2, "index", "drop", MAC))

    def test_answer_ranges_lists_and_subnets(self):
        addresses = """foreach d in network.devices foreach i in d.interfaces
                       foreach s in i.subinterfaces foreach a in s.ipv4.addresses
                       where a.ip in ipSubnet("10.8.0.0/15") select {a.ip}"""
        queries = {
            PORTS.format("i.mtu > 1003 && i.mtu <= 1011"): 2,
            addresses: 2,
            PORTS.format("i.mtu in [1000, 1799, 5]"): 2,
            PORTS.format("1795 < i.mtu"): 1,
            PORTS.format('"t9" in d.tagNames'): 1,
            PORTS.format("i.mtu > 1100"): 200,
        }
        scanned = [self.ask(query) for query in queries]
        self.do(
            "index",
            "create",
            "devices.interfaces.mtu",
            "devices.tagNames",
            "devices.interfaces.subinterfaces.ipv4.addresses.ip",
        )
        for (query, visited), rows in zip(queries.items(), scanned):
            with self.subTest(query):
                self.assertTrue(rows)
                self.assertEqual(self.ask(query), rows)
                self.assertEqual(self.devices_visited(query), visited)

    def test_carry_over_to_later_snapshots_and_leave_earlier_ones_right(self):
        query = PORTS.format("i.mtu == 2001")
        self.import_devices(fleet(1500), "second")
        self.do("index", "create", "devices.interfaces.mtu")
        self.import_devices(fleet(2000), "third")
        self.assertEqual(self.ask(query), [{"name": "r000", "p": "e1"}])
        self.assertEqual(self.devices_visited(query), 1)
        self.assertEqual(self.ask(query, "s@second"), [{"name": "r125", "p": "e1"}])
        self.assertEqual(self.rows("index", "list", "-s", "s@first")[0]["state"], "not built")
        self.assertEqual(len(self.ask(PORTS.format("i.mtu == 1001"), "s@first")), 1)

    def test_see_tags_and_tables_as_they_are_now(self):
        self.do("index", "create", "devices.tagNames")
        self.do("update", "--key", "r001", "--add-tag", "t9")
        self.do("update", "--key", "r009", "--remove-tag", "t9")
        self.assertEqual(
            {row["name"] for row in self.ask(PORTS.format('"t9" in d.tagNames'))}, {"r001"}
        )
        self.do("table", "create", "t", "--columns", "k:String,n:Integer")
        self.do("table", "put", "t", '[{"k": "a", "n": 2}, {"k": "b", "n": 1}]')
        self.do("index", "create", "extensions.t.value.n")
        query = "foreach r in network.extensions.t.value where r.n == 1 select {r.k}"
        self.assertEqual(self.ask(query), [{"k": "b"}])
        self.assertEqual(self.devices_visited(query), 1)

    def test_refuse_what_cannot_be_indexed(self):
        for path, reason in {
            "devices.interfaces.mut": "did you mean `mtu`",
            "devices": "path from",
            "devices.platform": "it is a record",
            "Iface.mtu": "path from",
            "devices.outputs.commands.response": "raw output",
            "devices.snapshotInfo.result": "no plain value",
        }.items():
            self.assertIn(reason, self.refusal(2, "index", "create", path))
        self.assertIn("is not a store", self.failure(4, "index", "create", MAC, "-s", "first"))

    def test_damage_is_an_error_that_names_the_file(self):
        self.do("index", "create", MAC)
        (file,) = (self.folder / "s/indexes" / MAC).iterdir()
        whole = file.read_bytes()
        for damaged in whole[:-1], whole[:100] + b"\xff" + whole[101:], b"x" + whole[1:]:
            file.write_bytes(damaged)
            self.assertIn(file.name + " is damaged", self.refusal(4, "run", "-e", BY_MAC))
        self.do("index", "create", MAC)
        self.assertEqual(len(self.ask(BY_MAC)), 1)
