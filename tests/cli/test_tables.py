import time

from stores import StoreTest, device

COLUMNS = "id:String, device:String, cost:Float, ends:Date, live:Bool, nets:List<IpSubnet>"
ROWS = "network.extensions.contracts.value"


class Tables(StoreTest):
    def setUp(self):
        super().setUp()
        self.import_devices([device("a"), device("b", "NXOS")])
        self.do("table", "create", "contracts", "--columns", COLUMNS)

    def test_are_typed_kept_in_order_of_key_and_joined(self):
        self.do(
            "table",
            "put",
            "contracts",
            "-",
            stdin=b'{"id": "2", "device": "b"}\n'
            b'{"id": "1", "device": "z", "ends": "2030-01-31", "nets": ["10.0.0.0/8"]}\n',
        )
        self.assertEqual(
            self.rows("table", "show", "contracts", "-s", "s"),
            [
                {
                    "id": "1",
                    "device": "z",
                    "cost": None,
                    "ends": "2030-01-31",
                    "live": None,
                    "nets": ["10.0.0.0/8"],
                },
                {"id": "2", "device": "b", "cost": None, "ends": None, "live": None, "nets": []},
            ],
        )
        self.import_devices([device("b", "JUNOS")], "second")
        self.assertEqual(
            self.ask(
                f"""foreach d in network.devices foreach c in {ROWS}
                                      where c.device == d.name select {{c.id, d.platform.os}}"""
            ),
            [{"id": "2", "os": "JUNOS"}],
        )
        self.assertIn(
            "may be null",
            self.do("lint", "-e", f"foreach c in {ROWS} " "select {x: c.cost + 1.0}")[1],
        )
        self.assertIn("ends", self.do("schema", "extensions.contracts.value")[0])

    def test_rows_have_generations_and_can_be_deleted(self):
        meta = f"foreach c in {ROWS} let m = metadata(c) select {{m.set, m.key, m.generation}}"
        self.do("table", "put", "contracts", '{"id": "1"}', "--if-generation", "0")
        self.do("table", "put", "contracts", '{"id": "1", "cost": 2}', "--if-generation", "1")
        self.assertIn(
            "at generation 2, not 1",
            self.refusal(3, "table", "put", "contracts", '{"id": "1"}', "--if-generation", "1"),
        )
        self.assertEqual(self.ask(meta), [{"set": "contracts", "key": "1", "generation": 2}])
        self.assertIn("Deleted 1 row", self.do("table", "delete", "contracts", "1", "9")[1])
        self.assertEqual(self.ask(meta), [])
        self.do("table", "drop", "contracts")
        self.assertEqual(self.rows("table", "list", "-s", "s"), [])
        self.assertIn("no field `contracts`", self.refusal(2, "run", "-e", ROWS))

    def test_rows_expire(self):
        self.do("table", "put", "contracts", '{"id": "short"}', "--ttl", "1s")
        self.do("table", "put", "contracts", '{"id": "long"}', "--ttl", "30d")
        time.sleep(1.05)
        self.assertEqual(
            self.ask(
                f"foreach c in {ROWS} where metadata(c).ttl > days(29) "
                '|| c.id == "short" select {c.id}'
            ),
            [{"id": "long"}],
        )

    def test_csv_as_people_save_it_reads_like_a_clean_file(self):
        expected = [
            {"id": "007", "cost": 1.5, "live": True},
            {"id": "é", "cost": None, "live": None},
        ]
        saved = "Contracts;;;\r\n\r\nID;Cost;live;\r\n007;1,5;TRUE;\r\n;;;\r\né;;\r\n"
        for content in (
            "id,cost,live\n007,1.5,true\né,,".encode(),
            saved.encode("utf-8-sig"),
            saved.encode("utf-16"),
            "sep=\t\nid\tcost\tlive\n007\t1.5\ttrue\né\n".encode(),
        ):
            self.do("update", "--in", "contracts", "--where", "true", "--delete")
            self.do("table", "put", "contracts", self.write("rows.csv", content))
            self.assertEqual(
                self.ask(f"foreach c in {ROWS} select {{c.id, c.cost, c.live}}"), expected
            )

    def test_numbers_and_dates_that_have_one_reading(self):
        rows = 'id,cost,ends\n1,"1,234.5",14.03.2030\n2,1234.5,3/14/2030\n3,"1.234,5",14 Mar 2030'
        self.do("table", "put", "contracts", self.write("rows.csv", rows))
        self.assertEqual(
            self.ask(f"foreach c in {ROWS} select distinct {{c.cost, c.ends}}"),
            [{"cost": 1234.5, "ends": "2030-03-14"}],
        )

    def test_a_bad_row_is_placed_and_none_is_written(self):
        for content, message in {
            "id,ends\n1,2030-01-01\n2,01/02/2030": "rows.csv:3: `ends` is of type Date",
            "id,cst\n1,2": "rows.csv:1: the table has no column `cst`",
            "id\n1\n1": "rows.csv:3: an earlier row has the key `1`",
            "id\n1,2": "rows.csv:2: `2` is under no column's name",
            "name\n1": "neither JSON nor CSV with a column `id`",
            '{"id": "1"}\n{"cost": 1}': "rows.csv:2: `id` is in the key",
            '[{"id": "1"}, {"id": "2", "nets": [null]}]': "row 2: the list `nets` cannot hold null",
        }.items():
            self.assertIn(
                message,
                self.refusal(4, "table", "put", "contracts", self.write("rows.csv", content)),
            )
        self.assertEqual(self.ask(ROWS), [])

    def test_wrong_definitions_are_refused(self):
        for arguments, message in {
            ("devices", "--columns", "a"): "a set named `devices` already",
            ("a-b", "--columns", "a"): "cannot name a table",
            ("t", "--columns", "a:Device"): "a column cannot be `Device`",
            ("t", "--columns", "a,a"): "two columns",
            ("t", "--columns", "a", "--key", "b"): "which is no column",
        }.items():
            self.assertIn(message, self.refusal(2, "table", "create", *arguments))

    def test_check_honours_waivers_until_they_expire(self):
        self.write("all.nqe", "foreach d in network.devices select {device: d.name, d.platform.os}")
        self.do(
            "table",
            "create",
            "waivers",
            "--key",
            "check,device",
            "--columns",
            "check,device,match,expires:Date,reason",
        )

        def outcome(status):
            (check,) = self.rows("check", "all.nqe", "-s", "s", status=status)
            return [row["device"] for row in check["rows"]], check["waived"]

        self.do(
            "table",
            "put",
            "waivers",
            """[{"check": "all", "device": "a"},
            {"check": "all", "device": "b", "expires": "2020-01-01"},
            {"check": "x", "device": ""}]""",
        )
        self.assertEqual(outcome(1), (["b"], 1))
        self.do(
            "table",
            "put",
            "waivers",
            '{"check": "a*", "device": "", "match": "*os: NXOS"}',
            "--ttl",
            "2s",
        )
        self.assertEqual(outcome(0), ([], 2))
        time.sleep(2)
        self.assertEqual(outcome(1), (["b"], 1))
