#!/usr/bin/env python3
"""Mixed load beside idle, slow and vanishing clients. Fails if a call does, or the server grows.

The caches are set small, so that they are full early. Growth is the peak of the last third of the
run over that of the middle third, in memory other than mapped files, in descriptors and in threads.
"""

import contextlib
import io
import json
import os
import random
import re
import resource
import socket
import struct
import sys
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from server_process import ENDLESS, EXECUTIONS, ONE_DEVICE, QUERY, Server
from server_process import basic, parser_for, serving, store_for

SETTINGS = ("result_cache.size=16MB", "plan_cache.capacity=200", "kept_results_size=16MB")
PORTS = (
    "foreach d in network.devices foreach i in d.interfaces where i.mtu != %d "
    'where d.name < "site0020" select {device: d.name, port: i.name, i.mtu}'
)
ALLOWED_GROWTH = {"MB": (1.1, 16), "descriptors": (1.05, 64), "threads": (1.0, 8)}  # Times, plus.


class Clients:
    """Each public method is one round of one kind of client."""

    def __init__(self, server: Server, crowd: int):
        self.server = server
        self.names = server.device_names()
        self.crowd = [self._connect(b"") for _ in range(crowd)]
        server.call("PUT", "/api/roles/some", {"deviceFilter": '"core" in device.tagNames'})
        server.call(
            "POST", "/api/users", {"username": "some", "password": "a password", "role": "some"}
        )

    def _connect(self, sent: bytes) -> socket.socket:
        link = socket.create_connection(("127.0.0.1", self.server.port))
        link.sendall(sent)
        return link

    def _request(self, body: dict) -> bytes:
        text = json.dumps(body)
        head = f"Authorization: {self.server.authorization}\r\nContent-Length: {len(text)}"
        return f"POST {QUERY} HTTP/1.1\r\n{head}\r\n\r\n{text}".encode()

    def _expect(
        self, status: int, method: str, path: str, body: dict | None, **headers: str
    ) -> None:
        got, reply = self.server.send(method, path, body, **headers)
        if got != status:
            raise RuntimeError(f"{method} {path}: {got} {reply[:500]!r}")

    def short_queries(self) -> None:
        query = ONE_DEVICE % random.choice(self.names)
        query = query.replace("mtu:", f"mtu{random.randrange(1000)}:")
        body = {"query": query, "expectedDuration": "SHORT"}
        self._expect(200, "POST", QUERY, body)
        self._expect(200, "POST", QUERY, body, Authorization=basic("some", "a password"))

    def sorted_pages(self) -> None:
        query = PORTS % random.randrange(10**6)
        for offset in (0, 5000):
            options = {"offset": offset, "limit": 5000, "sortBy": {"columnName": "port"}}
            self._expect(200, "POST", QUERY, {"query": query, "queryOptions": options})
        self._expect(200, "POST", "/api/nqe-diffs/1/1", {"query": query})

    def executions(self) -> None:
        started = self.server.call("POST", EXECUTIONS, {"query": PORTS % random.randrange(10**6)})
        path = f"{EXECUTIONS}/{started['executionKey']}"
        while self.server.call("GET", path)["status"] != "COMPLETED":
            time.sleep(0.01)
        self._expect(200, "GET", path + "/result", None, Accept="text/csv")

    def mistakes(self) -> None:
        self._expect(400, "POST", QUERY, {"query": f"wrong{random.random()}"})
        self._expect(400, "POST", QUERY, {"query": ENDLESS % 0, "timeout": "5ms"})
        self._expect(401, "GET", "/metrics", None, Authorization=basic("admin", "wrong"))
        time.sleep(0.2)

    def writes(self) -> None:
        token = self.server.call("POST", "/api/users/some/tokens", {})
        self.server.call("DELETE", "/api/users/some/tokens/" + token["accessKey"])
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr(
                "devices.jsonl", '{"name": "a", "snapshotInfo": {"result": "completed"}}'
            )
        self.server.call("POST", "/api/networks/2/snapshots", data.getvalue())
        time.sleep(0.2)

    def vanishing(self) -> None:
        """They go while a query runs, while its rows are sent, and half-way through asking."""
        rows = self._request({"query": PORTS % 0, "queryOptions": {"limit": 10000}})
        for sent in (
            self._request({"query": ENDLESS % random.randrange(10**6)}),
            rows,
            rows[:-9],
        ):
            with self._connect(sent) as link:
                time.sleep(0.05)
                if random.random() < 0.8:  # With a reset.
                    link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def idle_and_slow(self) -> None:
        """Half send a byte of a header each second. Any that is dropped comes back."""
        for index, link in enumerate(self.crowd):
            with contextlib.suppress(ConnectionError):
                try:
                    link.recv(1, socket.MSG_DONTWAIT)
                except BlockingIOError:
                    link.send(b"G" * (index % 2))
                    continue
            link.close()
            self.crowd[index] = self._connect(b"")
        time.sleep(1)


def repeat(work: Callable[[], None], end: float) -> int:
    rounds = 0
    while time.monotonic() < end:
        work()
        rounds += 1
    return rounds


def measure(pid: int) -> dict[str, int]:
    status = dict(re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{pid}/status").read_text()))
    return {
        "MB": int(status["RssAnon"]) >> 10,
        "descriptors": len(os.listdir(f"/proc/{pid}/fd")),
        "threads": int(status["Threads"]),
    }


def peaks(pid: int, seconds: float) -> dict[str, int]:
    samples, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        samples.append(measure(pid))
        time.sleep(0.1)
    return {name: max(sample[name] for sample in samples) for name in ALLOWED_GROWTH}


def soak(server: Server, seconds: float, crowd: int) -> bool:
    clients = Clients(server, crowd)
    kinds = [name for name in vars(Clients) if not name.startswith("_")]
    end = time.monotonic() + seconds
    with ThreadPoolExecutor(len(kinds)) as pool:
        running = [pool.submit(repeat, getattr(clients, kind), end) for kind in kinds]
        thirds = [peaks(server.pid, seconds / 3) for _ in range(3)]
    print("| Clients | Rounds |\n|---|---|")
    for kind, rounds in zip(kinds, running):
        print(f"| {kind.replace('_', ' ')} | {rounds.result():,} |")
    for link in clients.crowd:
        link.close()
    time.sleep(3)
    after = measure(server.pid)
    unfinished = sum(job["status"] != "COMPLETED" for job in server.call("GET", "/api/jobs"))
    print("\n| Peak | First third | Second | Last | Afterwards |\n|---|---|---|---|---|")
    for name in ALLOWED_GROWTH:
        print(f"| {name} | {' | '.join(str(each[name]) for each in (*thirds, after))} |")
    print(f"\nJobs left unfinished: {unfinished}")
    return not unfinished and all(
        thirds[2][name] <= thirds[1][name] * times + plus
        for name, (times, plus) in ALLOWED_GROWTH.items()
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--connections", type=int, default=1000, help="that are idle or slow")
    args = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with serving(args.trawl, store_for(args), *SETTINGS) as server:
        if not soak(server, args.seconds, args.connections):
            sys.exit("the server grew, or left jobs running")


if __name__ == "__main__":
    main()
