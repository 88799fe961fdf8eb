"""Logins, roles, security filters and TLS."""

import http.client
import json
import re
import ssl

from program import ENDLESS, NAMES
from served import ADMIN, PASSWORD, QUERY, ServerTest, authorization, device

CONFIGS = "foreach d in network.devices foreach line in d.files.config select {line.text}"
OSLO = 'device.locationName == "oslo"'


class LoginTest(ServerTest):
    def test_every_call_needs_the_level_that_is_documented(self):
        self.serve("--demo")
        too_low = {"operator": self.add_user("v"), "admin": self.add_user("o", "operator")}
        for path, operations in self.get("/api/openapi.json")["paths"].items():
            for method, operation in operations.items():
                call = (method.upper(), re.sub("{.*?}", "1", path))
                if path == "/healthz":
                    self.call(*call, login=None)
                    continue
                refusal = self.call(*call, login=None, status=401)
                self.assertIn("Basic", refusal.headers["WWW-Authenticate"])
                if login := too_low.get(operation["x-level"]):
                    self.call(*call, login=login, status=403)

    def test_wrong_credentials(self):
        self.serve("--demo")
        for login in (("admin", "wrong"), ("admin", ""), ("nobody", PASSWORD)):
            self.get("/api/networks", login=login, status=401)
        for header in ("Basic", "Basic !!!", "Basic YWRtaW4=", "Bearer x"):
            self.get("/api/networks", login=None, headers={"Authorization": header}, status=401)
        self.assertEqual(self.metric("trawl_failed_logins_total"), 3)

    def test_a_password_is_made_up_shown_once_and_stored_hashed(self):
        password = re.search(r"password (\w+)", self.serve("--snapshot", "store", env={}))[1]
        token = self.post("/api/users/current/tokens", {}, login=("admin", password), status=201)
        self.kill()
        for file in (self.folder / "store").iterdir():
            self.assertEqual(file.stat().st_mode & 0o777, 0o600)
            for secret in (password, token["secret"]):
                self.assertNotIn(secret.encode(), file.read_bytes())
        self.assertNotIn("password", self.serve("--snapshot", "store", env={}))
        self.assertEqual(self.get("/api/users/current", login=("admin", password))["roles"],
                         {"org": ["ADMIN"]})
        self.kill()
        self.serve("--snapshot", "store")
        self.get("/api/networks", login=("admin", password), status=401)
        self.get("/api/networks", login=ADMIN)

    def test_a_flood_of_wrong_passwords_holds_up_no_other_login(self):
        self.serve("--demo")
        newcomer = self.add_user("new")
        for number in range(60):
            self.socket(f"GET /api/networks HTTP/1.1\r\nAuthorization: "
                        f"{authorization(('admin', str(number)))}\r\n\r\n".encode())
        self.get("/api/networks", login=newcomer)
        self.assertLess(self.metric("trawl_failed_logins_total"), 32)
        self.assertGreater(self.metric('trawl_http_replies_total{status="4xx"}'), 10)

    def test_changes_over_http_hold_at_once(self):
        self.serve("--demo")
        user = self.add_user("kim")
        made = self.post("/api/users/current/tokens", {"label": "ci"}, login=user, status=201)
        token = (made["accessKey"], made["secret"])
        self.assertEqual(self.get("/api/users/current", login=token)["username"], "kim")
        self.get("/api/networks", login=(token[0], "wrong"), status=401)
        self.assertEqual([each["label"] for each in self.get("/api/users/kim/tokens")], ["ci"])
        self.post("/api/users/current/tokens", {}, login=token, status=403)
        self.call("PATCH", "/api/users/current", {"password": "stolen..."}, 403, token)
        self.call("DELETE", "/api/users/kim/tokens/" + token[0], login=user, status=204)
        self.get("/api/networks", login=token, status=401)

        self.call("PATCH", "/api/users/current", {"password": "a new password"}, login=user)
        self.get("/api/networks", login=user, status=401)
        user = ("kim", "a new password")
        self.call("PATCH", "/api/users/kim", {"role": "admin"})
        self.assertEqual([each["username"] for each in self.get("/api/users", login=user)],
                         ["admin", "kim"])
        self.call("DELETE", "/api/users/kim", status=204)
        self.get("/api/networks", login=user, status=401)

    def test_what_cannot_be_done_to_accounts(self):
        self.serve("--demo")
        self.call("PUT", "/api/roles/held", {})
        user = self.add_user("kim", "held")
        key = self.post("/api/users/admin/tokens", {}, status=201)["accessKey"]
        good = {"username": "new", "password": "long enough"}
        for *call, status in (
            ("POST", "/api/users", good | {"username": "kim"}, 409),
            ("POST", "/api/users", good | {"username": "a:b"}, 400),
            ("POST", "/api/users", good | {"password": "short"}, 400),
            ("POST", "/api/users", good | {"role": "none"}, 400),
            ("GET", "/api/users/none", None, 404),
            ("PATCH", "/api/users/admin", {"role": "viewer"}, 409),
            ("DELETE", "/api/users/admin", None, 409),
            ("PUT", "/api/roles/viewer", {}, 409),
            ("PUT", "/api/roles/r", {"deviceFilter": "device.nme == 1"}, 400),
            ("PUT", "/api/roles/r", {"filter": OSLO}, 400),
            ("PUT", "/api/roles/r", {"level": "admin", "deviceFilter": OSLO}, 400),
            ("DELETE", "/api/roles/held", None, 409),
        ):
            self.call(*call, status=status)
        for *call, status in (("PATCH", "/api/users/current", {"role": "admin"}, 403),
                              ("PATCH", "/api/users/current", {"recordsPerSecond": 0}, 403),
                              ("PATCH", "/api/users/admin", {"password": "mine now"}, 403),
                              ("POST", "/api/users/admin/tokens", {}, 403),
                              ("DELETE", "/api/users/current/tokens/" + key, None, 404)):
            self.call(*call, status=status, login=user)
        self.call("DELETE", "/api/users/kim", status=204)
        self.call("DELETE", "/api/roles/held", status=204)
        self.assertEqual([role["name"] for role in self.get("/api/roles")],
                         ["admin", "operator", "viewer"])

    def test_changes_from_the_command_line_hold_at_once(self):
        self.add_snapshot("one", device("a"), device("b", "rome"))
        self.serve("--snapshot", "store")

        def run(*arguments, **options):
            return self.trawl(*arguments, "--snapshot", "store", **options)[0].strip()

        run("roles", "set", "oslo", "--filter", OSLO)
        user = ("kim", run("users", "add", "kim", "--role", "oslo", "--quota", "5000"))
        self.assertEqual(self.column(NAMES, login=user), ["a"])
        run("roles", "set", "oslo", "--raw-text")
        self.assertEqual(self.column(CONFIGS, login=user), ["hostname a"])
        token = tuple(run("tokens", "add", "kim", "--label", "ci").split(":"))
        self.get("/api/networks", login=token)
        self.assertEqual(self.rows("users", "-s", "store")[1],
                         {"name": "kim", "role": "oslo", "quota": 5000})
        self.assertEqual(self.rows("roles", "list", "-s", "store")[2]["filter"], OSLO)
        self.assertEqual(self.rows("tokens", env={"TRAWL_SNAPSHOT": "store"})[0]["label"], "ci")
        run("tokens", "revoke", token[0])
        self.get("/api/networks", login=token, status=401)
        run("users", "set", "kim", "--password-stdin",
            stdin="\ufeffpåssword\r\n".encode("utf-16-le"))
        self.get("/api/networks", login=user, status=401)
        self.get("/api/networks", login=("kim", "påssword"))
        run("roles", "remove", "oslo", status=2)
        run("users", "remove", "kim")
        self.get("/api/networks", login=("kim", "påssword"), status=401)
        self.assertIn("neither a store", self.failure(4, "users", "--snapshot", "one"))

    def test_another_site_cannot_use_a_browsers_login(self):
        self.serve("--demo")
        for headers, status in (({"Sec-Fetch-Site": "cross-site"}, 403),
                                ({"Sec-Fetch-Site": "same-site"}, 403),
                                ({"Origin": "http://other.example"}, 403),
                                ({"Origin": "null"}, 403),
                                ({"Origin": self.url}, 201),
                                ({"Origin": "https://proxy.example",
                                  "Sec-Fetch-Site": "same-origin"}, 201)):
            self.post("/api/users/current/tokens", {}, headers=headers, status=status)
        self.assertEqual(len(self.get("/api/users/current/tokens")), 2)


class FilterTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.add_snapshot("one", device("a"), device("hidden", "rome", 0))
        self.add_snapshot("two", device("a"), device("b"), device("hidden2", "rome", 0))
        self.serve("--snapshot", "store", single_query_threads=1)
        self.call("PUT", "/api/roles/oslo", {"level": "operator", "deviceFilter": OSLO})
        self.user = self.add_user("kim", "oslo")

    def test_hidden_devices_appear_nowhere(self):
        pairs = "foreach a in network.devices foreach b in network.devices select {b.name}"
        failing = "foreach d in network.devices foreach i in d.interfaces select {x: 1 / i.mtu}"
        self.assertIn("hidden2", self.column(NAMES))
        self.assertIn("hidden2", self.query(failing, status=400)["errors"][0]["message"])
        for duration in ("SHORT", "LONG"):
            self.assertEqual(self.column(NAMES, login=self.user, expectedDuration=duration),
                             ["a", "b"])
        self.assertEqual(self.column(pairs, login=self.user), ["a", "b"] * 2)
        self.assertEqual(self.column(failing, login=self.user), [0, 0])
        self.assertEqual(self.query(NAMES, "/api/nqe-diffs/1/2", login=self.user)["rows"],
                         [{"type": "ADDED", "after": {"name": "b"}}])
        profile = self.query(NAMES, "/api/nqe/profile?networkId=1", login=self.user)["profile"]
        self.assertEqual(max(max(step["rowsIn"], step["rowsOut"]) for step in profile["steps"]), 2)
        self.assertNotIn("oslo", json.dumps(self.query(NAMES, "/api/nqe/explain", login=self.user)))
        metrics = self.get("/api/snapshots/2/metrics", login=self.user)
        self.assertEqual(metrics["numSuccessfulDevices"], 2)
        latest = "/api/networks/1/snapshots/latestProcessed"
        self.assertEqual(self.get(latest)["totalDevices"], 3)
        self.assertNotIn("totalDevices", self.get(latest, login=self.user))
        self.get("/metrics", login=self.user, status=403)
        self.post("/api/networks/1/snapshots", b"", login=self.user, status=403)

    def test_raw_text_needs_its_permission(self):
        self.assertIn("hostname a", self.column(CONFIGS, login=self.add_user("op", "operator")))
        for login in (self.user, self.add_user("viewer")):
            self.assertNotIn("hostname", json.dumps(self.query(CONFIGS, login=login, status=400)))

    def test_jobs_belong_to_their_user_and_the_rights_they_ran_with(self):
        theirs, mine = self.execute(NAMES), self.execute(NAMES, login=self.user)
        job = "/api/jobs/" + theirs.rpartition("/")[2]
        for call in (("GET", theirs), ("GET", theirs + "/result"), ("GET", job), ("DELETE", job)):
            self.call(*call, login=self.user, status=404)
        self.assertEqual([each["user"] for each in self.get("/api/jobs", login=self.user)], ["kim"])
        self.assertEqual([each["user"] for each in self.get("/api/jobs")], ["kim", "admin"])
        self.wait_for_status(mine, login=self.user)
        self.assertEqual(self.get(mine + "/result", login=self.user)["totalNumItems"], 2)
        self.call("PUT", "/api/roles/oslo", {"deviceFilter": 'device.name == "b"'})
        self.get(mine + "/result", login=self.user, status=404)
        self.assertEqual(self.column(NAMES, login=self.user), ["b"])

    def test_a_query_that_outlasts_its_login_is_not_answered(self):
        connection = self.connection()
        connection.request("POST", QUERY, json.dumps({"query": ENDLESS}),
                           {"Authorization": authorization(self.user)})
        [job] = self.wait_until(lambda: self.get("/api/jobs"))
        self.call("DELETE", "/api/users/kim", status=204)
        self.call("DELETE", "/api/jobs/" + job["key"], status=204)
        self.assertEqual(connection.getresponse().status, 401)


