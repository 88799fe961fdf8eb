"""HTTP itself: framing, limits, and clients that are slow or go away."""

import re
import resource
import socket

from program import NAMES
from served import QUERY, ServerTest, read_to_end, request_bytes

CLOSE = "Connection: close\r\n"
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n"
SHORT = {"query": "[{n: 1}]", "expectedDuration": "SHORT"}


def statuses(text):
    return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d+)", text)]


class FramingTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.serve("--demo", max_body="64K")

    def test_pipelined_requests_are_answered_in_order(self):
        sent = [request_bytes({"query": f"[{{n: {n}}}]", "expectedDuration": duration},
                              headers=CLOSE * (n == 999))
                for n, duration in enumerate(("SHORT", "LONG") * 500)]
        self.assertEqual(re.findall(rb'"n":(\d+)', read_to_end(self.socket(b"".join(sent)))),
                         [b"%d" % n for n in range(1000)])

    def test_a_request_may_come_in_any_pieces(self):
        connection = self.socket()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in request_bytes(SHORT):
            connection.sendall(bytes([byte]))
        connection.shutdown(socket.SHUT_WR)
        self.assertEqual(statuses(read_to_end(connection)), [200])
        chunks = iter([b'\xef\xbb\xbf{"query":', b'"[{n: 1}]"}'])
        self.assertEqual(self.post(QUERY, chunks)["items"], [{"n": 1}])

    def test_a_client_may_ask_before_it_sends_the_body(self):
        whole = request_bytes(SHORT, headers=CLOSE + "Expect: 100-continue\r\n")
        head, body = whole.split(b"\r\n\r\n")
        connection = self.socket(head + b"\r\n\r\n")
        self.assertEqual(statuses(connection.recv(100)), [100])
        connection.sendall(body)
        self.assertEqual(statuses(read_to_end(connection)), [200])

    def test_head_and_http_1_0(self):
        reply = read_to_end(self.socket(b"HEAD /healthz HTTP/1.0\r\n\r\n"))
        self.assertRegex(reply, rb"(?s)200 OK.*Content-Length: 15\r\n.*\r\n\r\n$")
        many = {"query": "foreach n in fromTo(1, 9999) select {n, more: [n, n]}",
                "queryOptions": {"limit": 9999}}
        reply = read_to_end(self.socket(request_bytes(many).replace(b"HTTP/1.1", b"HTTP/1.0")))
        self.assertNotIn(b"chunked", reply)
        self.assertTrue(reply.endswith(b"}}"))

    def test_what_is_not_http_is_refused(self):
        post = request_bytes({}).partition(b"Content-Length")[0]
        for sent, status in (
            (b"nonsense\r\n\r\n", 400),
            (b"GET /\xff HTTP/1.1\r\nConnection: close\r\n\r\n", 404),
            (b"GET / HTTP/1.1\r\nX: " + b"x" * 20000 + b"\r\n\r\n", 431),
            (post + b"Content-Length: -1\r\n\r\n", 400),
            (post + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
            (post + b"Transfer-Encoding: gzip\r\n\r\n", 400),
            (post + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
            (post + b"Transfer-Encoding: chunked\r\n\r\n1;" + b"x" * 40000, 431),
            (post + b"Content-Length: 99999999999\r\n\r\n", 413),
        ):
            reply = read_to_end(self.socket(sent))
            self.assertEqual(statuses(reply), [status], sent[-50:])
            self.assertIn('"message"', reply.decode())
        self.assertEqual(self.call("PUT", "/api/users", status=405).headers["Allow"], "GET, POST")

    def test_bodies_have_limits(self):
        for body, status, reason in ((b"{", 400, "not JSON"), (b"[]", 400, "not a JSON object"),
                                     (b'{"query": "\xff"}', 400, "not JSON"),
                                     (b'{"x":' + b"[" * 5000, 400, "64 deep"),
                                     (bytes(5_000_000), 413, "65536 bytes")):
            self.assertIn(reason, self.post(QUERY, body, status=status)["message"])
        deep = "[{n: " + "(" * 7000 + "1" + ")" * 7000 + "}]"
        self.assertIn("nest", self.query(deep, status=400, expectedDuration="SHORT")["message"])


class PatienceTest(ServerTest):
    def test_a_thousand_idle_and_slow_connections_hold_nobody_up(self):
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        self.serve("--demo", header_timeout="1h", stall_timeout="1h")
        whole = request_bytes(SHORT)
        crowd = [self.socket(start) for start in (b"", whole[:20], whole[:-5], HEALTH) * 250]
        self.wait_until(lambda: self.metric("trawl_connections") > 1000)
        self.assertEqual(len(self.column(NAMES)), 6)
        crowd[2].sendall(whole[-5:])
        self.assertEqual(statuses(crowd[2].recv(1000)), [200])
        for connection in crowd:
            connection.close()
        self.wait_until(lambda: self.metric("trawl_connections") == 1)

    def test_idle_and_slow_clients_are_dropped(self):
        self.serve("--demo", header_timeout="300ms", stall_timeout="300ms", idle_timeout="300ms")
        large = {"query": "foreach n in fromTo(1, 10000) select {all: fromTo(1, 300)}",
                 "queryOptions": {"limit": 10000}}
        not_reading = self.socket(request_bytes(large))
        crowd = [self.socket(start) for start in (b"", b"GET /", request_bytes(SHORT)[:-5], HEALTH)]
        self.assertEqual([statuses(read_to_end(each)) for each in crowd], [[], [], [], [200]])
        self.wait_until(lambda: self.metric("trawl_connections") == 1)
        self.assertNotIn(b"totalNumItems", read_to_end(not_reading))

    def test_at_the_limit_the_longest_idle_makes_room(self):
        self.serve("--demo", max_connections=5, io_threads=1, header_timeout="1h")
        crowd = [self.socket() for _ in range(5)]
        self.assertEqual(self.metric("trawl_connections"), 5)
        self.assertEqual(read_to_end(crowd[0]), b"")
        crowd[-1].sendall(HEALTH)
        self.assertEqual(statuses(crowd[-1].recv(1000)), [200])
