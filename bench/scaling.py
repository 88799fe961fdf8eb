#!/usr/bin/env python3
"""Show how Trawl's time follows the size of the fleet and the number of threads."""

import argparse

from timing import HERE, Table, absolute, cold_and_warm, fleet, runs, store

JOINS = {
    "scaling/self-join": "Self-join on the device's name",
    "scaling/membership": "`in` a comprehension, within a loop",
    "wide/max-as-lookup": "A function that finds a device by name",
    "wide/subnet-join": "Addresses against subnets",
}
HEAVY = {
    "scaling/hops-by-port": "Grouping, with counts and maxima",
    "scaling/port-self-join": "Self-join of ports",
    "wide/prefix-owners": "Grouping that keeps every route",
    "wide/sorted-ports": "Sorting",
    "wide/computed-keys": "Grouping by computed strings that seldom repeat",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", type=absolute, required=True)
    parser.add_argument("--devices", type=int, default=10_000, help="in the larger fleet")
    args = parser.parse_args()
    trawl, tenth = args.trawl, args.devices // 10
    small, large = (store(trawl, fleet(devices)) for devices in (tenth, args.devices))

    def warm(snapshot: str, name: str, threads: int) -> float:
        options = ("--format", "csv", "--threads", str(threads))
        command = runs(trawl, snapshot, HERE / f"{name}.nqe", *options)
        return cold_and_warm(command, patience=0.1)[1] * 1e3

    table = Table("Join, on one thread", f"{tenth:,} devices, ms", f"{args.devices:,}, ms", "Ratio")
    for name, label in JOINS.items():
        few, many = warm(small, name, 1), warm(large, name, 1)
        table.row(label, f"{few:.2f}", f"{many:.2f}", f"{many / few:.1f}")
    table = Table(f"On {args.devices:,} devices", "One thread, ms", "Two, ms", "Gain")
    for name, label in HEAVY.items():
        one, two = warm(large, name, 1), warm(large, name, 2)
        table.row(label, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}x")


if __name__ == "__main__":
    main()
