#!/usr/bin/env python3
"""Short queries over HTTP, against the same prepared, indexed join in PostgreSQL.

Each request asks for the ports of one device, chosen at random by name. wrk drives Trawl, with its
result cache off and a login on every request; pgbench drives PostgreSQL. Both go over loopback TCP,
and share the machine with their client. Trawl is then measured again beside long queries that would
keep every core busy. Each client runs with one thread and with two, and the faster counts.
Needs Debian's wrk and postgresql.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from server_process import ENDLESS, EXECUTIONS, ONE_DEVICE, QUERY, Server
from server_process import parser_for, serving, store_for

TABLES = {
    "devices": "foreach d in network.devices select {d.name}",
    "ports": "foreach d in network.devices foreach i in d.interfaces "
    "select {device: d.name, i.name, i.mtu, i.operStatus}",
}
LOAD = """
CREATE TYPE status AS ENUM ('UP', 'DOWN');
CREATE TABLE devices (id serial PRIMARY KEY, name text COLLATE "C" UNIQUE);
CREATE TEMP TABLE ports (device text COLLATE "C", name text, mtu int, status status);
\\copy devices (name) FROM 'devices.csv' CSV HEADER
\\copy ports FROM 'ports.csv' CSV HEADER
CREATE TABLE ifaces AS SELECT d.id AS device, p.name, p.mtu, p.status
  FROM ports p JOIN devices d ON d.name = p.device ORDER BY d.id;
