"""Logical SQL on a model of two facts, against SQLite on the same rows."""

import json
import os
import random
import sqlite3

from stores import StoreTest, device

MODEL = """
[physical]
places = { source = "places" }
orders = { source = "orders" }
quotas = { source = "quotas" }

[physical.summary]
query = '''foreach o in network.extensions.orders.value group o as os by o.site as site
  let known = (foreach o in os where isPresent(o.ports) select o.ports)
  select {site, count: length(os), ports: if isEmpty(known) then null : Integer else sum(known),
          mean: if isEmpty(known) then null : Float else float(sum(known)) / length(known)}'''

[dimensions.Place]
levels = [{ name = "Region", size = 3 }, { name = "Site", size = 6 }]
sources = [{ table = "places", columns = { Site = "site", Region = "region" } }]

[dimensions.Buyer]
levels = [{ name = "Name", size = 5 }]

[facts.Orders]
derived = { Left = "Budget.Quota - Orders.Ports" }

[facts.Orders.measures]
Count = "count"
Ports = "sum"
Mean = "avg"
Least = "min"
Buyers = "count_distinct"

[[facts.Orders.sources]]
table = "orders"
columns.Place.Site = "site"
columns.Time.Day = "day"
columns.Buyer.Name = "buyer"
columns.Count = "1"
columns.Ports = "ports"
columns.Mean = "ports"
columns.Least = "ports"
columns.Buyers = "buyer"

[[facts.Orders.sources]]
table = "summary"
columns = { "Place.Site" = "site", Count = "count", Ports = "ports", Mean = "mean" }

[facts.Budget]
measures = { Quota = "sum" }

[[facts.Budget.sources]]
table = "quotas"
columns = { "Place.Region" = "region", "Time.Month" = "month", Quota = "quota" }

[areas.Sales]
roles = ["north", "finance"]
filters = { north = "Place.Region = 'north'" }

[areas.Sales.tables]
Time = "Time"
Place = "Place"
Buyer = "Buyer"
Orders = "Orders"
Budget = { Quota = { column = "Budget.Quota", roles = ["finance"] } }
"""

# Each as logical SQL, and over SQLite's views.
SHARED = {
    "Place.Region": "region", "Time.Month": "substr(day, 1, 7)",
    "Time.Year": "CAST(substr(day, 1, 4) AS integer)",
    "Time.Quarter": "substr(day, 1, 5) || 'Q' || ((substr(day, 6, 2) + 2) / 3)",
    "coalesce(Place.Region, 'north')": "coalesce(region, 'north')",
}
OF_ORDERS = {"Place.Site": "site", "Buyer.Name": "buyer", "Time.Day": "day",
             "lower(Buyer.Name)": "lower(buyer)"}
MEASURES = {"Orders.Count": "count(*)", "Orders.Ports": "sum(ports)", "Orders.Mean": "avg(ports)",
            "Orders.Least": "min(ports)", "Orders.Buyers": "count(DISTINCT buyer)"}
SHARED_TESTS = ["{Place.Region} = 'north'", "{Place.Region} IS NULL", "{Time.Year} < 2026",
                "{Place.Region} NOT IN ('south', NULL)", "{Place.Region} <> 'south'",
                "{Time.Month} BETWEEN '2025-11' AND '2026-02'"]
ORDER_TESTS = ["{Buyer.Name} LIKE 'a%'", "{Buyer.Name} IN ('ab', 'Ab ')", "{Place.Site} > 's2'",
               "{Buyer.Name} IS NOT DISTINCT FROM NULL", "{Time.Day} >= '2026-01-15'"]


def rounded(rows):
    return [tuple(round(v, 9) if isinstance(v, float) else v for v in row) for row in rows]


