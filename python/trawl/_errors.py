"""What Trawl raises. All of it can be pickled, and so comes whole from another process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Diagnostic:
    """A mistake in a query, or a warning. Lines and columns count characters from 1."""

    code: str
    is_error: bool
    message: str
    advice: str
    suggestion: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    rendered: str = field(repr=False)

    def __str__(self) -> str:
        return self.rendered


class Error(Exception):
    """The base of Trawl's exceptions.

    `file`, `line` and `column` are the place of the first mistake, or None if it is in no query.
    `device` is the one that a run failed on, if any.
    """

    __module__ = "trawl"

    def __init__(
        self, message: str, diagnostics: Sequence[Diagnostic] = (), device: str | None = None
    ) -> None:
        super().__init__(message)
        first = next((found for found in diagnostics if found.is_error), None)
        self.diagnostics = tuple(diagnostics)
        self.file = first.file if first else None
        self.line = first.line if first else None
        self.column = first.column if first else None
        self.device = device or None


class UsageError(Error, ValueError):
    """An option is wrong, or does not suit the query."""

    __module__ = "trawl"


class QueryError(UsageError):
    """The query does not compile."""

    __module__ = "trawl"


class RunError(Error):
    """The query failed while running, or reached a limit."""

    __module__ = "trawl"


class InputError(Error):
    """Files or a store could not be read or written."""

    __module__ = "trawl"


class Interrupted(Error):
    """Ctrl-C stopped the work, and the program's own handler raised nothing."""

    __module__ = "trawl"


class PartitionUnavailable(InputError):
    """Some data could not be read in any round. `reasons` says why, for each piece of work."""

    __module__ = "trawl"
    code = "PARTITION_UNAVAILABLE"

    def __init__(self, message: str, reasons: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.reasons = dict(reasons or {})
