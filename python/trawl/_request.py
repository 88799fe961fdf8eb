"""What callers ask for, checked and made ready for the extension or another process."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from . import _native
from ._errors import UsageError
from ._values import arguments_json

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Query: TypeAlias = str | os.PathLike[str]
"""A query's text, or the path of its file."""
Params: TypeAlias = Mapping[str, object] | None
Partitions: TypeAlias = str | int | Iterable[int]

MOST_THREADS = 1024
MOST_SECONDS = 10**9
LARGEST_COUNT = 2**63 - 1


def check_range(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"`{name}` must be from {least:,} to {most:,}, not {value!r}")


def check_count(name: str, value: int | None, least: int, most: int = LARGEST_COUNT) -> None:
    if not isinstance(value, int | None):
        raise UsageError(f"`{name}` must be an int, not {value!r}")
    check_range(name, value, least, most)


def absolute(path: Path) -> bytes:
    """A path that means the same after `chdir`, and in another process."""
    encoded = os.fsencode(path)
    if not encoded or b"\0" in encoded:
        raise UsageError(f"{path!r} is not a path")
    return os.path.join(os.getcwdb(), encoded)


def all_absolute(paths: Paths) -> list[bytes]:
    if isinstance(paths, (str, os.PathLike)):
        return [absolute(paths)]
    return [absolute(path) for path in paths]


@dataclass(frozen=True)
class Limits:
    """For each run: its threads, its memory in bytes, and its time in seconds.

    By default it has a thread for each core, three quarters of the machine's memory, and no end.
    """

    threads: int | None = None
    memory: int | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        check_count("threads", self.threads, 1, MOST_THREADS)
        check_count("memory", self.memory, 1)
        check_range("timeout", self.timeout, 0.001, MOST_SECONDS)


def native_limits(limits: Limits) -> _native.Limits:
    return _native.Limits(limits.threads or 0, limits.memory, limits.timeout)


class Request(NamedTuple):
    """The arguments of `_native.Request`."""

    name: str
    text: str
    folder: bytes
    arguments: str
    libraries: list[bytes]
    cached: bool


def request_for(query: Query, params: Params, libraries: Paths, cached: bool = True) -> Request:
    if isinstance(query, str):
        name, text, folder = "<query>", query.removeprefix("\N{BYTE ORDER MARK}"), b""
    else:
        name, text, folder = _native.read_query(os.fsencode(query))
    folder = os.path.join(os.getcwdb(), folder)
    return Request(name, text, folder, arguments_json(params), all_absolute(libraries), cached)


def scan_for(
    partitions: Partitions | None,
    keys: Iterable[str] | None,
    rate: float | None,
    size: int | None = None,
    cursor: str | None = None,
) -> _native.Scan:
    check_range("rate", rate, 0.001, LARGEST_COUNT)
    check_count("size", size, 1)
    if isinstance(partitions, int):
        partitions = str(partitions)
    elif partitions is not None and not isinstance(partitions, str):
        partitions = ",".join(map(str, partitions))
    listed = None if keys is None else [keys] if isinstance(keys, str) else list(keys)
    return _native.Scan(partitions, listed, size, cursor, rate or 0)


class Loading(NamedTuple):
    """The arguments of `_native.Loading`."""

    threads: int
    os: str
    inventory: bytes
    cves: list[bytes]


def loading_for(
    system: str | None, inventory: Path | None, cves: Paths, threads: int | None
) -> Loading:
    check_count("threads", threads, 1, MOST_THREADS)
    sites = b"" if inventory is None else absolute(inventory)
    return Loading(threads or 0, system or "", sites, all_absolute(cves))
