#!/usr/bin/env python3
"""Times indexes, scans and updates, on a copy of the fleet's store."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import Table, absolute, cold_and_warm, fleet, measure, runs, store

PORTS = "foreach d in network.devices foreach i in d.interfaces "
ROUTES = ("foreach d in network.devices foreach v in d.networkInstances "
          "where isPresent(v.afts.ipv4Unicast) foreach r in v.afts.ipv4Unicast.ipEntries ")
ADDRESSES = PORTS + "foreach s in i.subinterfaces foreach a in s.ipv4.addresses "
LOOKUPS = {  # The path, the loops, the field, and how its value is written.
    "A MAC address": ("devices.interfaces.ethernet.macAddress", PORTS, "i.ethernet.macAddress",
                      "macAddress"),
    "An IP address": ("devices.interfaces.subinterfaces.ipv4.addresses.ip", ADDRESSES, "a.ip",
                      "ipAddress"),
    "A route's prefix": ("devices.networkInstances.afts.ipv4Unicast.ipEntries.prefix", ROUTES,
                         "r.prefix", "ipSubnet"),
}
STATUS = PORTS + "select {device: d.name, port: i.name, i.operStatus}"
COUNTING_LUA = "function update(r) r.attributes.n = (r.attributes.n or 0) + 1 end"


def runtime(trawl: str, snapshot: str, query: Path) -> float:
    """The median seconds that a run takes once it is compiled, as the profile has them."""
    command = runs(trawl, snapshot, query, "--format", "csv", "--profile=json")(300)
    profiles = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    decoder, times = json.JSONDecoder(), []
    while profiles := profiles.lstrip():
        profile, end = decoder.raw_decode(profiles)
        times.append(profile["totalMilliseconds"] / 1000)
        profiles = profiles[end:]
    return statistics.median(times)


def time_indexes(trawl: str, plain: str, indexed: str, work: Path) -> None:
    table = Table("Lookup", "Build, ms", "Scan, µs", "Index, µs", "Gain", "With compiling")
    query = work / "lookup.nqe"
    for name, (path, loops, field, parse) in LOOKUPS.items():
        rare = f"{loops} group d as ds by {field} as k select {{k}} order by length(ds) limit 1"
        value = json.loads(subprocess.check_output(
            [trawl, "run", "-s", plain, "-f", "json", "-e", rare]))[0]["k"]
        query.write_text(f'{loops} where {field} == {parse}("{value}") select {{d.name}}')
        build = measure([trawl, "index", "create", "-s", indexed, path])[0]
        scan, seek = (runtime(trawl, snapshot, query) for snapshot in (plain, indexed))
        warm = [cold_and_warm(runs(trawl, each, query), 0.1)[1] for each in (plain, indexed)]
        table.row(name, f"{build * 1e3:.0f}", f"{scan * 1e6:.0f}", f"{seek * 1e6:.1f}",
                  f"{scan / seek:.0f}x", f"{warm[0] / warm[1]:.1f}x")


def best(command: list[str]) -> float:
    return min(measure(command)[0] for _ in range(5))


def time_scans(trawl: str, snapshot: str, work: Path) -> None:
    run = [trawl, "run", "-s", snapshot, "-f", "csv", "-e", STATUS]
    table = Table("Every port's status, as a process", "ms")
    splits: dict[str, list[str]] = {
        "The whole query": [],
        "All partitions": ["--partitions", "0-4095"],
        "Half of them": ["--partitions", "0-2047"],
    }
    for name, options in splits.items():
        table.row(name, f"{best(run + options) * 1e3:.1f}")
    for size in 100, 10_000:
        paging = run + ["--page-size", str(size), "--cursor", str(work / f"cursor-{size}")]
        table.row(f"A page of {size:,} rows", f"{best(paging) * 1e3:.1f}")
    metadata = best([trawl, "scan", "-s", snapshot, "-f", "csv", "--metadata"])
    table.row("In its place, every device's metadata", f"{metadata * 1e3:.1f}")


def time_updates(trawl: str, snapshot: str, work: Path, devices: int) -> None:
    (work / "count.lua").write_text(COUNTING_LUA)
    table = Table("Incrementing an attribute of every device", "ms", "Records a second")
    for name, how in {"Native": ["--increment", "attributes.n"],
                      "Lua": ["--lua", str(work / "count.lua")]}.items():
        seconds = best([trawl, "update", "-s", snapshot, "--where", "true", *how])
        table.row(name, f"{seconds * 1e3:.0f}", f"{round(devices / seconds, -3):,.0f}")
    reading = "foreach d in network.devices foreach a in d.attributes select {d.name, a.value}"
    seconds = best([trawl, "run", "-s", snapshot, "-f", "csv", "-e", reading])
    table.row("Reading them back", f"{seconds * 1e3:.0f}", f"{round(devices / seconds, -3):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trawl", required=True, type=absolute)
    parser.add_argument("--devices", type=int, default=10_000)
    arguments = parser.parse_args()
    plain = store(arguments.trawl, fleet(arguments.devices))
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        copy = str(shutil.copytree(plain, work / "store"))
        time_indexes(arguments.trawl, plain, copy, work)
        time_scans(arguments.trawl, copy, work)
        time_updates(arguments.trawl, copy, work, arguments.devices)


if __name__ == "__main__":
    main()
