"""Sources that are files, in each command."""

import datetime

import openpyxl
from served import ServerTest

ALL = "network.extensions.t.value"
CLEAN = "id,site,cost,due\n007,Malmö,1234.5,2024-03-25\n010,Oslo,,2024-04-01\n"
ROWS = [{"id": "007", "site": "Malmö", "cost": 1234.5, "due": "2024-03-25"},
        {"id": "010", "site": "Oslo", "cost": None, "due": "2024-04-01"}]
JOIN = f"foreach d in network.devices foreach r in {ALL} where r.name == d.name select {{r.rack}}"


class FilesTest(ServerTest):
    def read(self, name, content, query=ALL):
        return self.rows("run", "--data", "t=" + self.write(name, content), "-e", query)

    def test_csv_as_people_save_it(self):
        for saved in [
            CLEAN, CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), CLEAN.encode("utf-16"),
            "Costs;;;\n;;;\nid;site;cost;due\n007;Malmö;1.234,5;25.03.2024\n;;;\n"
            "010;Oslo;;1.4.2024\nTotal;;1.234,5",
            'sep=,\nid,site,cost,due\n007,Malmö ,"1,234.50",3/25/2024\n010,Oslo,N/A,4/1/2024\n',
            "id\tsite\tcost\tdue\n007\tMalmö\t1234,5\t25-Mar-24\n010\tOslo\t\tApr 1, 2024\n",
        ]:
            self.assertEqual(self.read("t.csv", saved), ROWS, saved)

    def test_what_is_wrong_or_ambiguous_is_named(self):
        for name, saved, reason in [
            ("t.csv", "a,b\nx,01/02/2024\n", "line 2: `01/02/2024` in the column `b` is ambiguous"),
            ("t.csv", 'a,b\nx,"1,234"\n', "`decimal`"),
            ("t.csv", 'a,vlans\nx,"10,20"\n', "`decimal`"),
            ("t.csv", "a,b\n1,2\n1,2,3\n", "line 3: `3` is under no column's name"),
            ("t.csv", CLEAN.encode("latin-1"), "line 2: this is not UTF-8"),
            ("t.csv", "", "no header"),
            ("t.xlsx", CLEAN, "no xlsx workbook"),
            ("t.xml", "<a>\n<b></a>", "line 2: this XML is malformed"),
            ("t.jsonl", "{}\n{", "line 2: this is not JSON"),
        ]:
            message = self.failure(4, "run", "--data", "t=" + self.write(name, saved), "-e", ALL)
            self.assertIn(f"the source `t` failed: {name}: ", message)
            self.assertIn(reason, message)

    def test_declarations_settle_it_and_only_named_sources_are_opened(self):
        self.write("in/t.csv", "a,b,c\n01/02/2024,15.10,007\n")
        self.write("in/s.toml", '[t]\npath = "t.csv"\ndates = "dmy"\n'
                   'columns = {b = "String", c = "Integer"}\n[gone]\npath = "gone.csv"')
        self.assertEqual(self.rows("run", "--sources", "in/s.toml", "-e", ALL),
                         [{"a": "2024-02-01", "b": "15.10", "c": 7}])
        self.write("s.toml", '[t]\npath = "t.csv"\nshet = "x"')
        self.assertIn("s.toml:3: there is no setting `shet`",
                      self.failure(2, "run", "--sources", "s.toml", "-e", ALL))

    def test_xlsx(self):
        book = openpyxl.Workbook()
        sheet = book.create_sheet("Costs")
        for row in ["Costs"], [], list(ROWS[0]):
            sheet.append(row)
        for row in ROWS:
            sheet.append([*list(row.values())[:3], datetime.date.fromisoformat(row["due"])])
        book.save(self.folder / "t.xlsx")
        self.assertEqual(self.rows("run", "--data", "t=t.xlsx", "-e", ALL), ROWS)
        book.active.append(["A cover"])
        book.save(self.folder / "t.xlsx")
        self.assertIn("Sheet, Costs", self.failure(4, "run", "--data", "t=t.xlsx", "-e", ALL))
        self.assertEqual(self.rows("run", "--data", "t=t.xlsx#Costs", "-e", ALL), ROWS)

    def test_json_and_xml(self):
        rows = [{"id": 1, "tag": ["a", "b"], "at": {"ip": "192.0.2.1"}},
                {"id": 2, "tag": [], "at": None}]
        self.assertEqual(self.read("t.xml", """<all xmlns="urn:x"><row id="1"><tag>a</tag>
            <tag>b</tag><at><ip>192.0.2.1</ip></at></row><row id="2"/></all>"""), rows)
        self.assertEqual(self.read("t.jsonl", '{"id": 1, "tag": ["a", "b"], "at": {"ip": '
                                   '"192.0.2.1"}}\n\n{"id": 2, "tag": []}\n'), rows)
        self.assertEqual(self.read("t.json", '{"n": [1, null]}',
                                   f"foreach n in {ALL}.n where isPresent(n) select {{n}}"),
                         [{"n": 1}])

    def test_every_command_beside_a_table(self):
        self.trawl("import", "--demo", "--into", "s")
        self.trawl("table", "create", "own", "-s", "s", "--columns", "id")
        self.trawl("table", "put", "own", "-s", "s", '{"id": "x"}')
        data = ("--data", "t=" + self.write("t.csv", "name,rack\nleaf1,2\ncore1,1\n"))
        given = ("-s", "s", *data)
        both = "foreach o in network.extensions.own.value " + JOIN.replace("{r.", "{o.id, r.")
        self.assertEqual(self.rows("run", *given, "-e", both),
                         [{"id": "x", "rack": 1}, {"id": "x", "rack": 2}])
        self.trawl("lint", *given, "-e", both)
        self.assertIn("core1", self.trawl("check", *given, "-e", ALL, status=1)[0])
        self.assertEqual(self.rows("diff", *data, "-e", JOIN, "s", "s"), [])
        self.assertIn("Integer", self.trawl("schema", *given, "extensions.t.value")[0])
        where = f"device.name in (foreach r in {ALL} where r.rack == 1 select r.name)"
        self.assertEqual(self.rows("scan", *given, "--where", where, "--select", "n=device.name"),
                         [{"n": "core1"}])
        self.assertIn("no snapshot", self.failure(2, "run", *data, "-e", JOIN))
        self.assertIn("also a table",
                      self.failure(2, "run", "-s", "s", "--data", "own=t.csv", "-e", ALL))

    def test_a_cursor_is_refused_once_the_file_has_changed(self):
        self.write("t.csv", "name,rack\nleaf1,2\ncore1,1\nleaf2,3\n")
        page = ("run", "--demo", "--data", "t=t.csv", "-e", JOIN, "--cursor", "c", "--page-size=1")
        self.assertEqual(self.rows(*page) + self.rows(*page), [{"rack": 1}, {"rack": 2}])
        self.write("t.csv", "name,rack\nleaf1,2\ncore1,1\nleaf2,4\n")
        self.assertIn("out of date", self.failure(2, *page))

    def test_a_server_follows_the_file(self):
        self.write("t.csv", "name,rack\ncore1,1\n")
        self.serve("--demo", "--data", "t=t.csv")
        self.assertEqual(self.column(JOIN), [1])
        self.assertEqual(self.query(JOIN)["trawl"]["resultCache"].lower(), "hit")
        self.write("t.csv", "name,rack\ncore1,2\n")
        self.assertEqual(self.column(JOIN), [2])
        self.write("t.csv", "rack,name\nr3,core1\n")
        self.assertEqual(self.column(JOIN), ["r3"])
        (self.folder / "t.csv").unlink()
        self.assertIn("the source `t` failed", self.query(JOIN, status=400)["message"])
