#!/usr/bin/env python3
"""Time Trawl alone: queries in the styles that users write, each output format, and the other
commands, on a small fleet, a large one, and one in which a router holds a million routes."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import HERE, absolute, cold_and_warm, fleet, measure, runs, store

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


def report(name: str, seconds: list[float]) -> None:
    print(f"{name:28}" + "".join(f"{each * 1e3:12.2f}" for each in seconds), flush=True)


def time_commands(trawl: str, works: list[Path]) -> None:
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
    args = parser.parse_args()
    skewed = fleet(1000, 1, "--outputs", "--full-table=1000000")
    works = [fleet(100, 1, "--outputs"), fleet(10_000), skewed]
    stores = [store(args.trawl, work) for work in works]

    def time_query(name: str, query: Path, *options: str) -> None:
        commands = [runs(args.trawl, each, query, *options) for each in stores]
        report(name, [cold_and_warm(command, patience=0.03)[1] for command in commands])

    print(f"{'warm, ms':28}{'100 devices':>12}{'10,000':>12}{'skewed':>12}")
    for query in sorted((HERE / "wide").glob("*.nqe")):
        if not args.only or query.stem in args.only:
            time_query(query.stem, query)
    if args.only:
        return
    for name in FORMATS:
        time_query(f"--format {name}", HERE / "queries/interface-status.nqe", "--format", name)
    print("a whole process, ms")
    time_commands(args.trawl, works)


if __name__ == "__main__":
    main()
