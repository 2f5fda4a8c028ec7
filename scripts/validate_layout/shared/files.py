"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import hashlib
import json
import os
import re
import secrets
from pathlib import Path
from typing import Any

from validate_layout.shared.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError.about(path, "no such file") from None
    except IsADirectoryError:
        raise InputError.about(path, "is a folder, not a file") from None
    except OSError as error:
        raise InputError.about(path, f"can't be read ({error.strerror})") from None


def read_text(path: Path) -> str:
    """UTF-8 or UTF-16 with or without a BOM, else Windows-1252; every line end becomes LF."""
    data = read_bytes(path)
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        elif b"\0" in data[:2]:
            text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
        else:
            text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError.about(path, f"not valid JSON at line {error.lineno} ({error.msg})") from None
    except RecursionError:
        raise InputError.about(path, "not usable JSON (nested too deeply)") from None


def write_bytes(path: Path, data: bytes | memoryview) -> None:
    """Write under a `.part` name, then rename, so that no reader meets half a file."""
    part = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            part.write_bytes(data)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise InputError.about(path, f"can't be written ({error.strerror})") from None


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", errors="backslashreplace"))


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def content_hash(path: Path) -> str:
    return hashlib.sha256(read_bytes(path)).hexdigest()


def natural_key(name: str) -> list[int | str]:
    """Sorts `2.png` before `10.png`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name))]


def reference_page(name: str) -> str:
    """A page of `references/`, which a wheel carries inside the package."""
    packaged = _PACKAGE / "references" / name
    return read_text(packaged if packaged.exists() else _PACKAGE.parents[1] / "references" / name)


def cache_folder() -> Path:
    """Where state lives that belongs to the user and to no project."""
    if chosen := os.environ.get("VALIDATE_LAYOUT_CACHE"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return (Path(base) if base else Path.home() / ".cache") / "validate-layout"
