#!/usr/bin/env python3
"""Times import and the queries of compare.py on a fleet, and on one ten times its size.

The larger fleet takes 17 GB in the temporary folder, where it stays, and as much RAM to cache it.
"""

import argparse
import os
import shutil
from pathlib import Path

from timing import HERE, Table, absolute, cold_and_warm, fleet, measure, runs, store


def time_import(trawl: str, work: Path, from_disk: bool) -> tuple[float, float]:
    for path in (work / "json").iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
            if from_disk:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while not from_disk and file.read(1 << 24):
                pass
    shutil.rmtree(work / "fleet.trawl", ignore_errors=True)
    return measure([trawl, "import", str(work / "json"), "--into", str(work / "fleet.trawl")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", type=absolute, required=True)
    parser.add_argument("--devices", type=int, default=10_000, help="in the smaller fleet")
    args = parser.parse_args()
    works = [fleet(args.devices), fleet(args.devices * 10)]
    sizes = f"{args.devices:,} devices", f"{args.devices * 10:,}"

    table = Table("Import, s", *sizes, "Ratio", "Peak memory, MB")
    for name, from_disk in ("From the disk", True), ("From the page cache", False):
        (small, _), (large, memory) = (time_import(args.trawl, work, from_disk) for work in works)
        table.row(name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}", f"{memory:.0f}")

    table = Table("Warm, ms", *sizes, "Ratio", "Cold ratio")
    for query in sorted((HERE / "queries").glob("*.nqe")):
        few, many = (cold_and_warm(runs(args.trawl, store(args.trawl, work), query), patience=0.1)
                     for work in works)
        table.row(query.stem, f"{few[1] * 1e3:.2f}", f"{many[1] * 1e3:.2f}",
                  f"{many[1] / few[1]:.1f}", f"{many[0] / few[0]:.1f}")


if __name__ == "__main__":
    main()
