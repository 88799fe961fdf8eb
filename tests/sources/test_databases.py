"""SQLite, a real PostgreSQL, and both through ODBC."""

import contextlib
import json
import random
import sqlite3
import time
import unittest

import random_queries
from postgres import PASSWORD, Postgres
from served import ServerTest

ALL = "network.extensions.t.value"
ORDERS = """CREATE TABLE orders (id INTEGER PRIMARY KEY, site TEXT, ports INTEGER NOT NULL);
            INSERT INTO orders VALUES (3, 'b', 1), (1, 'B', 2), (2, NULL, 4), (4, 'b', 8);"""
BY_SITE = f"""foreach r in {ALL} where r.ports > 1 group r.ports as ports by r.site as site
              select {{site, ports: sum(ports)}}"""
SOURCES = ("--sources", "s.toml")


def setUpModule():
    global postgres
    postgres = Postgres()
    unittest.addModuleCleanup(postgres.stop)


class DatabaseTest(ServerTest):
    def declare(self, **settings):
        lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
        self.write("s.toml", "\n".join(["[t]", *lines, ""]))

    def read(self, query=ALL, *options, **more):
        return self.rows("run", *SOURCES, "-e", query, *options, **more)

    def explain(self, query):
        return self.trawl("explain", "--plain", *SOURCES, "-e", query)[0]

    def sqlite(self, sql):
        with contextlib.closing(sqlite3.connect(self.folder / "d.db")) as database:
            database.executescript(f"BEGIN; {sql} COMMIT;")

    def postgresql(self, sql="", **settings):
        postgres.sql("SET client_min_messages = error; DROP SCHEMA public CASCADE;"
                     f"CREATE SCHEMA public; {sql}")
        self.declare(**{"kind": "postgresql", "connection": postgres.connection()} | settings)

    def compare_at_random(self, seed, count, expected):
        """Some queries come again with other literals, so that plans are shared too."""
        text = (self.folder / "s.toml").read_text()
        self.write("s.toml", text + 'tables = {a = "a", b = "b"}')
        maker = random_queries.Queries(random.Random(seed))
        queries = [maker.query() for _ in range(count)]
        queries += [query.replace('"a"', '"B"').replace(" 3", " 0") for query in queries[:30]]
        files = [self.write(f"{number}.nqe", query) for number, query in enumerate(queries)]

        def results(*options):
            out = self.trawl("run", *SOURCES, "--format", "json", *options, *files)[0].strip()
            for _ in queries:
                rows, end = json.JSONDecoder().raw_decode(out)
                out = out[end:].lstrip()
                yield rows

        pairs = zip(queries, results(), results("--disable", "pushdown", "--no-cache"))
        for query, pushed, plain in pairs:
            self.assertEqual(pushed, plain, query)
        for query in queries:
            plan = self.explain(query) if expected else ""
            expected = [part for part in expected if part not in plan]
        self.assertEqual(expected, [], "no query had these pushed down")


class PushdownTest(DatabaseTest):
    EVERYTHING = [" WHERE ", " GROUP BY ", " LIMIT ", " t2", " NULLS ", " IN (SELECT "]

    def test_postgresql_gives_what_trawl_would(self):
        self.postgresql(
            "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level1', "
            "deterministic = false);" + random_queries.tables(random.Random(1), "blind"))
        self.compare_at_random(1, 300, self.EVERYTHING)

    def test_sqlite_gives_what_trawl_would(self):
        for seed, collation in enumerate(["NOCASE", "RTRIM"]):
            self.sqlite("DROP TABLE IF EXISTS a; DROP TABLE IF EXISTS b;"
                        + random_queries.tables(random.Random(seed), collation))
            self.declare(path="d.db")
            self.compare_at_random(1 + seed, 300, self.EVERYTHING if seed == 0 else [])

    def test_odbc_gives_what_trawl_would(self):
        self.sqlite(random_queries.tables(random.Random(3), "NOCASE"))
        self.declare(kind="odbc", connection=f"Driver=SQLite3;Database={self.folder}/d.db")
        self.compare_at_random(1, 100, [" WHERE "])

    def test_only_the_groups_move_and_values_are_bound(self):
        self.postgresql(ORDERS, table="orders")
        self.assertEqual(self.read(BY_SITE), [
            {"site": "B", "ports": 2}, {"site": None, "ports": 4}, {"site": "b", "ports": 8}])
        self.assertIn('WHERE $1 < t1."ports") g GROUP BY c1', self.explain(BY_SITE))
        self.assertEqual(self.read(f"""foreach r in {ALL} where r.site == "' OR ''='" select r"""),
                         [])

    def test_keys_narrow_a_join_unless_there_are_too_many(self):
        self.postgresql(ORDERS, table="orders")
        for last in 10, 20000:
            query = (f"foreach n in fromTo(-{last}, 2) foreach r in {ALL} where r.id == n "
                     "select {r.ports}")
            self.assertIn('t1."id" IN (SELECT unnest($1))', self.explain(query))
            self.assertEqual(self.read(query), [{"ports": 2}, {"ports": 4}])

    def test_what_can_raise_stays_and_does(self):
        self.postgresql(ORDERS, table="orders")
        query = f'foreach r in {ALL} where contains(r.site, "b") select r'
        self.assertIn("runs in Trawl", self.explain(query))
        self.assertIn("null", self.trawl("run", *SOURCES, "-e", query, status=3)[1])


