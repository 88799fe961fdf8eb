"""Work on a store that may be out of reach for a while, and the rounds in which it is retried."""

import enum
import queue
import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

import distributed

from ._errors import InputError, PartitionUnavailable, RunError

T = TypeVar("T")
Task: TypeAlias = Callable[[], T]
Outcomes: TypeAlias = Generator[tuple[str, T | InputError], None, None]


class Duration(enum.Enum):
    """How long a query is expected to take, which decides what it does about unavailable data."""

    LONG = enum.auto()
    """Waits for the store itself."""
    LONG_RELAXED = enum.auto()
    """Reads a copy instead, and waits only if none can be read."""
    SHORT = enum.auto()
    """Reads a copy instead, and fails at once if none can be read."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._start = time.monotonic()

    def left(self) -> float | None:
        if self._seconds is None:
            return None
        return max(0, self._start + self._seconds - time.monotonic())

    def error(self) -> RunError:
        return RunError(f"the query took longer than its timeout of {self._seconds} s")

    def sleep(self, seconds: float) -> None:
        left = self.left()
        if left is not None and left < seconds:
            time.sleep(left)
            raise self.error()
        time.sleep(seconds)


def _attempt(task: Task[T]) -> T | InputError:
    try:
        return task()
    except InputError as error:
        return error


def _here(tasks: Mapping[str, Task[T]]) -> Outcomes[T]:
    """Does each task in this process."""
    for label, task in tasks.items():
        yield label, _attempt(task)


def on_workers(
    client: distributed.Client, deadline: Deadline, tasks: Mapping[str, Task[T]]
) -> Outcomes[T]:
    """Gives outcomes as they come. Dask itself gives the work of a lost worker to another."""
    futures = client.map(_attempt, list(tasks.values()), key="trawl", pure=False)
    labels = dict(zip(futures, tasks))
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    try:
        for future in futures:
            future.add_done_callback(finished.put)
        while labels:
            future = finished.get(timeout=deadline.left())
            try:
                outcome = future.result(deadline.left())
            except distributed.KilledWorker:
                outcome = InputError("every worker that took it up died")
            future.release()
            yield labels.pop(future), outcome
    except (queue.Empty, distributed.TimeoutError):
        raise deadline.error() from None
    finally:
        if labels:
            client.cancel(list(labels))


def _on_first_readable(stores: list[bytes], read: Callable[[bytes], T]) -> T:
    reasons = []
    for store in stores:
        try:
            return read(store)
        except InputError as error:
            reasons.append(str(error))
    raise InputError("; ".join(reasons))


@dataclass(frozen=True)
class Rounds:
    """`stores` are tried in order, in each of `count` rounds."""

    stores: list[bytes]
    count: int
    pause: float
    deadline: Deadline

    def finish(
        self,
        reads: Mapping[str, Callable[[bytes], T]],
        perform: Callable[[Mapping[str, Task[Any]]], Outcomes[Any]] = _here,
    ) -> dict[str, T]:
        """The value of every read of a store, by its label. Only an InputError is retried."""
        values: dict[str, T] = {}
        reasons: dict[str, str] = {}
        for number in range(self.count):
            if number > 0:
                self.deadline.sleep(self.pause)
            tasks = {
                label: partial(_on_first_readable, self.stores, read)
                for label, read in reads.items()
                if label not in values
            }
            reasons = {}
            with closing(perform(tasks)) as outcomes:
                for label, outcome in outcomes:
                    if not isinstance(outcome, InputError):
                        values[label] = outcome
                        continue
                    reasons[label] = str(outcome)
                    if self.count == 1:
                        break
            if not reasons:
                return {label: values[label] for label in reads}
        raise self._unavailable({label: reasons[label] for label in reads if label in reasons})

    def _unavailable(self, reasons: dict[str, str]) -> PartitionUnavailable:
        label, reason = next(iter(reasons.items()))
        others = f" and {len(reasons) - 1} more" if len(reasons) > 1 else ""
        tries = f" in {self.count} rounds" if self.count > 1 else ""
        message = f"{PartitionUnavailable.code}: could not read {label}{others}{tries}: {reason}"
        return PartitionUnavailable(message, reasons)
