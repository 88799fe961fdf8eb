#!/usr/bin/env python3
"""Time the Python package, which must be on PYTHONPATH: its `exports`, or `dask` on this machine.

The exports need pandas, Polars and pyarrow, as scripts/arrow-python has them.
"""

import argparse
import collections
import json
import logging
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import trawl
from timing import HERE, Table, absolute, fleet, store

PORTS = "foreach d in network.devices foreach i in d.interfaces "
RESULTS = {
    "One row": "[{devices: length(network.devices)}]",
    "Devices": "foreach d in network.devices select {d.name, d.platform.os, d.platform.osVersion}",
    "Ports": PORTS + "select {d.name, port: i.name, i.description, i.mtu, i.operStatus}",
    "Ports, nested": PORTS + "select {d.name, i.ethernet, i.links}",
    "Routes": """foreach d in network.devices where d.platform.os == OS.NXOS
                 foreach n in d.networkInstances where isPresent(n.afts.ipv4Unicast)
                 foreach e in n.afts.ipv4Unicast.ipEntries
                 select {d.name, e.prefix, hops: length(e.nextHops)}""",
}
EXPORTS: dict[str, Callable[[trawl.Result], object]] = {
    "Dicts": lambda result: collections.deque(result, maxlen=0),
    "Dicts, addresses as text": lambda result: collections.deque(
        result.dicts(addresses_as_text=True), maxlen=0
    ),
    "Arrow": trawl.Result.to_arrow,
    "Polars": trawl.Result.to_polars,
    "pandas": trawl.Result.to_pandas,
}
QUERIES = ["hops-by-protocol", "description-slugs", "distinct-prefixes", "interface-status"]
DAYS = 24


def best(work: Callable[[], object], patience: float = 0.3) -> float:
    """The least of as many runs as fit the patience, in milliseconds."""
    times: list[float] = []
    while sum(times) < patience:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def figure(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 10 else f"{milliseconds:.2g}"


def parse_output(program: str, path: str, query: str) -> None:
    """What a script would do without the package."""
    command = [program, "run", "--snapshot", path, "--format", "jsonl", "-e", query]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        collections.deque(map(json.loads, process.stdout or ()), maxlen=0)


def exports(program: str, path: str) -> None:
    snapshot = trawl.open(path)
    table = Table("Result, ms", "Rows", *EXPORTS, "`trawl run` and `json.loads`")
    for name, query in RESULTS.items():
        times = [best(lambda: export(snapshot.run(query))) for export in EXPORTS.values()]
        times.append(best(partial(parse_output, program, path, query)))
        table.row(name, f"{len(snapshot.run(query).to_arrow()):,}", *map(figure, times))

    lookup = """@query q(name: String) =
                foreach d in network.devices where d.name == name select {d.platform.os};"""
    params = {"name": next(iter(snapshot.run(RESULTS["Devices"])))["name"]}
    table = Table("One device by name, as a dict", "µs")
    for name, cache in (("With its plan cached", True), ("Compiled each time", False)):
        spent = best(lambda: list(snapshot.run(lookup, params, cache=cache)))
        table.row(name, figure(spent * 1000))


def on_dask(path: str) -> None:
    import distributed

    from trawl.dask import SharedStore

    workers = len(os.sched_getaffinity(0))
    table = Table("To pandas, ms", "One thread", "One process", f"Dask, {workers} workers")

    def compare(name: str, alone: Callable[[int], object], shared: Callable[[], object]) -> None:
        times = [best(partial(alone, 1)), best(partial(alone, workers)), best(shared, 1)]
        table.row(name, *map(figure, times))

    def frame(snapshot: trawl.Snapshot, query: Path, threads: int) -> object:
        return snapshot.run(query, limits=trawl.Limits(threads=threads)).to_pandas()

    cluster = distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.ERROR,
    )
    with cluster, distributed.Client(cluster) as client, tempfile.TemporaryDirectory() as folder:
        large = SharedStore(client, path)
        for name in QUERIES:
            query = HERE / f"queries/{name}.nqe"
            alone = partial(frame, trawl.open(path), query)
            compare(f"`{name}`", alone, lambda: large.run(query).to_pandas())

        days = {f"day{day}": fleet(250) / "json" for day in range(DAYS)}
        history = SharedStore(client, f"{folder}/shared")
        compare(
            f"Import {DAYS} snapshots of 250 devices",
            lambda threads: [
                trawl.import_snapshot(source, f"{folder}/alone", name, threads=threads)
                for name, source in days.items()
            ],
            lambda: history.import_snapshots(days),
        )
        query = HERE / f"queries/{QUERIES[0]}.nqe"
        compare(
            f"`{query.stem}` on each of them",
            lambda threads: [
                frame(trawl.open(f"{folder}/alone@{name}"), query, threads) for name in days
            ],
            lambda: [result.to_pandas() for result in history.run_history(query).values()],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["exports", "dask"])
    parser.add_argument("--trawl", type=absolute, required=True)
    parser.add_argument("--devices", type=int, default=10_000)
    parser.add_argument("--store", type=absolute, help="one to read, in place of the fleet's")
    args = parser.parse_args()
    path = args.store or store(args.trawl, fleet(args.devices))
    if args.part == "exports":
        exports(args.trawl, path)
    else:
        on_dask(path)


if __name__ == "__main__":
    main()
