#!/usr/bin/python3
"""Compares the model with the parse that lies beside each sample of show output.

The folder holds PLATFORM/COMMAND/NAME.raw and NAME.yml, as the tests of ntc-templates do.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from facts import Facts, Json
from known_differences import KNOWN
from model_facts import QUERY, model_facts
from sample_facts import sample_facts

SYSTEMS = {"arista_eos": "ARISTA_EOS", "cisco_ios": "IOS", "cisco_nxos": "NXOS",
           "cisco_xr": "IOS_XR", "juniper_junos": "JUNOS"}


def load(trawl: str, sample: Path) -> tuple[Json, list[str]]:
    """The device that has only this output, and what the import reported."""
    command = sample.parent.name + ("_all" if sample.parent.name.endswith("summary_vrf") else "")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "device").mkdir()
        shutil.copy(sample, Path(folder, "device", command + ".txt"))
        done = subprocess.run(
            [trawl, "run", "--snapshot", folder, "--os", SYSTEMS[sample.parents[1].name],
             "--format", "json", "-e", QUERY], capture_output=True, text=True, check=True)
    [device] = json.loads(done.stdout)
    return device, [line for line in done.stderr.splitlines() if command in line]


def differences(stated: Facts, kinds: tuple[str, ...], found: Facts) -> Iterator[tuple[str, str]]:
    """Each as its kind and its details."""
    for key, values in stated.items():
        if key not in found:
            yield f"missing {key[0]}", str(key)
            continue
        for name, value in values.items():
            if found[key].get(name) != value:
                yield f"{key[0]} {name}", f"{key}: {found[key].get(name)!r}, not {value!r}"
    for key in found.keys() - stated.keys():
        if key[0] in kinds and not (key[0].startswith("vrf") and key[1] == "default"):
            yield f"extra {key[0]}", str(key)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--trawl", default="build/trawl")
    args = parser.parse_args()

    samples = sorted(args.samples.glob("*/*/*.raw"))
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    values = 0
    for sample in samples:
        rows = yaml.safe_load(sample.with_suffix(".yml").read_text())["parsed_sample"]
        stated, kinds = sample_facts(sample.parent.name, rows)
        values += sum(1 + len(each) for each in stated.values())
        device, reports = load(args.trawl, sample)
        for kind, details in differences(stated, kinds, model_facts(device)):
            found[sample.stem, kind].append(details)
        for report in reports:
            found[sample.stem, "reported"].append(report)

    failures = 0
    for key in sorted(found.keys() | KNOWN.keys()):
        expected = KNOWN[key][0] if key in KNOWN else 0
        if len(found[key]) != expected:
            failures += 1
            print(f"{key[0]}: {key[1]}: {len(found[key])} differences, {expected} known")
            print("".join(f"    {details}\n" for details in sorted(found[key])[:3]), end="")
    print(f"{len(samples)} samples, {values} facts, "
          f"{sum(count for count, _ in KNOWN.values())} known differences, {failures} failures")
    return int(failures > 0 or not samples)


if __name__ == "__main__":
    sys.exit(main())
