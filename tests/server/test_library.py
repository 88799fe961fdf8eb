"""The query library, and writes that outlast the process."""

import http.client
import threading

from program import NAMES
from served import QUERY, ServerTest
from test_networks import SNAPSHOTS, fleet

CHANGES = "/api/users/current/nqe/changes"
COMMITS = "/api/nqe/repos/org/commits"


class LibraryTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.serve("--demo")

    def find(self, path, commit="head", status=200):
        reply = self.get(f"{COMMITS}/{commit}/queries?path={path}&with=sourceCode", status=status)
        return reply.get("queries", [None])[0]

    def run_saved(self, query_id, status=200, **members):
        return self.post(QUERY, {"queryId": query_id, **members}, status=status)

    def test_a_query_comes_back_byte_for_byte(self):
        source = "\ufeff/** @intent Café names */\r\n" + NAMES + "  \r\n"
        self.assertRegex(self.get(COMMITS + "/head")["id"], "^[0-9a-f]{40}$")
        commit = self.publish({"/L2/names": source, "/L2x/other": NAMES})
        saved = self.find("/L2/names")
        self.assertEqual((saved["sourceCode"], saved["lastCommitId"]), (source, commit))
        self.assertRegex(saved["queryId"], "^Q_[0-9a-f]{40}$")
        self.assertEqual(self.get("/api/nqe/queries?dir=%2FL2%2F"), [{
            "queryId": saved["queryId"], "path": "/L2/names", "intent": "Café names",
            "repository": "ORG"}])
        self.assertEqual([set(each) for each in self.get(COMMITS + "/head/queries")["queries"]],
                         [{"path", "queryId", "lastCommitId", "intent"}] * 2)
        self.assertEqual(self.run_saved(saved["queryId"])["totalNumItems"], 6)
        self.find("/L2/none", status=404)
        self.find("/L2/names", "f" * 40, status=404)

    def test_imports_follow_the_commit(self):
        first = self.publish({"/lib/x": "export x = 1;", "/q": 'import "lib/x"; [{x}]'})
        query_id = self.find("/q")["queryId"]
        self.assertEqual(self.run_saved(query_id)["items"], [{"x": 1}])
        self.publish({"/lib/x": "export x = 2;"}, "editQuery",
                     basis={"queryId": self.find("/lib/x")["queryId"], "commitId": first})
        self.assertEqual(self.run_saved(query_id)["items"], [{"x": 2}])
        self.assertEqual(self.run_saved(query_id, commitId=first)["items"], [{"x": 1}])
        self.assertEqual(self.column('import "lib/x"; [{x}]'), [2])
        self.publish({"/lib/x": "export x = y;"}, "editQuery")
        [error] = self.run_saved(query_id, status=400)["errors"]
        self.assertIn("/lib/x:1:12", error["message"])
        self.assertNotIn("location", error)

    def test_an_id_survives_a_move_and_history_a_deletion(self):
        commits = [self.publish({"/old": NAMES})]
        query_id = self.find("/old")["queryId"]
        commits.append(self.publish({"/new": None}, "moveQuery", basis={"queryId": query_id}))
        self.find("/old", status=404)
        self.assertEqual(self.find("/new")["queryId"], query_id)
        self.assertEqual(self.find("/old", commits[0])["queryId"], query_id)
        commits.append(self.publish({"/new": None}, "deleteQuery"))
        history = self.get(f"/api/nqe/queries/{query_id}/history")["commits"]
        self.assertEqual([(each["id"], each["path"]) for each in history],
                         list(zip(commits, ("/old", "/new", "/new"))))
        self.assertNotIn("errors", self.run_saved(query_id, status=400))
        self.run_saved(query_id, commitId=commits[1])
        self.run_saved("Q_" + "0" * 40, status=404)
        self.get("/api/nqe/queries/Q_0/history", status=404)

    def test_a_commit_needs_a_change_at_every_path(self):
        self.publish({"/same": NAMES})
        self.post(CHANGES + "?action=editQuery&path=/same", {"sourceCode": NAMES})
        for path in ("/new", "/dropped"):
            self.post(f"{CHANGES}?action=addQuery&path={path}", {"sourceCode": NAMES})
        self.call("DELETE", CHANGES + "?path=/dropped", status=204)
        reply = self.post(COMMITS, {"paths": ["/same", "/new", "/dropped"]}, status=409)
        self.assertEqual((reply["reason"], reply["message"]), (
            "INVALID_CHANGE_PATH", "User has no changes at the following paths: /same, /dropped."))
        self.assertEqual(self.get(CHANGES)["changes"],
                         [{"path": "/new", "action": "addQuery", "sourceCode": NAMES}])
        for path in ("relative", "/a//b", "/a/../b", "/a/", "/@trawl/config", "/a%0Ab"):
            self.post(f"{CHANGES}?action=addQuery&path={path}", {"sourceCode": ""}, status=400)

    def test_nobody_overwrites_anothers_commit(self):
        other = self.add_user("other", "operator")
        first = self.publish({"/q": "[{n: 1}]"})
        edit = {"sourceCode": "[{n: 2}]", "basis": {"commitId": first}}
        self.post(CHANGES + "?action=editQuery&path=/q", edit, login=other)
        self.publish({"/q": "[{n: 3}]"}, "editQuery")
        self.post(COMMITS, {"paths": ["/q"]}, login=other, status=409)
        self.post(CHANGES + "?action=editQuery&path=/q", edit, status=409)
        self.post(CHANGES + "?action=addQuery&path=/q", edit, status=409)
        self.assertEqual(self.find("/q")["sourceCode"], "[{n: 3}]")

    def test_the_built_in_library_is_the_vendors_repository(self):
        [telnet] = [each for each in self.get("/api/nqe/queries")
                    if each["path"] == "/checks/telnet"]
        self.assertEqual((telnet["repository"], telnet["intent"]),
                         ("FWD", "No device accepts telnet"))
        self.assertRegex(telnet["queryId"], "^FQ_[0-9a-f]{40}$")
        [found] = self.get("/api/nqe/repos/fwd/commits/head/queries?path=/checks/telnet")["queries"]
        self.assertEqual(self.run_saved(telnet["queryId"], commitId=found["lastCommitId"])["items"],
                         self.rows("run", "--demo", "@trawl/checks/telnet"))
        self.get("/api/nqe/repos/other/commits/head/queries", status=404)