class PostgresqlTest(DatabaseTest):
    def test_types(self):
        self.postgresql("""CREATE TABLE v AS SELECT true AS b, 0.1::real AS r, 1.50 AS n,
            'x'::char(3) AS c, date '2024-02-29' AS d, inet '192.0.2.1' AS ip,
            timestamptz '2024-01-01 01:00:00.9+01' AS at""", table="public.v")
        self.write("s.toml", (self.folder / "s.toml").read_text() + 'columns.ip = "IpAddress"')
        query = f"""foreach r in {ALL} where r.b == true && r.d > date("2024-01-01") && r.r == 0.1
                    && r.at == timestamp("2024-01-01T00:00:00Z") select r"""
        self.assertEqual(self.read(query), [
            {"b": True, "r": 0.1, "n": 1.5, "c": "x", "d": "2024-02-29", "ip": "192.0.2.1",
             "at": "2024-01-01T00:00:00Z"}])

    def test_it_only_reads(self):
        self.postgresql("CREATE SEQUENCE counter", query="SELECT nextval('counter')")
        self.assertRegex(self.failure(3, "run", *SOURCES, "-e", ALL), "`t` failed: .*read-only")

    def test_passwords(self):
        self.postgresql(ORDERS, table="orders", connection=postgres.connection("reader"),
                        password_env="SECRET")
        self.assertEqual(len(self.read(env={"SECRET": PASSWORD})), 4)
        message = self.failure(3, "run", *SOURCES, "-e", ALL, env={"SECRET": "hunter2"})
        self.assertIn("`t` failed", message)
        self.assertNotIn("hunter2", message)
        for address in "password=hunter2", "postgresql://u:hunter2@/d":
            self.declare(kind="postgresql", table="x", connection=f"{address} host={self.folder}")
            message = self.failure(2, "lint", *SOURCES, "-e", "[]")
            self.assertIn("password_env", message)
            self.assertNotIn("hunter2", message)

    def test_odbc_with_a_password_file(self):
        self.postgresql(ORDERS, kind="odbc", table="orders", password_file="secret", connection=(
            f"Driver=PostgreSQL Unicode;Server={postgres.folder};Port=5432;Database=postgres;"
            "UID=reader;CommLog=0"))
        self.write("secret", PASSWORD + "\r\n")
        self.assertEqual([row["ports"] for row in self.read(BY_SITE)], [2, 4, 8])

    def test_either_timeout_cancels_the_request(self):
        busy = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        for settings, options in ({"timeout": 0.5}, []), ({}, ["--timeout", "200ms"]):
            self.postgresql(query="SELECT 1 AS n FROM pg_sleep(50)", **settings)
            self.assertIn("timeout", self.failure(3, "run", *SOURCES, "-e", ALL, *options))
            self.wait_until(lambda: postgres.sql(busy) == "0")

    def test_independent_requests_run_side_by_side(self):
        self.postgresql("""CREATE FUNCTION meet() RETURNS int AS $$ BEGIN
            PERFORM pg_advisory_lock_shared(1);
            WHILE (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory') < 2 LOOP
              PERFORM pg_sleep(0.01); END LOOP; RETURN 1; END $$ LANGUAGE plpgsql""",
                        query="SELECT * FROM meet()", timeout=20)
        query = f"[{{a: max(foreach r in {ALL} select r.meet), b: length({ALL})}}]"
        self.assertEqual(self.read(query), [{"a": 1, "b": 1}])


class SqliteTest(DatabaseTest):
    def test_a_table_is_chosen_and_a_wrong_value_is_named(self):
        self.sqlite(ORDERS)
        self.assertEqual(len(self.rows("run", "--data", "t=d.db", "-e", ALL)), 4)
        self.sqlite("CREATE TABLE more (n INTEGER); INSERT INTO more VALUES ('many');")
        self.assertIn("orders, more", self.failure(3, "run", "--data", "t=d.db", "-e", ALL))
        self.assertIn("`n` is of type Integer, and cannot be `many`",
                      self.failure(3, "run", "--data", "t=d.db#more", "-e", ALL))

    def answer(self):
        reply = self.query(f"foreach r in {ALL} where r.id == 1 select r")
        return reply["items"][0], reply["trawl"]["resultCache"].lower()

    def test_results_are_not_cached_and_a_new_column_shows(self):
        self.sqlite(ORDERS)
        self.serve("--data", "t=d.db")
        self.assertEqual([self.answer()[1], self.answer()[1]], ["off", "off"])
        self.sqlite("ALTER TABLE orders DROP COLUMN site;")
        self.assertEqual(self.answer()[0], {"id": 1, "ports": 2})

    def test_a_probe_tells_when_results_hold(self):
        self.sqlite(ORDERS)
        self.declare(path="d.db", probe="SELECT sum(ports) FROM orders")
        self.serve(*SOURCES)
        self.assertEqual([self.answer()[1], self.answer()[1]], ["miss", "hit"])
        self.sqlite("UPDATE orders SET ports = 9;")
        self.assertEqual(self.answer(), ({"id": 1, "site": "B", "ports": 9}, "miss"))

    def test_results_last_no_longer_than_a_lifetime(self):
        self.sqlite(ORDERS)
        self.declare(path="d.db", lifetime=0.5)
        self.serve(*SOURCES)
        self.wait_until(lambda: [self.answer(), self.answer()][1][1] == "hit")
        self.sqlite("UPDATE orders SET ports = 9;")
        time.sleep(0.5)
        self.assertEqual(self.answer()[0]["ports"], 9)
