"""Appends to a file that belongs to the user. What is in it is never decoded and written back."""

import codecs
import os
import re
from io import FileIO
from pathlib import Path

from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute
from validate_layout.common.locks import locked

_MARK = "<!-- validate-layout {} -->"
_ANY_MARK = re.compile(_MARK.format("([0-9a-f]+)"))
_BOMS = {  # UTF-32's first, since it begins like UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class NotesFile:
    """Remembers what it has read, so that a long batch doesn't read growing notes for every entry."""

    def __init__(self, path: Path) -> None:
        self.path = absolute(path)
        self._seen_state: tuple[int, int, int] | None = None
        self._keys: set[str] = set()
        self._encoding, self._line_end, self._gap = "utf-8", "\n", ""

    def append(self, key: str, entry: str) -> bool:
        """Add an entry in the file's own encoding and line ends, unless `key` is there already."""
        try:
            with locked(self.path.resolve().parent), FileIO(self.path, "a+") as file:
                if _state(file) != self._seen_state:
                    self._read(file)
                is_new = key not in self._keys
                if is_new:
                    # The mark comes last: an entry that a power cut shortens is written again.
                    _write_whole(file, self._encoded(f"{self._gap}{entry}\n\n{_MARK.format(key)}\n"))
                    self._keys.add(key)
                    self._gap = "\n"
                self._seen_state = _state(file)
        except OSError as error:
            raise InputError.about(self.path, f"can't be added to ({error.strerror})") from None
        return is_new

    def _read(self, file: FileIO) -> None:
        file.seek(0)
        data = file.readall()
        self._encoding = _encoding_of(data)
        text = data.decode(self._encoding, errors="replace").lstrip("\ufeff")
        self._keys = set(_ANY_MARK.findall(text))
        both = text.count("\r\n")
        counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        self._line_end = max(counts, key=lambda end: counts[end])
        tail = text[-4:].replace("\r\n", "\n").replace("\r", "\n")
        self._gap = "" if not text or tail.endswith("\n\n") else "\n" if tail.endswith("\n") else "\n\n"

    def _encoded(self, text: str) -> bytes:
        if self._encoding == "ascii":
            text = text.replace("—", "-")
        return text.replace("\n", self._line_end).encode(self._encoding, errors="xmlcharrefreplace")


def _encoding_of(data: bytes) -> str:
    """ASCII stands for any older code page: we can't know which, and it is right in all of them."""
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    even_zeros, odd_zeros = data[0::2].count(0), data[1::2].count(0)
    if abs(even_zeros - odd_zeros) > len(data) / 8:
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "ascii"
    return "utf-8"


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