CREATE INDEX ON ifaces (device);
VACUUM (FREEZE, ANALYZE);
CHECKPOINT;
"""
JOIN = (
    "SELECT d.name, i.name, i.mtu, i.status FROM devices d JOIN ifaces i ON i.device = d.id "
    "WHERE d.name = %s;"
)
WRK_SCRIPT = """
local requests = {}
function init()
  for body in io.lines("bodies.jsonl") do
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
end
function request() return requests[math.random(#requests)] end
function done(summary, latency)
  local e = summary.errors
  print(string.format("result %f %d %d %d", summary.requests / summary.duration * 1e6,
    latency:percentile(50), latency:percentile(99),
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""


def output(command: list[str], folder: Path, text: str = "") -> str:
    return subprocess.run(
        command, cwd=folder, input=text, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@dataclass
class Postgres:
    programs: Path
    folder: Path
    port: int

    def client(self, name: str, *options: str, text: str = "") -> str:
        place = ["--host=127.0.0.1", f"--port={self.port}", "--username=bench", "postgres"]
        return output([str(self.programs / name), *options, *place], self.folder, text)

    def sql(self, text: str) -> str:
        return self.client("psql", "-XqAt", "-vON_ERROR_STOP=1", text=text)


@contextlib.contextmanager
def postgres(folder: Path) -> Iterator[Postgres]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda p: int(p.parent.name))
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    if user:
        shutil.chown(folder, user)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def control(*arguments: str) -> None:
        command = [str(programs / "pg_ctl"), "--silent", "--pgdata=data", *arguments]
        subprocess.run(command, cwd=folder, user=user, check=True)

    control("initdb", "-o", "--username=bench --auth=trust --no-sync")
    options = f"-h 127.0.0.1 -p {port} -k '' -c shared_buffers=512MB -c ssl=off -c jit=off"
    control("start", "--log=log", "-o", options)
    try:
        yield Postgres(programs, folder, port)
    finally:
        control("stop", "--mode=immediate")


def pgbench_script(names: list[str]) -> str:
    """pgbench draws only numbers, so the statement spells the name: a site, then a role."""
    sites = {name.partition("-")[0] for name in names}
    roles = sorted({name.partition("-")[2] for name in names})
    if len(sites) * len(roles) != len(names):
        sys.exit(f"--devices must be a multiple of {len(roles)}")
    endings = "'{" + ",".join("-" + role for role in roles) + "}'::text[]"
    name = f"'site' || lpad(:site::text, 4, '0') || ({endings})[:role::int]"
    draws = f"\\set site random(0, {len(sites) - 1})\n\\set role random(1, {len(roles)})\n"
    return draws + JOIN % name


def prepare(args: argparse.Namespace, server: Server, database: Postgres) -> float:
    """Load PostgreSQL, write both clients' scripts, and check the rows. Return a query's mean."""
    folder = database.folder
    for table, query in TABLES.items():
        command = [args.trawl, "run", "-s", args.store, "--format=csv", "-e", query]
        (folder / f"{table}.csv").write_text(output(command, folder))
    database.sql(LOAD)
    names = server.device_names()
    bodies = [{"query": ONE_DEVICE % name, "expectedDuration": "SHORT"} for name in names]
    (folder / "bodies.jsonl").write_text("".join(json.dumps(body) + "\n" for body in bodies))
    (folder / "wrk.lua").write_text(WRK_SCRIPT)
    (folder / "pgbench.sql").write_text(pgbench_script(names))
    for name, body in list(zip(names, bodies))[:: len(names) // 7]:
        rows = server.call("POST", QUERY, body)["items"]
        ours = sorted("|".join(map(str, row.values())) for row in rows)
        if not ours or ours != sorted(database.sql(JOIN % f"'{name}'").splitlines()):
            sys.exit(f"the rows for {name} differ")
    return int(database.sql("SELECT count(*) FROM ifaces")) / len(names)


def run_pgbench(database: Postgres, clients: int, threads: int, seconds: int) -> float:
    options = [f"--client={clients}", f"--jobs={threads}", f"--time={seconds}", "--no-vacuum"]
    report = database.client("pgbench", "--protocol=prepared", "--file=pgbench.sql", *options)
    return float(re.findall(r"tps = ([\d.]+)", report)[0])


def run_wrk(server: Server, folder: Path, clients: int, threads: int, seconds: int) -> list[float]:
    """Queries a second, then the median and the 99th percentile in microseconds."""
    command = ["wrk", f"-c{clients}", f"-t{threads}", f"-d{seconds}s", "-swrk.lua"]
    command += [
        "-H",
        f"Authorization: {server.authorization}",
        f"http://127.0.0.1:{server.port}{QUERY}",
    ]
    *figures, errors = map(float, output(command, folder).partition("result ")[2].split())
    if errors:
        sys.exit(f"{errors:.0f} requests failed")
    return figures


@contextlib.contextmanager
def long_queries(server: Server) -> Iterator[None]:
    started = [server.call("POST", EXECUTIONS, {"query": ENDLESS % n}) for n in range(2)]
    yield
    for execution in started:
        server.call("DELETE", "/api/jobs/" + execution["executionKey"])  # Fails if it has ended.


def parse_arguments() -> argparse.Namespace:
    parser = parser_for(__doc__)
    parser.add_argument("--seconds", type=int, default=10, help="for each measurement")
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 16, 64])
    args = parser.parse_args()
    args.store = store_for(args)
    return args


def compare(server: Server, database: Postgres, clients: int, seconds: int) -> None:
    folder, choices = database.folder, {1, min(clients, 2)}
    theirs = max(run_pgbench(database, clients, threads, seconds) for threads in choices)
    alone, threads = max((run_wrk(server, folder, clients, n, seconds), n) for n in choices)
    with long_queries(server):
        beside = run_wrk(server, folder, clients, threads, seconds)
    print(f"| {clients} | PostgreSQL | {theirs:,.0f} | | | |")
    for label, (rate, median, p99) in (("Trawl", alone), ("Trawl, beside long queries", beside)):
        print(
            f"| {clients} | {label} | {rate:,.0f} | {rate / theirs:.1f}x "
            f"| {median / 1e3:.2f} | {p99 / 1e3:.2f} |",
            flush=True,
        )


def main() -> None:
    args = parse_arguments()
    with (
        tempfile.TemporaryDirectory() as work,
        postgres(Path(work)) as database,
        serving(args.trawl, args.store, "result_cache.enabled=false") as server,
    ):
        print(f"A query gives {prepare(args, server, database):.0f} rows on average.\n")
        print("| Clients | Server | Queries a second | Against PostgreSQL | Median, ms | p99, ms |")
        print("|---|---|---|---|---|---|")
        for clients in args.clients:
            compare(server, database, clients, args.seconds)


if __name__ == "__main__":
    main()