class CrashTest(ServerTest):
    def test_no_acknowledged_write_is_lost_to_kill_9(self):
        paths, tokens, snapshots = [], [], []

        def write_until_killed(prefix):
            try:
                for number in range(10000):
                    name = f"{prefix}-{number}"
                    self.publish({"/" + name: NAMES})
                    paths.append("/" + name)
                    snapshots.append(self.post(SNAPSHOTS, fleet(name))["id"])
                    if number < 10:
                        tokens.append(self.post("/api/users/admin/tokens", {}, status=201))
            except (OSError, http.client.HTTPException):
                pass

        for crash in range(3):
            self.serve("--snapshot", "store")
            wanted = len(snapshots) + 3 + crash
            writers = [threading.Thread(target=write_until_killed, args=[f"{crash}{side}"])
                       for side in "ab"]
            for writer in writers:
                writer.start()
            self.wait_until(lambda: len(snapshots) >= wanted)
            self.kill()
            for writer in writers:
                writer.join()

        self.serve("--snapshot", "store", env={})
        self.assertLessEqual(set(paths), {each["path"] for each in self.get("/api/nqe/queries")})
        for snapshot in snapshots:
            self.assertEqual(len(self.column(NAMES, path="/api/nqe?snapshotId=" + snapshot)), 1)
        for token in tokens:
            self.get("/api/networks", login=(token["accessKey"], token["secret"]))
