"""The rows of a query."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import Diagnostic

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class Result:
    """Rows, as dicts or as Arrow batches.

    Each reading starts from the first row. That of `Snapshot.run` holds no rows: it runs the query
    as it is read, on the data as they were when it was made.
    """

    __module__ = "trawl"

    def __init__(self, statement: _native.Statement, rows: _native.Rows) -> None:
        self._statement = statement
        self._rows = rows

    @property
    def columns(self) -> dict[str, str]:
        """The name of each column, with its type as NQE writes it."""
        return self._statement.columns()

    @property
    def warnings(self) -> list[Diagnostic]:
        return self._statement.warnings()

    @property
    def plan_was_cached(self) -> bool:
        return self._statement.plan_was_cached()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.dicts()

    def dicts(self, *, addresses_as_text: bool = False) -> Iterator[dict[str, Any]]:
        """Text is several times as quick to make as the objects of the ipaddress module."""
        return chain.from_iterable(self._lists(addresses_as_text))

    def _lists(self, addresses_as_text: bool) -> Iterator[list[dict[str, Any]]]:
        # A generator refuses a second thread, and ends with the first exception.
        reader = self._rows.dicts(addresses_as_text)
        while rows := reader.next():
            yield rows

    def __arrow_c_schema__(self) -> object:
        return self._rows.arrow_schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Streams batches to any reader of Arrow. A cast that it asks for is left to it."""
        return self._rows.arrow_stream(False)

    def to_arrow(self) -> "pyarrow.Table":
        import pyarrow

        return pyarrow.table(_Finished(self._rows))

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(_Finished(self._rows))

    def to_pandas(self) -> "pandas.DataFrame":
        """Needs no pyarrow."""
        from ._pandas import data_frame

        return data_frame(self._rows)

    def __repr__(self) -> str:
        columns = ", ".join(f"{name}: {kind}" for name, kind in self.columns.items())
        return f"<trawl.{type(self).__name__} {{{columns}}}>"


class Page(Result):
    """Some rows of a scan. `cursor` is where the next page starts, unless the scan is `done`."""

    __module__ = "trawl"

    def __init__(self, statement: _native.Statement) -> None:
        rows, self.cursor, self.done = statement.page()
        super().__init__(statement, rows)


class _Finished:
    """A stream that is made before it is read, so that a failure is raised as Trawl's own."""

    def __init__(self, rows: _native.Rows) -> None:
        self._stream = rows.arrow_stream(True)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._stream
