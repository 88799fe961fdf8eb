"""Logical SQL over HTTP and PostgreSQL's protocol, with the real psql and ODBC driver."""

import datetime
import json
import os
import re
import struct
import subprocess

import pyodbc
from program import ENDLESS, PATIENCE
from served import ADMIN, ServerTest, device, request_bytes
from wire_client import SYNC, WireClient, bind, describe, execute, framed, parse, query

SQL = "/api/sql?networkId=1"
BY_SITE = "SELECT Sites.Name, Devices.Count FROM Network ORDER BY 1"
NAMES = "SELECT Devices.Name FROM Network ORDER BY 1"
SLOW = "SELECT Pairs.Count FROM Slow"
MODEL = f'''
[physical.pairs]
query = """{ENDLESS}"""

[facts.Pairs]
measures = {{ Count = "count" }}
sources = [{{ table = "pairs", columns = {{ Count = "a" }} }}]

[areas.Slow]
roles = []
tables.Pairs = "Pairs"

[areas.Stock.tables.Boxes]
Count = "Devices.Count"
Secret = {{ column = "Device.Name", roles = ["viewer"] }}
'''


class SqlTest(ServerTest):
    def serve_sql(self, *arguments, **settings):
        self.add_snapshot("one", device("a"))
        self.add_snapshot("two", device("a"), device("b", mtu=9000), device("hidden", "rome"))
        printed = self.serve("--snapshot", "store", "--model", self.write("model.toml", MODEL),
                             "--postgres-port", "0", *arguments, single_query_threads=1, **settings)
        self.sql_port = int(re.search(r"postgresql://127.0.0.1:(\d+)\n", printed)[1])

    def add_oslo_user(self):
        self.call("PUT", "/api/roles/oslo", {"deviceFilter": 'device.locationName == "oslo"'})
        return self.add_user("kim", "oslo")

    def psql(self, *commands, login=ADMIN, database="store", options="", fails=False):
        """The lines that it prints; or if it must fail, its message."""
        target = (f"host=127.0.0.1 port={self.sql_port} user={login[0]} dbname={database} "
                  f"gssencmode=disable {options}")
        done = subprocess.run(["psql", "-XAtw", target, *(f"--command={sql}" for sql in commands)],
                              env={"PATH": os.environ["PATH"], "PGPASSWORD": login[1]},
                              cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual((done.returncode != 0, bool(done.stderr)), (fails, fails), done.stderr)
        return done.stderr if fails else done.stdout.splitlines()

    def client(self, login=ADMIN):
        made = WireClient(self.sql_port)
        self.addCleanup(made.close)
        if login:
            made.key = dict(made.log_in(login))["K"]
        return made

    def running_jobs(self):
        return [job for job in self.get("/api/jobs") if job["status"] != "COMPLETED"]


class HttpTest(SqlTest):
    def sql(self, text, path=SQL, status=200, login=ADMIN, **members):
        return self.post(path, {"sql": text, **members}, status=status, login=login)

    def values(self, text, **options):
        return [list(row.values()) for row in self.sql(text, **options)["items"]]

    def test_rows_parameters_and_mistakes(self):
        self.serve_sql()
        first = self.sql("SELECT Devices.Count AS n FROM Network")
        self.assertEqual((first["columns"], first["items"], first["trawl"]),
                         ([{"name": "n", "type": "Integer"}], [{"n": 3}], {"resultCache": "miss"}))
        again = self.sql("SELECT Devices.Count AS n FROM Network", explain=True)
        self.assertEqual(again["trawl"], {"resultCache": "hit"})
        self.assertIn("from `devices`", again["plan"])
        self.assertEqual(self.values(NAMES, path=SQL + "&snapshotId=1"), [["a"]])
        self.assertEqual(self.values("SELECT Ports.Count FROM Network WHERE Ports.MTU < $1 "
                                     "AND Sites.Name = $2", parameters=[2000, "oslo"]), [[1]])
        mistake = self.sql("SELECT\n 'é', Devices.Nme FROM Network", status=400)["errors"][0]
        self.assertEqual(mistake["location"]["start"], {"line": 1, "character": 6})
        self.sql("DELETE FROM Network", status=400)
        self.sql(NAMES, parameters=[[]], status=400)
        self.sql(NAMES, path="/api/sql", status=400)

    def test_roles_limit_rows_and_columns(self):
        self.serve_sql()
        kim = self.add_oslo_user()
        self.assertEqual(self.values(BY_SITE), [["oslo", 2], ["rome", 1]])
        self.assertEqual(self.values(BY_SITE, login=kim), [["oslo", 2]])
        self.sql("SELECT Boxes.Secret FROM Stock", login=self.add_user("vi"))
        self.sql("SELECT Boxes.Secret FROM Stock", login=kim, status=400)
        areas = {area["name"]: area["columns"]
                 for area in self.get("/api/sql/subject-areas", login=kim)}
        self.assertEqual(set(areas), {"Network", "Stock"})
        self.assertEqual(areas["Stock"],
                         [{"name": "Boxes.Count", "measure": True, "type": "Integer"}])
        self.assertEqual({job["user"] for job in self.get("/api/jobs", login=kim)}, {"kim"})

    def test_a_request_ends_with_its_client(self):
        self.serve_sql()
        connection = self.socket(request_bytes({"sql": SLOW}, SQL))
        self.wait_until(self.running_jobs)
        connection.close()
        self.wait_until(lambda: not self.running_jobs())

    def test_the_log_has_the_request_and_its_plan(self):
        self.serve_sql(query_log__level="plan", query_log__file="log")
        self.sql("SELECT wrong FROM Network", status=400)
        self.psql(BY_SITE)
        lines = [json.loads(line) for line in (self.folder / "log").read_text().splitlines()]
        wrong, right = (line for line in lines if line.get("language") == "SQL")
        self.assertEqual(wrong["outcome"], "USER_ERROR")
        self.assertEqual((right["user"], right["query"], right["rows"]), ("admin", BY_SITE, 2))
        self.assertIn("from `devices`", right["plan"])

    def test_a_bad_model_stops_the_start(self):
        bad = self.write("bad.toml", "\n[nonsense]")
        self.assertIn("bad.toml:2", self.failure(2, "serve", "--demo", "--port=0", "--model", bad))


class PsqlTest(SqlTest):
    def test_queries_and_commands(self):
        self.serve_sql()
        self.assertEqual(self.psql(BY_SITE), ["oslo|2", "rome|1"])
        self.assertEqual(
            self.psql("BEGIN; SET x = 1; SAVEPOINT s; SELECT 1 + 1; RELEASE s; COMMIT", ";",
                      "SHOW server_version", "DISCARD ALL", "SELECT version(), current_user"),
            ["BEGIN", "SET", "SAVEPOINT", "2", "RELEASE", "COMMIT", "15.0", "DISCARD ALL",
             "PostgreSQL 15.0 (Trawl)|admin"])
        self.assertRegex(self.psql("SELECT 'é'; SELECT Devices.Nme FROM Network", fails=True),
                         r"LINE 1: .*\n {27,28}\^")
        for write in ("DROP TABLE Network", "INSERT INTO Network VALUES (1)", "COPY x TO 'y'"):
            self.assertIn("read-only", self.psql(write, fails=True))
        self.assertIn("INTO", self.psql("SELECT 1 INTO x", fails=True))
        self.assertIn("connect again", self.psql("SET ROLE viewer", fails=True))

    def test_logins_and_databases(self):
        self.serve_sql()
        kim = self.add_oslo_user()
        token = self.post("/api/users/current/tokens", {}, login=kim, status=201)
        for login, database in ((kim, "1"), (kim, "kim"), (kim, "postgres"),
                                ((token["accessKey"], token["secret"]), "trawl")):
            self.assertEqual(self.psql(NAMES, login=login, database=database), ["a", "b"])
        self.assertIn("no network", self.psql(NAMES, database="other", fails=True))
        self.assertIn("password is wrong", self.psql(NAMES, login=("kim", "guess"), fails=True))
        self.assertEqual(self.metric("trawl_failed_logins_total"), 1)

    def test_the_catalog_shows_what_the_role_may_see(self):
        self.serve_sql()
        kim = self.add_oslo_user()
        self.assertEqual(self.psql(r"\dt", login=kim),
                         ["public|Network|table|kim", "public|Stock|table|kim"])
        self.assertEqual(self.psql(r"\d Stock", login=kim), ["Boxes.Count|bigint|||"])
        self.assertIn("Boxes.Secret|text|||", self.psql(r"\d Stock"))
        self.assertIn("Time.Day|date|||", self.psql(r"\d Network"))
        self.assertEqual(self.psql("SELECT * FROM Stock", login=kim), ["2"])
        self.assertIn("Did not find", self.psql(r"\d Slow", login=kim, fails=True))
        self.assertEqual([line.split("|")[0] for line in self.psql(r"\l", r"\dn", r"\df")],
                         ["store", "public"])
        self.assertEqual(len(self.psql(r"\d+ Stock", r"\dt+")), 5)
        self.assertEqual(self.psql("SELECT -3, - 4, -(5), 0 FROM pg_roles",
                                   "SELECT count(*) FROM pg_catalog.sqlite_master"),
                         ["-3|-4|-5|0", "0"])
        self.assertIn("no column", self.psql("SELECT nonsense FROM pg_class", fails=True))
        self.assertIn("no `load_extension`", self.psql("SELECT load_extension('x')", fails=True))

    def test_queries_in_the_manner_of_grafana(self):
        self.serve_sql()
        path = "string_to_array(current_setting('search_path'), ',')"
        on_path = f"""quote_ident(table_schema) IN (
            SELECT CASE WHEN trim(s[i]) = '"$user"' THEN user ELSE trim(s[i]) END
            FROM generate_series(array_lower({path}, 1), array_upper({path}, 1)) AS i, {path} s)"""
        self.assertEqual(self.psql(
            "SELECT current_setting('server_version_num')::int / 100 AS version",
            "SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'",
            f"SELECT quote_ident(table_name) FROM information_schema.tables WHERE {on_path} "
            "ORDER BY 1",
            "SELECT quote_ident(column_name), data_type FROM information_schema.columns "
            f"""WHERE quote_ident(table_name) = '"Stock"' AND {on_path}""",
            'SELECT "Boxes.Count" FROM "Stock" LIMIT 50'),
            ["1500", '"Network"', '"Slow"', '"Stock"', '"Boxes.Count"|bigint',
             '"Boxes.Secret"|text', "3"])

    def test_tls_is_required_once_it_is_set_up(self):
        self.make_certificate()
        self.serve_sql("--tls-certificate", "cert.pem", "--tls-key", "key.pem")
        self.assertEqual(self.psql(NAMES, options="sslmode=verify-ca sslrootcert=cert.pem"),
                         ["a", "b", "hidden"])
        self.assertIn("needs TLS", self.psql(NAMES, options="sslmode=disable", fails=True))


class OdbcTest(SqlTest):
    def cursor(self, login):
        connection = pyodbc.connect(driver="{PostgreSQL Unicode}", server="127.0.0.1",
                                    port=self.sql_port, database="store", uid=login[0],
                                    pwd=login[1])
        self.addCleanup(connection.close)
        return connection.cursor()

    def test_lists_and_queries_as_a_filtered_role(self):
        self.serve_sql()
        cursor = self.cursor(self.add_oslo_user())
        self.assertEqual([row.table_name for row in cursor.tables()], ["Network", "Stock"])
        self.assertEqual([(row.column_name, row.type_name) for row in cursor.columns("Stock")],
                         [("Boxes.Count", "int8")])
        self.assertEqual(cursor.primaryKeys("Stock").fetchall(), [])
        self.assertEqual([tuple(row) for row in cursor.execute(BY_SITE)], [("oslo", 2)])
        with self.assertRaisesRegex(pyodbc.ProgrammingError, "42000"):
            cursor.execute('SELECT "Boxes.Secret" FROM "public"."Stock"')
        for mtu, names in ((1500, ["a"]), (9000, ["b"]), (None, [])):
            cursor.execute('SELECT n."Devices.Name", n."Ports.Count" FROM Network n '
                           "WHERE Ports.MTU = ? AND Sites.Name = ?", mtu, "oslo")
            self.assertEqual([row[0] for row in cursor], names)
        cursor.execute("SELECT 1.5, 'é', DATE '2026-02-03', TIMESTAMP '2026-02-03T04:05:06Z'")
        self.assertEqual(tuple(cursor.fetchone()), (1.5, "é", datetime.date(2026, 2, 3),
                                                    datetime.datetime(2026, 2, 3, 4, 5, 6)))
        cursor.commit()


class ProtocolTest(SqlTest):
    def test_the_extended_query(self):
        self.serve_sql()
        client = self.client()
        sql = "SELECT Ports.Count, 0.5, true, DATE '2000-01-03' FROM Network WHERE Ports.MTU = $1"
        self.assertEqual(client.ask(parse(sql, "s", [23]), describe("S", "s"), SYNC).types, "1tTZ")
        replies = client.ask(bind([struct.pack("!i", 1500)], "s", formats=[1], results=[1]),
                             execute(), SYNC)
        self.assertEqual(replies.rows, [[struct.pack("!q", 2), struct.pack("!d", 0.5), b"\1",
                                         struct.pack("!i", 2)]])
        self.assertEqual(client.ask(bind([b"9000"], "s"), execute(), SYNC).rows,
                         [[b"1", b"0.5", b"t", b"2000-01-03"]])
        self.assertEqual(client.ask(parse(NAMES), bind(), execute(rows=2), execute(), SYNC).types,
                         "12DDsDCZ")
        self.assertEqual(client.ask(parse(""), bind(), describe("P"), execute(), SYNC).types,
                         "12nIZ")
        for first, code in ((parse("SELEC"), "42601"), (parse(sql, "s"), "42P05"),
                            (bind(name="s"), "08P01"), (bind(name="t"), "26000")):
            replies = client.ask(first, bind(), execute(), SYNC)
            self.assertEqual((replies.types, replies.error["C"]), ("EZ", code))

    def test_a_statement_is_cancelled_by_its_key_or_when_its_client_goes(self):
        self.serve_sql()
        client = self.client()
        client.socket.sendall(query(SLOW))
        self.wait_until(self.running_jobs)
        self.client(None).ask(framed(struct.pack("!i", 80877102) + client.key))
        self.assertEqual(client.ask().error["C"], "57014")
        self.wait_until(lambda: not self.running_jobs())
        client.socket.sendall(query(SLOW))
        self.wait_until(self.running_jobs)
        client.close()
        self.wait_until(lambda: not self.running_jobs())

    def test_changes_to_a_login_hold_from_the_next_statement(self):
        self.serve_sql()
        client = self.client(self.add_oslo_user())
        client.ask(query("BEGIN"))
        self.assertEqual(client.ask(parse(NAMES), bind(portal="p"), execute("p", 1), SYNC).rows,
                         [[b"a"]])
        self.call("PUT", "/api/roles/oslo", {"deviceFilter": 'device.name == "a"'})
        self.assertEqual(client.ask(execute("p"), SYNC).error["C"], "34000")
        self.assertEqual(client.ask(query(NAMES)).rows, [[b"a"]])
        self.call("DELETE", "/api/users/kim", status=204)
        self.assertEqual(client.ask(query(NAMES)).error["S"], "FATAL")

    def test_limits_and_bad_messages(self):
        self.serve_sql(postgres_max_connections=1)
        client = self.client(None)
        client.socket.sendall(framed(struct.pack("!i", 80877104)))
        self.assertEqual(client.stream.read(1), b"N")
        self.assertRegex(client.log_in(ADMIN, minor_version=2).types, "^vRRS+KZ$")
        self.assertEqual(self.client(None).log_in(ADMIN).error["C"], "53300")
        many = client.ask(*(parse("", str(number)) for number in range(1001)), SYNC)
        self.assertEqual((many.types.count("1"), many.error["C"]), (1000, "54000"))
        self.assertEqual(client.ask(query("SELECT " + "1+" * 20000 + "1")).types, "EZ")
        for message in (b"Q\x7f\xff\xff\xff", b"Q\0\0\0\1", b"B" + framed(b""), b"?" + framed(b"")):
            self.assertEqual(client.ask(message).error["C"], "08P01")
            client = self.client()

    def test_silent_clients_are_dropped(self):
        self.serve_sql(header_timeout="2s", postgres_idle_timeout="100ms")
        newcomer = self.client(None)
        self.assertEqual(self.client().ask(), [])
        self.assertEqual(newcomer.ask(), [])
