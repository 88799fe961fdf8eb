"""Listing a store's snapshots, and adding to them."""

from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Literal, NamedTuple

from . import _native
from ._request import Loading, Path, Paths, absolute, loading_for


class Note(NamedTuple):
    """Something in the input that did not reach the snapshot as it was. Line 0 is a whole file."""

    kind: Literal["skipped", "warning", "failed"]
    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class SnapshotInfo:
    """A snapshot in a store. Its `id` is a hash of its content."""

    name: str
    id: str
    created: datetime
    devices: int
    bytes: int


@dataclass(frozen=True)
class Imported:
    snapshot: SnapshotInfo
    notes: list[Note]


def info_of(stored: tuple[str, tuple[str, int, int, int]]) -> SnapshotInfo:
    name, (identity, created, devices, size) = stored
    return SnapshotInfo(
        name, identity, datetime.fromtimestamp(created, timezone.utc), devices, size
    )


def snapshots(store: Path) -> list[SnapshotInfo]:
    """The snapshots of a store, oldest first."""
    return [info_of(stored) for stored in _native.list_snapshots(absolute(store))]


def add_snapshot(source: bytes | None, into: bytes, name: str | None, loading: Loading) -> Imported:
    """Without a source, adds the demo."""
    stored, notes = _native.import_snapshot(
        source or b"", source is None, into, name or "", _native.Loading(*loading)
    )
    return Imported(info_of(stored), [Note(*note) for note in notes])


def import_snapshot(
    source: Path,
    into: Path,
    name: str | None = None,
    *,
    os: str | None = None,
    inventory: Path | None = None,
    cves: Paths = (),
    threads: int | None = None,
) -> Imported:
    """Adds anything that `open` takes, but a store, to the store `into`, which it may create."""
    loading = loading_for(os, inventory, cves, threads)
    return add_snapshot(absolute(source), absolute(into), name, loading)


def import_demo(into: Path, name: str | None = None) -> Imported:
    return add_snapshot(None, absolute(into), name, loading_for(None, None, (), None))
