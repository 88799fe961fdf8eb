#!/usr/bin/env python3
"""Time Trawl alone: queries in the styles that users write, each output format, and the other
commands, on a small fleet, a large one, and one in which a router holds a million routes."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import HERE, Table, absolute, cold_and_warm, fleet, measure, runs, store

FORMATS = ["csv", "json", "jsonl", "markdown", "table"]


def config_text(lines: list[dict], depth: int = 0) -> Iterator[str]:
    for line in lines:
        yield " " * depth + line["text"] + "\n"
        yield from config_text(line["children"], depth + 1)


def config_folder(work: Path) -> str:
    """The fleet's configurations, as a folder of backups."""
    folder = work / "configs"
    if not folder.exists():
        folder.mkdir()
        with open(work / "json/devices.jsonl") as devices:
            for device in map(json.loads, devices):
                text = "".join(config_text(device["files"]["config"]))
                (folder / f"{device['name']}.cfg").write_text(f"version 17.3\n{text}end\n")
    return str(folder)


def milliseconds(seconds: list[float], decimals: int) -> list[str]:
    return [f"{each * 1e3:,.{decimals}f}" for each in seconds]


def time_commands(trawl: str, works: list[Path], table: Table) -> None:
    def report(name: str, seconds: list[float]) -> None:
        table.row(name, *milliseconds(seconds, 0))

    def once(*arguments: str) -> float:
        return min(measure([trawl, *arguments], worst=1)[0] for _ in range(2))

    def fresh_import(source: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return measure([trawl, "import", source, "--into", folder])[0]

    stores = [store(trawl, work) for work in works]
    keyed = str(HERE / "wide/primary-key.nqe")
    report("check, the library", [once("check", "--snapshot", each) for each in stores])
    report("diff", [once("diff", keyed, each, stores[0], "--format", "csv") for each in stores])
    report("find", [once("find", "100.64.0.9", "--snapshot", each) for each in stores])
    report("import JSON", [fresh_import(str(work / "json")) for work in works])
    report("import configs", [fresh_import(config_folder(work)) for work in works])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="query names; everything by default")
    parser.add_argument("--trawl", type=absolute, required=True)
    parser.add_argument("--devices", type=int, default=10_000, help="in the large fleet")
    args = parser.parse_args()
    few = max(args.devices // 100, 50)
    routes = args.devices * 100
    skewed = fleet(max(args.devices // 10, 50), 1, "--outputs", f"--full-table={routes}")
    works = [fleet(few, 1, "--outputs"), fleet(args.devices), skewed]
    stores = [store(args.trawl, work) for work in works]
    heads = (f"{few:,} devices", f"{args.devices:,}", "Skewed")
    table = Table("Warm, ms", *heads)

    def time_query(name: str, query: Path, *options: str) -> None:
        commands = [runs(args.trawl, each, query, *options) for each in stores]
        warm = [cold_and_warm(command, patience=0.03)[1] for command in commands]
        table.row(name, *milliseconds(warm, 2))

    for query in sorted((HERE / "wide").glob("*.nqe")):
        if not args.only or query.stem in args.only:
            time_query(query.stem, query)
    if args.only:
        return
    for name in FORMATS:
        listing = HERE / "queries/interface-status.nqe"
        time_query(f"{listing.stem}, `--format {name}`", listing, "--format", name)
    time_commands(args.trawl, works, Table("A whole process, ms", *heads))


if __name__ == "__main__":
    main()
