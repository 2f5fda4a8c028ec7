"""Where a store puts its records: in a folder, or in memory. Each is JSON, named like `a/b.json`."""

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.fal.cache import fetch_once
from validate_layout.common.locks import locked


@dataclass(frozen=True)
class FolderShelf:
    """Each record is a small file, written whole or not at all, so no run can lose another's."""

    folder: Path

    def get(self, name: str) -> Any:
        """None where there is none. Raises InputError for a damaged one."""
        return files.read_json(self.folder / name) if os.access(self.folder / name, os.F_OK) else None

    def put(self, name: str, record: Any) -> None:
        files.write_json(self.folder / name, record)

    def remove(self, name: str) -> None:
        with suppress(OSError):
            (self.folder / name).unlink()

    def names_in(self, folder: str) -> list[str]:
        try:
            with os.scandir(self.folder / folder) as entries:
                return sorted(f"{folder}/{entry.name}" for entry in entries if not entry.name.startswith("."))
        except OSError:
            return []

    def locked(self, folder: str) -> AbstractContextManager[Any]:
        return locked(self.folder / folder)

    def once(self, name: str, fetch: Callable[[], bytes], again: bool) -> bytes:
        """Even parallel runs fetch only once."""
        if again:
            self.remove(name)
        fetch_once(self.folder / name, fetch)
        return files.read_bytes(self.folder / name)

    def place_of(self, name: str) -> str:
        return str(self.folder / name)


class MemoryShelf:
    def __init__(self) -> None:
        self._records: dict[str, Any] = {}
        self._lock = threading.RLock()

    def get(self, name: str) -> Any:
        return self._records.get(name)

    def put(self, name: str, record: Any) -> None:
        self._records[name] = record

    def remove(self, name: str) -> None:
        self._records.pop(name, None)

    def names_in(self, folder: str) -> list[str]:
        depth = folder.count("/") + 2
        inside = (name for name in list(self._records) if name.startswith(f"{folder}/"))
        return sorted({"/".join(name.split("/")[:depth]) for name in inside})

    def locked(self, folder: str) -> AbstractContextManager[Any]:
        return self._lock

    def once(self, name: str, fetch: Callable[[], bytes], again: bool) -> bytes:
        if again or name not in self._records:
            self._records[name] = fetch()
        return self._records[name]

    def place_of(self, name: str) -> str:
        return name


Shelf = FolderShelf | MemoryShelf
