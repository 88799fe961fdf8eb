#!/usr/bin/env python3
"""Run queries that hold much at once, with all the memory that they need and then with a tenth.
The budget is never below 4 MB."""

import argparse

from timing import HERE, Table, absolute, fleet, measure, runs, store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="query names; all by default")
    parser.add_argument("--trawl", type=absolute, required=True)
    parser.add_argument("--devices", type=int, default=10_000)
    args = parser.parse_args()
    snapshot = store(args.trawl, fleet(args.devices))

    # Each process scans first, so that the snapshot's pages are resident and can be subtracted.
    scan = HERE / "memory/scan.nqe"
    scanning = runs(args.trawl, snapshot, scan)(1)
    idle_seconds, idle_memory = min(measure(scanning) for _ in range(3))

    def cost(*arguments: str) -> tuple[float, float]:
        seconds, peaks = zip(*(measure([*scanning, *arguments]) for _ in range(2)))
        return max(min(seconds) - idle_seconds, 1e-3), max(max(peaks) - idle_memory, 0)

    table = Table("Query", "Need, MB", "Time, s", "Budget, MB", "Peak, MB", "Time, s", "Ratio")
    for query in sorted(scan.parent.glob("*.nqe")):
        if query == scan or (args.only and query.stem not in args.only):
            continue
        seconds, need = cost(str(query))
        budget = max(round(need / 10), 4)
        tight_seconds, peak = cost(str(query), "--memory", f"{budget}M")
        table.row(query.stem, f"{need:,.0f}", f"{seconds:.2f}", f"{budget:,}", f"{peak:,.0f}",
                  f"{tight_seconds:.2f}", f"{tight_seconds / seconds:.1f}x")


if __name__ == "__main__":
    main()
