"""Logical SQL on the built-in model."""

from stores import StoreTest, device

UP, DOWN, UNKNOWN = ({"operStatus": status} for status in ("UP", "DOWN", "UNKNOWN"))


def collected(day, *devices):
    info = {"result": "completed", "collectionTime": day + "T12:00:00Z"}
    return [each | {"snapshotInfo": info} for each in devices]


class SqlTest(StoreTest):
    def sql(self, text, *options, snapshot="s"):
        rows = self.rows("sql", "--snapshot", snapshot, "-e", text, *options)
        return [tuple(row.values()) for row in rows]


class NetworkTest(SqlTest):
    def setUp(self):
        super().setUp()
        self.import_devices(
            [device("a", location="ams", ports=[UP | {"mtu": 9000}, DOWN | {"mtu": 1500}]),
             device("b", "NXOS", location="ams", ports=[UP | {"mtu": 1500}]),
             device("c", ports=[UNKNOWN]),
             device("d", "JUNOS", location="oslo")],
            network={"locations": [{"name": "ams", "id": "1", "country": "NL"},
                                   {"name": "rome", "id": "2", "country": "IT"}]})

    def test_every_column_can_be_selected(self):
        columns = self.rows("sql", "--list")
        self.assertIn({"area": "Network", "column": "Devices.Count", "kind": "count"}, columns)
        for each in columns:
            self.sql(f"SELECT {each['column']} FROM Network")

    def test_facts_meet_on_null_and_none_is_counted_twice(self):
        self.assertEqual(
            self.sql("SELECT Sites.Country, Devices.Count, Ports.Count FROM Network"),
            [("NL", 2, 3), (None, 2, 1)])

    def test_a_state_that_was_not_captured_is_neither_used_nor_free(self):
        self.assertEqual(
            self.sql("SELECT Devices.Name, Used, Free, Utilization FROM Network"),
            [("a", 1, 1, 0.5), ("b", 1, 0, 1.0), ("c", None, None, None)])

    def test_a_total_of_nothing_is_one_row(self):
        self.assertEqual(
            self.sql("SELECT Ports.Count, Used FROM Network WHERE Devices.Name = 'x'"), [(0, None)])

    def test_a_dimension_alone_gives_all_its_members(self):
        self.assertEqual(self.sql("SELECT Sites.Country FROM Network"), [("IT",), ("NL",)])

    def test_it_groups_by_expressions(self):
        self.assertEqual(self.sql("SELECT BIN(MTU, 5000), Ports.Count FROM Network"),
                         [(0, 2), (5000, 1), (None, 1)])

    def test_names_as_tools_write_them(self):
        query = """SELECT n."Devices.OS", SUM("Devices.Count") AS "N", Sites.Name, Devices.Name
                   FROM public."Network" n WHERE Devices.Name = 'b' GROUP BY 1, 3, 4;"""
        self.assertEqual(self.rows("sql", "--snapshot", "s", "-e", query),
                         [{"OS": "NXOS", "N": 1, "Sites.Name": "ams", "Devices.Name": "b"}])

    def test_scalars(self):
        for expression, value in {
            "-5": -5, "- (7)": -7, "0": 0, "3000000000": 3000000000, "7 / 2": 3.5, "1 / 0": None,
            "round(2.345, 1)": 2.3, "width_bucket(5, 0, 10, 5)": 3, "left('abc', -1)": "ab",
            "right('abc', 2)": "bc", "substring('abcd', 2, 2)": "bc", "trim(' a ') || 1": "a1",
            "'10.1.2.3' <<= '10.0.0.0/8'": True, "date '2024-02-28' + 2": "2024-03-01",
            "'A.c' ILIKE 'a._'": True, "'abc' LIKE 'a._'": False, "'a%' LIKE 'a\\%'": True,
            "CAST('x' || 1 AS integer)": None, "CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END": "b",
            """'"} `{0}` \\' """: '"} `{0}` \\', "'`) || true' LIKE '`) ||%'": True,
        }.items():
            self.assertEqual(self.sql("SELECT " + expression), [(value,)], expression)

    def test_mistakes_have_their_place(self):
        for query, message in {
            "SELECT\n  Devices.Cuont FROM Network": "2:3: Network has no column `devices.cuont`",
            "SELECT 'é' FORM Network": "1:17: syntax error",
            "SELECT Name FROM Network": "could be Sites.Name or Devices.Name",
            "SELECT Ports.Name, Devices.Count FROM Network": "Devices.Count is not known by Port",
            "SELECT Ports.Name, Routes.VRF FROM Network": "no source relates",
            "SELECT COUNT(*) FROM Network": "by their own rules",
            "SELECT AVG(Ports.Count) FROM Network": "by their own rules",
            "SELECT Ports.Count FROM Network WHERE MTU = 'x'": "1:45: 'x' is not an Integer",
            "SELECT Ports.Count FROM Network ORDER BY MTU": "must be among the columns",
            "SELECT Time.Month, TODATE(Used, Time.Year) FROM Network": "is a state",
            "SELECT AGO(Used, Time.Year, 1) FROM Network": "need a column of their calendar",
            "SELECT 1 FROM Nowhere": "there are: Network",
            "DELETE FROM Network": "one SELECT",
            "SELECT " + "1+" * 30000 + "1": "nested too deeply",
            "SELECT " + "coalesce(" * 60 + "1/1" + ",1/1)+1" * 60: "too complex",
            "SELECT 1" + " " * 70000: "longer than 64 KB",
        }.items():
            self.assertIn(message, self.refusal(2, "sql", "-e", query))


class HistoryTest(SqlTest):
    def setUp(self):
        super().setUp()
        # Not in the order of their times.
        for name, day, used in [("jan", "2026-01-31", 2), ("early", "2026-01-05", 9),
                                ("feb", "2026-02-10", 3), ("april", "2026-04-01", 5)]:
            self.import_devices(collected(day, device("a", ports=[UP] * used)), name)

    def test_a_period_has_the_state_of_its_last_snapshot(self):
        self.assertEqual(self.sql("SELECT Time.Quarter, Used FROM Network"),
                         [("2026-Q1", 3), ("2026-Q2", 5)])
        self.assertEqual(self.sql("SELECT Used FROM Network WHERE Time.Day < '2026-02-01'"), [(2,)])
        self.assertEqual(self.sql("SELECT Used FROM Network WHERE Time.Year = 2025"), [(None,)])
        self.assertEqual(self.sql("SELECT Used FROM Network"), [(5,)])

    def test_history_ends_at_the_snapshot_that_is_named(self):
        self.assertEqual(self.sql("SELECT Time.Year, Used FROM Network", snapshot="s@feb"),
                         [(2026, 3)])

    def test_ago_reads_past_the_filter_and_does_not_skip_gaps(self):
        self.assertEqual(
            self.sql("""SELECT Time.Month, Used, AGO(Used, Time.Month, 1) FROM Network
                        WHERE Time.Month > '2026-01'"""),
            [("2026-02", 3, 2), ("2026-04", 5, None)])
        self.assertEqual(
            self.sql("""SELECT Time.Day, Time.Snapshot, Used - AGO(Used, Time.Snapshot, 1)
                        FROM Network LIMIT 2 OFFSET 1"""),
            [("2026-01-31", "jan", -7), ("2026-02-10", "feb", 1)])
