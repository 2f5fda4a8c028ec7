"""Appends to a file that belongs to the user. What is in it is never decoded and written back."""

import os
import re
from io import FileIO
from pathlib import Path

from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute, encoding_of, resolved
from validate_layout.common.locks import locked

_MARK = "<!-- validate-layout {} -->"
# An entry is about the render that its heading and its `Render` line name, and ends with a mark.
_PARTS = re.compile(
    r"^### Layout Validation [—-] (.*) \([\d-]+\)$|^- Render: (.*)$|" + _MARK.format("([0-9a-f]+)"),
    re.MULTILINE,
)


class NotesFile:
    """Remembers what it has read, so that a long batch doesn't read growing notes for every entry."""

    def __init__(self, path: Path) -> None:
        self.path = absolute(path)
        self._seen_state: tuple[int, int, int] | None = None
        self._keys: set[str] = set()
        self._last_keys: dict[tuple[str, str], str] = {}  # of each render's last entry
        self._encoding, self._line_end, self._gap = "utf-8", "\n", ""

    def append(
        self, key: str, entry: str, *, is_outdated: bool = False, only_after_one: bool = False
    ) -> bool:
        """Add an entry in the file's own encoding and line ends, unless the render's last one has this `key`.

        An entry that `is_outdated` is added only if the notes never had it, and one that is
        `only_after_one` only if the render has an entry already.
        """
        try:
            with locked(resolved(self.path).parent), FileIO(self.path, "a+") as file:
                if _state(file) != self._seen_state:
                    self._read(file)
                # The mark comes last: an entry that a power cut shortens is written again.
                data = self._encoded(f"{self._gap}{entry}\n\n{_MARK.format(key)}\n")
                *_, (render, _) = _entries(_with_plain_line_ends(data.decode(self._encoding)))
                is_new = key not in self._keys if is_outdated else self._last_keys.get(render) != key
                is_new &= render in self._last_keys or not only_after_one
                if is_new:
                    _write_whole(file, data)
                    self._keys.add(key)
                    self._last_keys[render], self._gap = key, "\n"
                self._seen_state = _state(file)
        except OSError as error:
            raise InputError.about(self.path, f"can't be added to ({error.strerror})") from None
        return is_new

    def _read(self, file: FileIO) -> None:
        file.seek(0)
        data = file.readall()
        self._encoding = encoding_of(data)
        text = data.decode(self._encoding, errors="replace").lstrip("\ufeff")
        both = text.count("\r\n")
        counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        self._line_end = max(counts, key=lambda end: counts[end])
        text = _with_plain_line_ends(text)
        entries = _entries(text)
        self._keys, self._last_keys = {key for _, key in entries}, dict(entries)
        self._gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"

    def _encoded(self, text: str) -> bytes:
        if self._encoding == "ascii":
            text = text.replace("—", "-")
        return text.replace("\n", self._line_end).encode(self._encoding, errors="xmlcharrefreplace")


def _entries(text: str) -> list[tuple[tuple[str, str], str]]:
    """Each entry's render and key, in order."""
    entries, name, path = [], "", ""
    for heading, render, key in _PARTS.findall(text):
        if key:
            entries.append(((name, path), key))
        name, path = (name, render) if render else (heading, "")
    return entries


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _state(file: FileIO) -> tuple[int, int, int]:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns


def _write_whole(file: FileIO, data: bytes) -> None:
    """One write does it, unless the disk fills up. Then the part that fitted is taken back."""
    size = file.seek(0, os.SEEK_END)
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
    except OSError:
        if written:
            file.truncate(size)
        raise