class ModelTest(StoreTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(int(os.environ.get("TRAWL_FIRST_SEED", 1)))
        pick = self.random.choice
        months = ["2025-10", "2025-11", "2025-12", "2026-01", "2026-03", "2026-04"]
        self.import_devices([device("a")])
        self.write("model.toml", MODEL)
        self.oracle = sqlite3.connect(":memory:")
        self.addCleanup(self.oracle.close)
        self.table("places", "site, region",
                   [(f"s{n}", region) for n, region in enumerate(["north"] * 2 + ["south", None])])
        self.table("orders", "site, day: Date, buyer, ports: Integer", [
            (pick(["s0", "s1", "s2", "s3", "s9", None]),
             pick([f"{month}-{pick([1, 15, 30]):02}" for month in months] + [None]),
             pick(["ab", "Ab", "Ab ", "ac", None]), pick([1, 2, 7, 40, -3, None]))
            for _ in range(150)])
        self.table("quotas", "region, month, quota: Integer", [
            (region, month, pick([10, 25, None]))
            for region in ("north", "east", None) for month in months[1:] + ["2026-02"]])
        self.oracle.executescript("""
            PRAGMA case_sensitive_like = true;
            CREATE VIEW o AS SELECT * FROM orders LEFT JOIN places USING (site);
            CREATE VIEW q AS SELECT region, month || '-01' AS day, quota FROM quotas;""")

    def table(self, name, columns, rows):
        names = [column.split(":")[0].strip() for column in columns.split(",")]
        self.do("table", "create", name, "--key", "id", "--columns", "id: Integer, " + columns)
        self.do("table", "put", name, self.write(f"{name}.json", json.dumps(
            [dict(zip(names, row), id=number) for number, row in enumerate(rows)])))
        self.oracle.execute(f"CREATE TABLE {name} ({', '.join(names)})")
        self.oracle.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(names))})", rows)

    def sql(self, text, *options):
        rows = self.rows("sql", "-s", "s", "--model", "model.toml", "-e", text, *options)
        return rounded(row.values() for row in rows)

    def expected(self, text):
        return rounded(self.oracle.execute(text))

    def wrong(self, text, *options, status=2):
        return self.refusal(status, "sql", "--model", "model.toml", "-e", text, *options)

    def condition(self, tests, depth=2):
        if depth == 0 or self.random.random() < 0.4:
            return self.random.choice(tests)
        form = self.random.choice(["", "NOT "]) + self.random.choice(["(%s AND %s)", "(%s OR %s)"])
        return form % (self.condition(tests, depth - 1), self.condition(tests, depth - 1))

    def test_random_requests(self):
        for _ in range(int(os.environ.get("TRAWL_QUERIES", 150))):
            both = self.random.random() < 0.4
            columns = SHARED if both else SHARED | OF_ORDERS
            keys = self.random.sample(list(columns), self.random.randint(0, 3))
            measures = self.random.sample(list(MEASURES), self.random.randint(1, 3))
            where = theirs = self.condition(SHARED_TESTS + ([] if both else ORDER_TESTS))
            if self.random.random() < 0.3:
                where = theirs = "true"
            for name, text in columns.items():
                where = where.replace("{%s}" % name, name)
                theirs = theirs.replace("{%s}" % name, text)
            theirs = theirs.replace("IS NOT DISTINCT FROM", "IS")

            def totals(view, aggregates):
                terms = [columns[key] for key in keys]
                rows = self.expected(f"SELECT {', '.join(terms + aggregates)} FROM {view} WHERE "
                                     + theirs + (" GROUP BY " + ", ".join(terms) if keys else ""))
                return {row[:len(keys)]: row[len(keys):] for row in rows}

            sides = [(totals("o", [MEASURES[name] for name in measures]), len(measures))]
            if both:
                sides.append((totals("q", ["sum(quota)"]), 1))
                measures.append("Quota")
            rows = [sum((side.get(key, (None,) * width) for side, width in sides), key)
                    for key in {key for side, _ in sides for key in side}]
            query = f"SELECT {', '.join(keys + measures)} FROM Sales WHERE {where}"
            self.assertCountEqual(self.sql(query), rows, query)

    def test_ranks_having_and_order(self):
        windows = """RANK() OVER (PARTITION BY {0} ORDER BY {2} DESC NULLS LAST),
                     DENSE_RANK() OVER (ORDER BY {2} NULLS FIRST, {0} DESC NULLS FIRST)"""
        form = "SELECT {0}, {1}, {2}, " + windows + """ FROM {4} GROUP BY 1, 2 HAVING {3} > 1
                ORDER BY 3 DESC NULLS FIRST, 1 NULLS LAST, 2 NULLS FIRST LIMIT 20 OFFSET 2"""
        self.assertEqual(
            self.sql(form.format("Region", "Time.Month", "Orders.Least", "Orders.Count", "Sales")),
            self.expected(
                form.format("region", "substr(day, 1, 7)", "min(ports)", "count(*)", "o")))
        self.assertEqual(
            self.sql("SELECT Site, Ports FROM Sales WHERE RANK(Ports) = 1"),
            self.expected("SELECT site, sum(ports) FROM o GROUP BY 1 ORDER BY 2 DESC LIMIT 1"))
        self.assertEqual(
            self.sql("SELECT DISTINCT Orders.Count > 0 AND Site <> 'x' FROM Sales ORDER BY 1"),
            [(True,), (None,)])

    def test_time_series(self):
        def over(aggregate, first, last):
            return f"""(SELECT {aggregate} FROM o WHERE day >= {first} AND day < {last})"""

        after = "date(m, '+1 month')"
        columns = [over("sum(ports)", "date(m, '-1 month')", "m"),
                   over("count(DISTINCT buyer)", "date(m, 'start of year')", after),
                   over("avg(ports)", "date(m, '-3 months', 'start of year')",
                        "date(m, '-2 months')")]
        self.assertEqual(
            self.sql("""SELECT Time.Month, AGO(Ports, Time.Month, 1), TODATE(Buyers, Time.Year),
                               AGO(TODATE(Mean, Time.Year), Time.Quarter, 1)
                        FROM Sales WHERE Time.Year = 2026"""),
            self.expected(f"""SELECT substr(m, 1, 7), {', '.join(columns)} FROM
                              (SELECT DISTINCT date(day, 'start of month') AS m FROM o)
                              WHERE m >= '2026' ORDER BY 1"""))
        self.assertEqual(
            self.sql("SELECT Time.Day, TODATE(Orders.Count, Time.Month) FROM Sales WHERE Year > 0"),
            self.expected("""SELECT day, sum(count(*)) OVER (PARTITION BY substr(day, 1, 7)
                             ORDER BY day) FROM o WHERE day NOT NULL GROUP BY 1 ORDER BY 1"""))

    def test_a_summary_is_used_only_where_it_can_answer(self):
        for columns, table in {
            "Region, Ports": "summary", "Orders.Count": "summary", "Site, Mean": "summary",
            "Region, Mean": "orders", "Site, Buyers": "orders", "Time.Year, Ports": "orders",
        }.items():
            plan, _ = self.do("sql", "--model", "model.toml", "--explain", "-e",
                              f"SELECT {columns} FROM Sales")
            self.assertEqual([name for name in ("summary", "orders") if f"from `{name}`" in plan],
                             [table], columns)

    def test_a_dimension_that_would_fan_out_fails(self):
        self.do("table", "put", "places", '{"id": 9, "site": "s0", "region": "west"}')
        self.assertIn("the one Place.Region of each Place.Site",
                      self.wrong("SELECT Region, Ports FROM Sales", status=3))

    def test_roles(self):
        self.assertEqual(self.sql("SELECT Ports FROM Sales", "--role", "north"),
                         self.expected("SELECT sum(ports) FROM o WHERE region = 'north'"))
        self.assertEqual(self.sql("SELECT Site FROM Sales", "--role", "north"), [("s0",), ("s1",)])
        self.assertIn("has no column", self.wrong("SELECT Quota FROM Sales", "--role", "north"))
        self.assertIn("no subject area", self.wrong("SELECT Ports FROM Sales", "--role", "other"))
        self.assertEqual(len(self.sql("SELECT Quota FROM Sales", "--role", "finance")), 1)

    def test_mistakes_in_the_model_have_their_place(self):
        for old, new, message in [
            ('Least = "min"', 'Least = "median"', "model.toml:27:9: the rules are"),
            ('"Place.Site" = "site"', '"Place.Sight" = "site"', "no column `Place.Sight`"),
            ('Quota = "quota"', 'Quota = "kwota"', "`quotas` has no column `kwota`"),
            ('"Place.Region" = "region"', '"Place.Region" = "quota"', "of type Integer here"),
            ("sources = [{", "sauces = [{", "`sauces` means nothing here"),
            ("Place.Region = 'north'", "Time.Year = 2026", "cannot test a measure or a calendar"),
            ("Budget.Quota - ", "Orders.Left - ", "no column `orders.left`"),
            ("[physical]", "[physical", "model.toml:2:"),
        ]:
            self.write("model.toml", MODEL.replace(old, new))
            self.assertIn(message, self.wrong("SELECT Region, Ports, Quota FROM Sales"))

    def test_a_model_as_windows_saves_it(self):
        expected = self.sql("SELECT Region, Orders.Left FROM Sales")
        self.write("model.toml", MODEL.replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.sql("SELECT Region, Orders.Left FROM Sales"), expected)
