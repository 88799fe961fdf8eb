"""Imports that run side by side, each into a scratch store, and are then added in order."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

import distributed

from . import _native
from ._errors import InputError
from ._request import Loading
from ._rounds import Deadline, on_workers
from ._snapshot import open_network
from ._stores import Imported, Note, add_snapshot, info_of

# A store takes what starts with `.trawl-import-` for work in hand.
_PREFIX = b".trawl-import-many-"


@contextmanager
def _locked(folder: bytes, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _remove_leftovers(store: bytes) -> None:
    """A scratch folder that nobody holds is that of a client which was killed."""
    for name in os.listdir(store):
        if name.startswith(_PREFIX):
            path = os.path.join(store, name)
            with suppress(OSError), _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
                shutil.rmtree(path)


@contextmanager
def _scratch_folder(store: bytes) -> Iterator[bytes]:
    with ExitStack() as held:
        try:
            os.makedirs(store, mode=0o700, exist_ok=True)
            with _locked(store, fcntl.LOCK_EX):
                _remove_leftovers(store)
                folder = tempfile.mkdtemp(prefix=_PREFIX, dir=store)
                held.enter_context(_locked(folder, fcntl.LOCK_EX))
        except OSError as error:
            raise InputError(f"cannot write {os.fsdecode(store)}: {error.strerror}") from None
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def _stage(
    store: bytes, scratch: bytes, source: bytes, name: str | None, loading: Loading
) -> tuple[bytes, list[Note]]:
    """Each attempt has its own folder, since a worker that was given up may still be writing."""
    try:
        folder = tempfile.mkdtemp(dir=scratch)
    except OSError as error:
        raise InputError(f"a worker cannot write {os.fsdecode(store)}: {error.strerror}") from None
    notes = add_snapshot(source, folder, name, loading).notes
    try:
        open_network(folder, []).build_indexes(store)
    except InputError as error:
        notes.append(Note("warning", os.fsdecode(store), 0, f"its indexes were not built: {error}"))
    return folder, notes


def import_in_order(
    client: distributed.Client,
    store: bytes,
    sources: Sequence[tuple[str | None, bytes]],
    loading: Loading,
) -> list[Imported]:
    """Adds each once those before it are in, so a failure leaves just those."""
    added: list[Imported] = []
    waiting = {}
    with _scratch_folder(store) as scratch:
        tasks = {
            str(index): partial(_stage, store, scratch, source, name, loading)
            for index, (name, source) in enumerate(sources)
        }
        with closing(on_workers(client, Deadline(None), tasks)) as outcomes:
            for label, outcome in outcomes:
                waiting[int(label)] = outcome
                while (staged := waiting.pop(len(added), None)) is not None:
                    if isinstance(staged, InputError):
                        raise staged
                    folder, notes = staged
                    added.append(Imported(info_of(_native.move_snapshot(folder, store)), notes))
    return added
