"""Executions, long queries as jobs, throttling and quotas."""

import signal
import time

from program import ENDLESS, NAMES, PATIENCE
from served import EXECUTIONS, PASSWORD, ServerTest, read_to_end, request_bytes

NUMBERS = 'foreach n in fromTo(1, {}) select {{n, text: "=a,b"}}'
NETBOX_ACCEPTS = "application/x-ndjson, application/jsonl;q=0.9, application/json;q=0.1"


class ExecutionTest(ServerTest):
    def result(self, path, accept, **options):
        reply = self.call("GET", path, headers={"Accept": accept}, **options)
        return reply.headers.get_content_type(), reply.body.decode()

    def test_the_result_comes_in_the_format_that_is_accepted(self):
        self.serve("--demo")
        path = self.execute(NUMBERS.format(12), sortKeys=[{"columnName": "n", "order": "DESC"}],
                            columnFilters=[{"columnName": "n", "value": "1"}], timeout="90s")
        status = self.wait_for_status(path)
        self.assertEqual((status["outcome"], status["rowsProduced"], status["timeoutMinutes"]),
                         ("OK", 12, 2))
        reply = self.get(path + "/result")
        self.assertEqual(([row["n"] for row in reply["items"]], reply["totalNumItems"]),
                         ([12, 11, 10, 1], 4))
        page, line = path + "/result?offset=1&limit=1", '{"n":11,"text":"=a,b"}\n'
        self.assertEqual(self.result(page, NETBOX_ACCEPTS), ("application/x-ndjson", line))
        self.assertEqual(self.result(page, "*/*, application/jsonl"), ("application/jsonl", line))
        self.assertEqual(self.result(page, "text/*"), ("text/csv", "n,text\r\n11,\"'=a,b\"\r\n"))
        self.assertEqual(self.result(page, "text/csv;q=0, */*")[0], "application/json")
        self.assertEqual(self.result(path + "/result?offset=4", NETBOX_ACCEPTS)[1], "")
        self.result(page, "image/png", status=406)
        self.get(path + "/result?limit=many", status=400)

    def test_without_a_limit_all_rows_come(self):
        self.serve("--demo")
        path = self.execute(NUMBERS.format(100000))
        self.wait_for_status(path)
        self.assertEqual(self.result(path + "/result?offset=1", NETBOX_ACCEPTS)[1].splitlines(),
                         [f'{{"n":{n},"text":"=a,b"}}' for n in range(2, 100001)])

    def test_failures(self):
        self.serve("--demo")
        self.assertTrue(self.query("foreach", EXECUTIONS, status=400)["errors"])
        self.query(NAMES, EXECUTIONS, status=400, sortKeys=[{"columnName": "none"}])
        self.query(NAMES, EXECUTIONS + "?snapshotId=7", status=404)
        failed = self.execute("foreach n in [0] select {x: 1 / n}")
        status = self.wait_for_status(failed)
        self.assertEqual((status["outcome"], status["error"]["location"]["start"]["character"]),
                         ("USER_ERROR", 28))
        self.get(failed + "/result", status=400)
        self.assertEqual(self.wait_for_status(self.execute(ENDLESS, timeout="10ms"))["outcome"],
                         "TIMED_OUT")
        for path in (EXECUTIONS + "/0", EXECUTIONS + "/0/result", failed.replace("/1/", "/2/")):
            self.get(path, status=404)

    def test_the_queue_and_the_finished_jobs_are_bounded(self):
        self.serve("--demo", long_queries_at_once=1, queue_length=1, query_max_done=1,
                   single_query_threads=1)
        running = self.execute(ENDLESS)
        self.wait_for_status(running, "EXECUTING")
        self.get(running + "/result", status=409)
        queued = self.execute(NAMES)
        self.assertEqual(set(self.get(queued)), {"status", "executionKey"})
        self.query(NAMES, status=429)
        self.assertEqual(len(self.column(NAMES, expectedDuration="SHORT")), 6)
        self.call("DELETE", "/api/jobs/" + running.rpartition("/")[2], status=204)
        self.assertEqual(self.wait_for_status(queued)["outcome"], "OK")
        self.get(running, status=404)


class JobTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.serve("--demo", single_query_threads=1)

    def start_waiting(self):
        """Returns the connection of a query that never ends, and its job."""
        connection = self.socket(request_bytes({"query": ENDLESS}, headers="Connection: close\r\n"))
        job = "/api/jobs/" + self.wait_until(lambda: self.get("/api/jobs"))[0]["key"]
        self.wait_for_status(job, "EXECUTING")
        return connection, job

    def test_only_long_queries_are_listed(self):
        self.query(NAMES, expectedDuration="SHORT")
        self.query(NUMBERS.format(3))
        [job] = self.get("/api/jobs")
        self.assertEqual(
            [job[name] for name in ("user", "query", "outcome", "rowsProduced", "percentDone")],
            ["admin", NUMBERS.format(3), "OK", 3, 100])
        self.call("DELETE", "/api/jobs/" + job["key"], status=409)

    def test_the_command_lists_and_aborts(self):
        connection, job = self.start_waiting()
        env = {"TRAWL_SERVER": self.url, "TRAWL_PASSWORD": PASSWORD}
        [listed] = self.rows("jobs", env=env)
        self.assertEqual((listed["status"], listed["query"]), ("EXECUTING", ENDLESS))
        self.trawl("jobs", "abort", listed["key"], env=env)
        self.assertIn(b'"completionType":"CANCELED"', read_to_end(connection))
        self.assertIn("ABORTED", self.trawl("jobs", "--port", str(self.port), env=env)[0])
        self.assertIn("404", self.failure(2, "jobs", "abort", "00", env=env))
        self.assertIn("401", self.failure(2, "jobs", env=env | {"TRAWL_PASSWORD": "wrong"}))
        self.assertEqual(self.get(job)["outcome"], "ABORTED")

    def test_a_client_that_goes_aborts_its_query(self):
        connection, job = self.start_waiting()
        connection.close()
        self.assertEqual(self.wait_for_status(job)["outcome"], "ABORTED")

    def test_stopping_the_server_answers_those_who_wait(self):
        connection, _ = self.start_waiting()
        self.server.send_signal(signal.SIGTERM)
        self.assertIn(b"CANCELED", read_to_end(connection))
        self.assertEqual(self.server.wait(PATIENCE), 0)

    def test_a_long_query_keeps_to_its_rate(self):
        start = time.monotonic()
        self.query(NUMBERS.format(30000), queryOptions={"recordsPerSecond": 50000})
        self.assertGreater(time.monotonic() - start, 0.4)

    def test_a_quota_covers_all_of_a_users_work(self):
        user = self.add_user("thrifty", recordsPerSecond=1)
        self.query(NUMBERS.format(1000), login=user, expectedDuration="SHORT")
        self.query(NAMES, login=user, expectedDuration="SHORT", status=429)
        self.query(NAMES, expectedDuration="SHORT")
        self.call("PATCH", "/api/users/thrifty", {"recordsPerSecond": 0})
        self.query(NAMES, login=user, expectedDuration="SHORT")
