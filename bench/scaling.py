#!/usr/bin/env python3
"""Show how Trawl's time follows the size of the fleet and the number of threads."""

import argparse

from timing import HERE, absolute, cold_and_warm, fleet, runs, store

JOINS = ["scaling/self-join", "scaling/membership", "wide/max-as-lookup", "wide/subnet-join"]
HEAVY = ["scaling/hops-by-port", "scaling/port-self-join", "wide/prefix-owners"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", type=absolute, required=True)
    trawl = parser.parse_args().trawl
    small, large = (store(trawl, fleet(devices)) for devices in (1000, 10_000))

    def warm(snapshot: str, name: str, threads: int) -> float:
        options = ("--format", "csv", "--threads", str(threads))
        return cold_and_warm(runs(trawl, snapshot, HERE / f"{name}.nqe", *options))[1] * 1e3

    print(f"{'warm, ms, one thread':28}{'1,000':>10}{'10,000':>10}{'ratio':>8}")
    for name in JOINS:
        few, many = warm(small, name, 1), warm(large, name, 1)
        print(f"{name:28}{few:10.2f}{many:10.2f}{many / few:8.1f}", flush=True)
    print(f"{'warm, ms, 10,000 devices':28}{'1 thread':>10}{'2':>10}{'ratio':>8}")
    for name in HEAVY:
        one, two = warm(large, name, 1), warm(large, name, 2)
        print(f"{name:28}{one:10.2f}{two:10.2f}{one / two:8.2f}", flush=True)


if __name__ == "__main__":
    main()
