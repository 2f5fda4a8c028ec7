"""Lets processes and threads take turns at a folder. The system frees the lock of a killed process."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_held: set[tuple[int, int, str]] = set()  # process, thread and folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder if need be. A thread that holds the lock may take it again."""
    from filelock import FileLock

    holder = (os.getpid(), threading.get_ident(), os.path.realpath(folder))
    if holder in _held:
        yield
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".validate-layout.lock", mode=0o666):  # colleagues share project folders
        _held.add(holder)
        try:
            yield
        finally:
            _held.discard(holder)
