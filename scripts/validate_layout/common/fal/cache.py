"""What was paid for once is never fetched again, whichever thread or process wants it."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from validate_layout.common import files
from validate_layout.common.errors import InputError


def folder() -> Path:
    return files.cache_folder() / "fal"


def entry(*identity: str, suffix: str) -> Path:
    name = hashlib.sha256("\n".join(identity).encode(errors="backslashreplace")).hexdigest()[:40]
    return folder() / f"{name}{suffix}"


def fetch_once(path: Path, fetch: Callable[[], bytes]) -> bool:
    """Fill a missing entry, and say whether this call did. If `fetch` raises, nothing is stored."""
    from filelock import FileLock

    if path.exists():
        return False
    # The wait is bounded: the holder has a deadline, and the system frees a dead process's lock.
    lock = FileLock(path.parent / "locks" / path.stem)
    try:
        (path.parent / "locks").mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        cause = f"can't hold the cache ({error.strerror}); set VALIDATE_LAYOUT_CACHE to another folder"
        raise InputError.about(path.parent, cause) from None
    try:
        if path.exists():
            return False
        files.write_bytes(path, fetch())
        return True
    finally:
        lock.release()
