"""Fleets to run on, the timing of whole processes, and tables of the results."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
Command = Callable[[int], list[str]]  # The command line that runs a query so many times.


class Table:
    """Prints a Markdown table a row at a time. All columns but the first hold figures."""

    def __init__(self, *heads: str) -> None:
        print()
        self.row(*heads)
        print("|---|" + "--:|" * (len(heads) - 1))

    def row(self, *cells: str) -> None:
        print("| " + " | ".join(cells) + " |", flush=True)


def absolute(path: str) -> str:
    return os.path.abspath(path)


def measure(command: list[str], cwd: Path | None = None, worst: int = 0) -> tuple[float, float]:
    """Run a command; return its seconds and peak memory in MB. Fail on a status above `worst`."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL, cwd=cwd
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if not 0 <= process.returncode <= worst:
        raise subprocess.CalledProcessError(process.returncode, command[:2])
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def cold_and_warm(command: Command, patience: float = 0.3) -> tuple[float, float]:
    """The seconds for a process that runs a query once, and for each further run within one."""
    cold = min(measure(command(1))[0] for _ in range(5))
    for extra in (4**power for power in range(8)):
        if measure(command(1 + extra))[0] - cold > patience:
            return cold, (min(measure(command(1 + extra))[0] for _ in range(3)) - cold) / extra
    return cold, patience / extra  # Too fast to resolve: an upper bound.


def fleet(devices: int, seed: int = 1, *options: str) -> Path:
    """A folder, reused from run to run, whose `json` is that fleet."""
    work = Path(tempfile.gettempdir()) / f"trawl-fleet-{devices}-{seed}{''.join(options)}"
    if not (work / "json/network.json").exists():
        sizes = [f"--devices={devices}", f"--seed={seed}", *options]
        measure([sys.executable, str(HERE / "fleet.py"), str(work / "json"), *sizes])
    return work


def store(trawl: str, work: Path) -> str:
    """The store of a fleet, imported if need be."""
    path = work / "fleet.trawl"
    if not path.exists():
        measure([trawl, "import", str(work / "json"), "--into", str(path)])
    return str(path)


def runs(trawl: str, snapshot: str, query: Path, *options: str) -> Command:
    base = [trawl, "run", "--snapshot", snapshot, "--no-cache", *(options or ("--format", "csv"))]
    return lambda times: base + [str(query)] * times
