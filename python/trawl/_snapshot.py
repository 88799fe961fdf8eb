"""Opening a snapshot, and running queries on it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from os import fsdecode

from . import _native
from ._request import (
    Limits,
    Loading,
    Params,
    Partitions,
    Path,
    Paths,
    Query,
    Request,
    absolute,
    all_absolute,
    loading_for,
    native_limits,
    request_for,
    scan_for,
)
from ._result import Page, Result
from ._stores import Note

AS_IT_IS = Loading(0, "", b"", [])


def open_network(
    location: bytes, oui: list[bytes], loading: Loading = AS_IT_IS, demo: bool = False
) -> _native.Network:
    return _native.Network(location, demo, _native.Loading(*loading), oui)


def prepare(
    network: _native.Network, request: Request, limits: Limits, scan: _native.Scan | None = None
) -> _native.Statement:
    return _native.Statement(network, _native.Request(*request), native_limits(limits), scan)


class Snapshot:
    """One state of a network, from `open` or `demo`. Any number of threads may query it at once.

    A query is its text as a `str`, or the `pathlib.Path` of its file. `params` are the arguments
    of its `@query` function, and `libraries` are folders of modules.
    """

    __module__ = "trawl"

    def __init__(self, location: bytes, oui: list[bytes], loading: Loading) -> None:
        self._location = location
        self._oui = oui
        self._network = open_network(location, oui, loading, demo=not location)
        self.id, _, self.devices, _ = self._network.summary()

    @cached_property
    def notes(self) -> list[Note]:
        """What in the files could not be read as it was. A store has none."""
        return [Note(*note) for note in self._network.notes()]

    def run(
        self,
        query: Query,
        params: Params = None,
        *,
        libraries: Paths = (),
        limits: Limits = Limits(),
        cache: bool = True,
        partitions: Partitions | None = None,
        keys: Iterable[str] | None = None,
        rate: float | None = None,
    ) -> Result:
        """Compiles a query, which runs when the result is read.

        One that works record by record can be kept to some `partitions` or `keys`, or to a `rate`
        of records a second.
        """
        is_scan = partitions is not None or keys is not None or rate is not None
        scan = scan_for(partitions, keys, rate) if is_scan else None
        request = request_for(query, params, libraries, cache)
        statement = prepare(self._network, request, limits, scan)
        return Result(statement, statement.rows())

    def page(
        self,
        query: Query,
        params: Params = None,
        *,
        size: int,
        cursor: str | None = None,
        libraries: Paths = (),
        limits: Limits = Limits(),
        partitions: Partitions | None = None,
        keys: Iterable[str] | None = None,
        rate: float | None = None,
    ) -> Page:
        """The next `size` rows after `cursor`, of a query that works record by record.

        If this is just the newest snapshot of a store, the cursor keeps to its own.
        """
        scan = scan_for(partitions, keys, rate, size, cursor)
        network = self._network
        if cursor is not None and self._location and self._location == network.store():
            own = _native.snapshot_of_cursor(cursor)
            if own != self.id:
                network = open_network(self._location + b"@" + own.encode(), self._oui)
        return Page(prepare(network, request_for(query, params, libraries), limits, scan))

    def pages(
        self,
        query: Query,
        params: Params = None,
        *,
        size: int,
        cursor: str | None = None,
        libraries: Paths = (),
        limits: Limits = Limits(),
        partitions: Partitions | None = None,
    ) -> Iterator[Page]:
        """Each `page` in turn, until one is done. That one may be empty."""
        while True:
            page = self.page(
                query,
                params,
                size=size,
                cursor=cursor,
                libraries=libraries,
                limits=limits,
                partitions=partitions,
            )
            yield page
            if page.done:
                return
            # The cursor remembers its partitions.
            cursor, partitions = page.cursor, None

    def explain(
        self,
        query: Query,
        params: Params = None,
        *,
        libraries: Paths = (),
        plain: bool = False,
        physical: bool = False,
    ) -> str:
        """The plan and the passes that made it, as `trawl explain` prints them."""
        request = _native.Request(*request_for(query, params, libraries))
        return _native.explain(self._network, request, plain, physical)

    def __repr__(self) -> str:
        where = fsdecode(self._location) or "the demo"
        return f"<trawl.Snapshot {self.id} of {where}, devices={self.devices}>"


def open(
    location: Path,
    *,
    os: str | None = None,
    inventory: Path | None = None,
    cves: Paths = (),
    oui: Paths = (),
    threads: int | None = None,
) -> Snapshot:
    """Opens `PATH[@NAME]`: a store, JSON, device files, an archive or a git revision.

    Anything but a store is read into memory. The options are those of the command line.
    """
    loading = loading_for(os, inventory, cves, threads)
    return Snapshot(absolute(location), all_absolute(oui), loading)


def demo(*, inventory: Path | None = None, cves: Paths = (), oui: Paths = ()) -> Snapshot:
    """The built-in network of six devices."""
    return Snapshot(b"", all_absolute(oui), loading_for(None, inventory, cves, None))


def run(
    query: Query, params: Params = None, *, libraries: Paths = (), limits: Limits = Limits()
) -> Result:
    """As `Snapshot.run`, for a query that does not read `network`."""
    statement = prepare(open_network(b"", []), request_for(query, params, libraries), limits)
    return Result(statement, statement.rows())
