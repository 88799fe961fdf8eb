"""Queries and imports on a Dask cluster.

    store = trawl.dask.SharedStore(distributed.Client(address), "/shared/fleet.trawl")
    rows = store.run("foreach d in network.devices select {d.name}")

The client and every worker must have this package, and see the store at the same path.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import distributed

from . import _native
from ._errors import InputError, PartitionUnavailable, UsageError
from ._imports import import_in_order
from ._pinned import Pinned, open_in_store
from ._request import (
    MOST_SECONDS,
    Limits,
    Params,
    Path,
    Paths,
    Query,
    Request,
    absolute,
    all_absolute,
    check_count,
    check_range,
    loading_for,
    request_for,
)
from ._result import Result
from ._rounds import Deadline, Duration, Rounds, on_workers
from ._snapshot import prepare
from ._stores import Imported

__all__ = ["Duration", "PartitionUnavailable", "SharedStore"]

# More tasks than threads let a worker that joins late take a share. Each repeats the work that
# looks at the whole network.
_TASKS_FOR_A_THREAD = 2


@dataclass(frozen=True)
class _Target:
    """A snapshot to query, with the client's own statement for it and the store that it reads."""

    pinned: Pinned
    statement: _native.Statement
    store: bytes

    def reads(self, parts: int, alone: bool) -> dict[str, Callable[[bytes], Any]]:
        """The work for the cluster, by label."""
        pinned = self.pinned
        if parts == 1 or not self.statement.can_split():
            whole = pinned if alone else pinned.on_one_thread()
            return {f"the snapshot {pinned.name}": whole.run_whole}
        starts = [_native.PARTITIONS * part // parts for part in range(parts + 1)]
        ranges = [f"{first}-{end - 1}" for first, end in zip(starts, starts[1:])]
        run_part = pinned.on_one_thread().run_part
        return {f"partitions {some} of {pinned.name}": partial(run_part, some) for some in ranges}

    def result(self, values: list[Any], store: bytes) -> Result:
        """From the values of all that work."""
        statement = self.statement if store == self.store else self.pinned.statement(store)
        is_whole = len(values) == 1
        rows = statement.rows_from(values[0]) if is_whole else statement.merge(values)
        return Result(statement, rows)


class SharedStore:
    """A store on storage that a cluster shares.

    Work whose data are unavailable is put off to a later round: up to `retries` more, each after a
    `pause` in seconds. The `duration` says whether it reads one of the `copies` of the store first.
    """

    def __init__(
        self,
        client: distributed.Client,
        path: Path,
        *,
        copies: Paths = (),
        duration: Duration = Duration.LONG,
        retries: int = 5,
        pause: float = 1.0,
        oui: Paths = (),
    ) -> None:
        if not isinstance(duration, Duration):
            raise UsageError(f"`duration` must be a trawl.dask.Duration, not {duration!r}")
        check_count("retries", retries, 0)
        check_range("pause", pause, 0, MOST_SECONDS)
        self._client = client
        self._path = absolute(path)
        self._stores = [self._path] + ([] if duration is Duration.LONG else all_absolute(copies))
        self._rounds = 1 if duration is Duration.SHORT else 1 + retries
        self._pause = pause
        self._oui = tuple(all_absolute(oui))

    def run(
        self,
        query: Query,
        params: Params = None,
        *,
        snapshot: str | None = None,
        parts: int | None = None,
        libraries: Paths = (),
        limits: Limits = Limits(),
    ) -> Result:
        """The rows that one machine gives, in order, on the newest snapshot or that name or id.

        The partitions are cut into so many `parts`, by default two for each of the cluster's
        threads. A query that cannot be cut runs as one task.
        """
        request = request_for(query, params, libraries)
        (result,) = self._run(request, [snapshot or ""], parts, limits).values()
        return result

    def run_history(
        self,
        query: Query,
        params: Params = None,
        *,
        snapshots: Iterable[str] | None = None,
        parts: int | None = None,
        libraries: Paths = (),
        limits: Limits = Limits(),
    ) -> dict[str, Result]:
        """As `run`, for each of these names or ids; by default for every name, oldest first."""
        if isinstance(snapshots, str):
            snapshots = [snapshots]
        names = None if snapshots is None else list(snapshots)
        return self._run(request_for(query, params, libraries), names, parts, limits)

    def import_snapshots(
        self,
        sources: Iterable[Path] | Mapping[str, Path],
        *,
        os: str | None = None,
        inventory: Path | None = None,
        cves: Paths = (),
        threads: int | None = 1,
    ) -> list[Imported]:
        """Imports side by side, and adds to the store in the order given. A mapping gives names.

        If one fails, the store has all of those before it, and none after.
        """
        named: list[tuple[str | None, bytes]]
        if isinstance(sources, Mapping):
            named = [(name, absolute(source)) for name, source in sources.items()]
        else:
            named = [(None, source) for source in all_absolute(sources)]
        loading = loading_for(os, inventory, cves, threads)
        return import_in_order(self._client, self._path, named, loading) if named else []

    def _run(
        self, request: Request, names: list[str] | None, parts: int | None, limits: Limits
    ) -> dict[str, Result]:
        check_count("parts", parts, 1, _native.PARTITIONS)
        rounds = Rounds(self._stores, self._rounds, self._pause, Deadline(limits.timeout))
        if names is None:
            (names,) = rounds.finish({"the list of snapshots": _names_in}).values()
        labels = {name: f"the snapshot {name}" if name else "the newest snapshot" for name in names}
        pins = {label: partial(self._pin, request, limits, name) for name, label in labels.items()}
        targets = rounds.finish(pins)

        parts = parts or self._usual_parts(len(targets))
        reads = {label: it.reads(parts, len(targets) == 1) for label, it in targets.items()}
        values = rounds.finish(
            {label: read for some in reads.values() for label, read in some.items()},
            partial(on_workers, self._client, rounds.deadline),
        )
        merges = {
            label: partial(target.result, [values[part] for part in reads[label]])
            for label, target in targets.items()
        }
        return dict(zip(labels, rounds.finish(merges).values()))

    def _usual_parts(self, snapshots: int) -> int:
        tasks = _TASKS_FOR_A_THREAD * max(1, sum(self._client.nthreads().values()))
        return min(_native.PARTITIONS, math.ceil(tasks / max(1, snapshots)))

    def _pin(self, request: Request, limits: Limits, name: str, store: bytes) -> _Target:
        try:
            network = open_in_store(store, name, self._oui)
        except InputError as error:
            if store == self._path and name and _lacks(store, name):
                raise UsageError(str(error)) from None
            raise
        identity = network.summary()[0]
        statement = prepare(network, request, limits)
        fingerprint = statement.fingerprint()
        pinned = Pinned(request, limits, self._oui, name or identity, identity, fingerprint)
        return _Target(pinned, statement, store)


def _names_in(store: bytes) -> list[str]:
    return [name for name, _ in _native.list_snapshots(store)]


def _lacks(store: bytes, name: str) -> bool:
    """Whether the store can be read, and has no such snapshot."""
    with suppress(InputError):
        listed = _native.list_snapshots(store)
        return all(name not in (known, summary[0]) for known, summary in listed)
    return False
