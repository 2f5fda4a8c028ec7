"""Lets processes take turns at a file. The system frees the lock of a process that is killed."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Not re-entrant, and it covers the other files of that folder too."""
    folder = path.resolve().parent
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        if not _lock_folder(folder, stack):
            from filelock import FileLock

            stack.enter_context(FileLock(folder / ".validate-layout.lock"))
        yield


def _lock_folder(folder: Path, stack: ExitStack) -> bool:
    """This leaves no lock file among the user's files, but Windows and NFS can't do it."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    except OSError:
        return False
    return True
