"""A server of the benchmark's own, on a free port of this machine."""

import argparse
import base64
import contextlib
import http.client
import json
import os
import re
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import absolute, fleet, store

QUERY = "/api/nqe?networkId=1"
EXECUTIONS = "/api/networks/1/nqe-executions"
ONE_DEVICE = (
    'foreach d in network.devices where d.name == "%s" foreach i in d.interfaces '
    "select {device: d.name, port: i.name, mtu: i.mtu, status: i.operStatus}"
)
ENDLESS = (
    "foreach a in fromTo(1, 1000000) foreach b in fromTo(1, 1000000) "
    "where (a * b) %% 7 == 8 select {a, b, c: %d}"
)


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--trawl", type=absolute, required=True, help="the trawl executable")
    parser.add_argument("--devices", type=int, default=10_000)
    parser.add_argument("--store", type=absolute, help="a store of the fleet; by default, made")
    return parser


def store_for(args: argparse.Namespace) -> str:
    return args.store or store(args.trawl, fleet(args.devices))


def basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


@dataclass
class Server:
    pid: int
    port: int
    authorization: str

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> tuple[int, bytes]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as link:
            text = json.dumps(body) if isinstance(body, dict) else body
            link.request(method, path, text, {"Authorization": self.authorization} | headers)
            response = link.getresponse()
            return response.status, response.read()

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """The JSON of a call that must succeed."""
        status, reply = self.send(method, path, body)
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {status} {reply.decode()}")
        return json.loads(reply or "null")

    def device_names(self) -> list[str]:
        text = "[{names: (foreach d in network.devices select d.name)}]"
        return self.call("POST", QUERY, {"query": text})["items"][0]["names"]


@contextlib.contextmanager
def serving(trawl: str, store: str, *settings: str) -> Iterator[Server]:
    """Network 1 is the store, which stays as it is. Network 2 is an empty one."""
    password = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:
        command = [trawl, "serve", "--port=0", "-s", store, "-s", folder]
        command += ["--state", str(Path(folder, "state.sqlite")), *(f"--set={s}" for s in settings)]
        environment = os.environ | {"TRAWL_ADMIN_PASSWORD": password}
        with subprocess.Popen(
            command, env=environment, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                printed = ""
                for line in server.stderr or ():
                    printed += line
                    if found := re.match(r"Listening on .*:(\d+)$", line):
                        yield Server(server.pid, int(found[1]), basic("admin", password))
                        return
                raise RuntimeError(printed)
            finally:
                server.kill()