class TlsTest(ServerTest):
    def test_another_address_needs_tls_or_a_proxy(self):
        self.serve("--demo")
        self.assertTrue(self.url.startswith("http://127.0.0.1:"))
        # The port is taken, so a server that is allowed the address still opens nothing.
        everywhere = ("serve", "--demo", "--address", "0.0.0.0", "--port", str(self.port))
        self.assertIn("--behind-proxy", self.failure(2, *everywhere))
        self.assertIn("--tls-key", self.failure(2, *everywhere, "--tls-certificate", "c"))
        self.assertIn("in use", self.failure(4, *everywhere, "--behind-proxy"))

    def test_calls_over_tls(self):
        self.make_certificate()
        options = ("--demo", "--tls-certificate", "cert.pem", "--tls-key")
        self.assertIn("not a PEM", self.failure(4, "serve", "--port", "0", *options, "cert.pem"))
        self.serve(*options, "key.pem")
        with self.assertRaises((OSError, http.client.HTTPException)):
            self.get("/healthz")
        self.tls = ssl.create_default_context(cafile=self.folder / "cert.pem")
        many = "foreach n in fromTo(1, 10000) select {n, more: [n, n, n]}" + " " * 100000
        self.assertEqual(self.column(many, queryOptions={"limit": 10000}), list(range(1, 10001)))

        env = {"TRAWL_ADMIN_PASSWORD": PASSWORD}
        jobs = ("jobs", "--server", f"https://localhost:{self.port}")
        self.assertEqual(len(self.rows(*jobs, "--ca-file", "cert.pem", env=env)), 1)
        self.assertIn("verify failed", self.failure(4, *jobs, env=env))
        self.failure(4, "jobs", "--server", self.url, "--ca-file", "cert.pem", env=env)
