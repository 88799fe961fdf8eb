"""Settings, metrics and the query log."""

import json
import re
import subprocess
from pathlib import Path

from program import NAMES, TRAWL
from served import ServerTest

DOCS = Path(__file__).parents[2] / "docs"


class SettingsTest(ServerTest):
    def caches(self):
        self.query(NAMES)
        report = self.query(NAMES)["trawl"]
        return report["planCache"], report["resultCache"]

    def test_the_command_line_wins_over_the_file(self):
        text = ('state = "state.db"\r\nshort_timeout = 0.5\r\nplan_cache.enabled = false\r\n'
                "[result_cache]\r\nenabled = false  # Wins unless set.\r\n")
        self.write("etc/trawl.toml", text.encode("utf-16"))
        self.serve("--demo", "--config", "etc/trawl.toml", plan_cache__enabled="true")
        self.assertEqual(self.caches(), ("hit", "off"))
        self.assertTrue((self.folder / "etc/state.db").exists())
        token = self.trawl("tokens", "add", "admin", "--state", "etc/state.db")[0]
        self.get("/api/networks", login=token.strip().split(":"))
        self.serve("--demo", "--no-cache")
        self.assertEqual(self.caches(), ("off", "off"))

    def test_mistakes_are_named(self):
        for setting, message in (("plan_cache.enable=true", "did you mean `plan_cache.enabled`?"),
                                 ("plan_cache.capacity=0", "from 1 to 100000, not `0`"),
                                 ("plan_cache.capacity=100001", "from 1 to 100000"),
                                 ("behind_proxy=yes", "true or false"),
                                 ("max_body=big", "`max_body` takes a size"),
                                 ("address=nowhere", "an IP address"),
                                 ("port", "NAME=VALUE")):
            self.assertIn(message, self.failure(2, "serve", "--demo", "--set", setting))
        for text, message in (("\n[plan_cache]\ncapacity = -1", "f:3:1: `plan_cache.capacity`"),
                              ("port = [1]", "f:1:1: `port` cannot be"), ("\nport = ", "f:2:")):
            self.write("f", text)
            self.assertIn(message, self.failure(2, "serve", "--demo", "--config", "f"))
        self.assertIn("--snapshot", self.failure(2, "serve", "--port", "0"))
        self.serve("--demo")
        self.assertIn("in use", self.failure(4, "serve", "--demo", "--port", str(self.port)))

    def test_every_setting_and_call_is_in_the_docs(self):
        listed = self.trawl("help", "serve")[0].partition("Settings:")[2]
        settings = re.findall(r"^  (\S+)", listed, re.MULTILINE)
        self.assertIn("query_max_done", settings)
        for name in settings:
            self.assertIn(f"`{name}`", (DOCS / "server.md").read_text())
        self.serve("--demo")
        for path in self.get("/api/openapi.json")["paths"]:
            self.assertIn(path, (DOCS / "http-api.md").read_text())

    def test_the_main_program_loads_none_of_the_servers_libraries(self):
        loaded = subprocess.run(["ldd", TRAWL], check=True, capture_output=True, text=True).stdout
        self.assertNotRegex(loaded, "ssl|crypto|sodium|toml|boost")


class MonitoringTest(ServerTest):
    def test_health_version_and_metrics(self):
        self.serve("--demo")
        self.assertEqual(self.get("/healthz", login=None), {"status": "ok"})
        self.assertEqual(set(self.get("/api/version")), {"version", "release", "build"})
        for text, status in ((NAMES, 200), (NAMES, 200), ("[{n: 1}]", 200), ("wrong", 400)):
            self.query(text, status=status, expectedDuration="SHORT")
        self.query(NAMES)
        for name, value in (('trawl_queries_total{duration="SHORT",outcome="OK"}', 3),
                            ('trawl_queries_total{duration="SHORT",outcome="USER_ERROR"}', 1),
                            ('trawl_queries_total{duration="LONG",outcome="OK"}', 1),
                            ('trawl_short_query_seconds_bucket{le="+Inf"}', 3),
                            ('trawl_short_query_rows_bucket{le="1"}', 1),
                            ('trawl_short_query_rows_bucket{le="10"}', 3),
                            ("trawl_short_query_rows_sum", 13),
                            ('trawl_result_cache_total{use="hit"}', 2)):
            self.assertEqual(self.metric(name), value, name)

    def test_each_level_of_the_query_log_tells_more(self):
        for level, outcomes, members in (("off", [], set()), ("errors", ["USER_ERROR"], set()),
                                         ("summary", ["USER_ERROR", "OK"], set()),
                                         ("text", ["USER_ERROR", "OK"], {"query"}),
                                         ("plan", ["USER_ERROR", "OK"], {"query", "plan"})):
            self.serve("--demo", query_log__level=level, query_log__file=level)
            self.query("wrong\n\x1b", status=400)
            self.query(NAMES)
            lines = [json.loads(line) for line in (self.folder / level).read_text().splitlines()]
            self.assertEqual([line["outcome"] for line in lines], outcomes)
            self.assertEqual({name for line in lines for name in line} & {"query", "plan"}, members)
        self.assertEqual((lines[1]["user"], lines[1]["rows"], lines[1]["query"]),
                         ("admin", 6, NAMES))
        self.assertIn("network.devices", lines[1]["plan"])
        self.assertEqual((self.folder / "plan").stat().st_mode & 0o777, 0o600)
