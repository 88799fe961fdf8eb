"""A query on one snapshot, fixed so that it gives the same rows wherever it runs, or none."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from . import _native
from ._errors import InputError, QueryError
from ._request import Limits, Request
from ._snapshot import open_network, prepare


@lru_cache(maxsize=8)
def _remembered(location: bytes, oui: tuple[bytes, ...], version: object) -> _native.Network:
    return open_network(location, list(oui))


def open_in_store(store: bytes, name: str, oui: tuple[bytes, ...]) -> _native.Network:
    """Tasks in one process share a snapshot, and so verify its checksums once."""
    try:
        folder = os.stat(store)
    except OSError as error:
        raise InputError(f"cannot read {os.fsdecode(store)}: {error.strerror}") from None
    location = store + b"@" + name.encode()
    if not name:  # Which is the newest must not depend on how finely the storage keeps time.
        return open_network(location, list(oui))
    return _remembered(location, oui, (folder.st_ino, folder.st_mtime_ns))


@dataclass(frozen=True)
class Pinned:
    """Each method takes the store or copy to read, and raises an InputError if that will not do."""

    request: Request
    limits: Limits
    oui: tuple[bytes, ...]
    name: str
    id: str
    fingerprint: str

    def on_one_thread(self) -> "Pinned":
        return replace(self, limits=replace(self.limits, threads=self.limits.threads or 1))

    def run_whole(self, store: bytes) -> list[bytes]:
        return self.statement(store).run_whole()

    def run_part(self, partitions: str, store: bytes) -> bytes:
        return self.statement(store).run_part(partitions)

    def statement(self, store: bytes) -> _native.Statement:
        try:
            statement = prepare(self._network(store), self.request, self.limits)
        except QueryError as error:
            # It compiled where it was pinned, so this machine lacks a table or a module.
            raise InputError(f"the query does not compile on {os.fsdecode(store)}: {error}")
        if statement.fingerprint() != self.fingerprint:
            raise InputError(
                f"{os.fsdecode(store)} has other tags, tables or modules than the query began "
                "with, or this machine has another version of Trawl"
            )
        return statement

    def _network(self, store: bytes) -> _native.Network:
        # To find a snapshot by its id, a store has to open each one.
        with suppress(InputError):
            named = open_in_store(store, self.name, self.oui)
            if named.summary()[0] == self.id:
                return named
        return open_in_store(store, self.id, self.oui)
