"""Ask a network anything in NQE, from Python.

    import trawl

    for row in trawl.open("fleet.trawl").run("foreach d in network.devices select {d.name}"):
        print(row["name"])

`trawl.dask` does the same on many machines.
"""

from ._errors import (
    Diagnostic,
    Error,
    InputError,
    Interrupted,
    PartitionUnavailable,
    QueryError,
    RunError,
    UsageError,
)
from ._native import PARTITIONS
from ._native import VERSION as __version__
from ._request import Limits
from ._result import Page, Result
from ._snapshot import Snapshot, demo, open, run
from ._stores import Imported, Note, SnapshotInfo, import_demo, import_snapshot, snapshots

__all__ = [
    "PARTITIONS",
    "Diagnostic",
    "Error",
    "Imported",
    "InputError",
    "Interrupted",
    "Limits",
    "Note",
    "Page",
    "PartitionUnavailable",
    "QueryError",
    "Result",
    "RunError",
    "Snapshot",
    "SnapshotInfo",
    "UsageError",
    "__version__",
    "demo",
    "import_demo",
    "import_snapshot",
    "open",
    "run",
    "snapshots",
]
