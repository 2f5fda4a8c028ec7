"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import hashlib
import json
import math
import os
import platform
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from validate_layout.common.errors import InputError

_PICTURE_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff"}
_PICTURE_SUFFIXES |= {".bmp", ".gif"}
_ABANDONED_AFTER_SECONDS = 3600
_SETTLED_SECONDS = 3  # some disks give two writes within two seconds the same time
_DEEPEST_JSON = 100
_T = TypeVar("_T")


def is_picture_name(name: str | os.PathLike[str]) -> bool:
    """For picking pictures out of a folder. Hidden files, such as macOS's `._a.jpg`, are none."""
    path = Path(name)
    return path.suffix.lower() in _PICTURE_SUFFIXES and not path.name.startswith(".")


def open_to_read(path: Path, name: str | None = None) -> BinaryIO:
    """`name` stands for the path in messages."""
    name = name or os.fspath(path)
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise InputError.about(name, "no such file") from None
    except IsADirectoryError:
        raise InputError.about(name, "is a folder, not a file") from None
    except OSError as error:
        raise InputError.about(name, f"can't be read ({error.strerror})") from None
    except ValueError:
        raise InputError(f"{name!r}: not a possible file name") from None


def read_bytes(path: Path) -> bytes:
    with open_to_read(path) as file:
        return file.read()


def read_text(path: Path) -> str:
    """Unicode with or without a BOM, or Windows-1252; every line end becomes LF."""
    data = read_bytes(path)
    return data.decode(_codec_of(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """The codec in which to append to `data`. It writes no BOM.

    ASCII stands for any older code page: we can't know which, and it is right in all of them.
    """
    codec = _codec_of(data)
    if codec in ("utf-16", "utf-32"):
        return f"{codec}-le" if data.startswith(b"\xff") else f"{codec}-be"
    return "ascii" if codec == "cp1252" else codec.removesuffix("-sig")


def _codec_of(data: bytes) -> str:
    """Not a statistical detector: those misread short files, and preflight runs without libraries."""
    codec = json.detect_encoding(data)  # knows every form of Unicode by its first bytes, JSON or not
    return "cp1252" if codec == "utf-8" and data.decode(errors="ignore").encode() != data else codec


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def parse_json(text: str, name: str | os.PathLike[str]) -> Any:
    """No number in the result is too large for a float, and no nesting too deep for Python to walk."""
    try:
        value = json.loads(text, parse_int=partial(_number, int), parse_float=partial(_number, float))
    except json.JSONDecodeError as error:
        place = f" at line {error.lineno}" if "\n" in text else ""
        raise InputError.about(name, f"not valid JSON{place} ({error.msg})") from None
    except OverflowError:
        raise InputError.about(name, "not usable JSON (a number is too large)") from None
    except RecursionError:
        raise InputError.about(name, "not usable JSON (nested too deeply)") from None
    level = [value] if text.count("[") + text.count("{") >= _DEEPEST_JSON else []
    for _ in range(_DEEPEST_JSON):
        groups = (item.values() if isinstance(item, dict) else item for item in level if _is_group(item))
        if not (level := list(chain.from_iterable(groups))):
            return value
    raise InputError.about(name, "not usable JSON (nested too deeply)")


def _is_group(value: object) -> bool:
    return isinstance(value, (dict, list))


def _number(kind: Callable[[str], float], digits: str) -> float:
    if math.isinf(float(digits)):
        raise OverflowError
    return kind(digits)


def convert(value: Any, type: type[_T], name: str | os.PathLike[str], *, strict: bool = True) -> _T:
    """Parsed JSON as `type`. Unless `strict`, "3" may stand for 3."""
    import msgspec

    try:
        return msgspec.convert(value, type, strict=strict)
    except (msgspec.ValidationError, OverflowError, UnicodeError) as error:
        cause, _, field = str(error).replace("`", "").partition(" - at ")
        place = f"{field.replace('$.', '').replace('$', '')}: " if field else ""
        raise InputError.about(name, f"{place}{cause[:1].lower()}{cause[1:200]}") from None


def write_bytes(path: Path, data: bytes | memoryview) -> None:
    write_chunks(path, [data])


def write_chunks(path: Path, chunks: Iterable[bytes | memoryview]) -> None:
    """Write under a `.part` name, then rename, so that no reader meets half a file."""
    part = path.with_name(f".{_host_tag()}-{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with part.open("wb") as file:
                file.writelines(chunks)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
    except FileExistsError:
        raise InputError.about(path, f"can't be written ({path.parent} is not a folder)") from None
    except OSError as error:
        raise InputError.about(path, f"can't be written ({error.strerror})") from None


def remove_abandoned_parts(folder: Path) -> None:
    """Clear away what killed writers left. A part that someone may still be writing stays."""
    with suppress(OSError):
        for part in folder.glob(".*.part"):
            if writer := re.fullmatch(r"\.([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{8}\.part", part.name):
                with suppress(OSError):
                    dead = writer[1] == _host_tag() and _has_ended(int(writer[2]))
                    if dead or time.time() - part.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                        part.unlink()


def _host_tag() -> str:
    return hashlib.sha256(os.fsencode(platform.node())).hexdigest()[:8]


def _has_ended(pid: int) -> bool:
    if os.name != "posix":  # on Windows, `os.kill(pid, 0)` is no harmless test
        return False
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return False


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", errors="backslashreplace"))


def write_json(path: Path, value: Any) -> None:
    try:
        text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    except ValueError:  # from a file that someone edited, and that is now written back
        raise InputError.about(path, "holds NaN or infinity, which JSON does not allow") from None
    write_text(path, text + "\n")


def content_hash(path: Path) -> str:
    """A run asks for one photo's hash once for each render, so that of a settled file is remembered."""
    with suppress(OSError, ValueError):
        status = path.stat()
        if time.time() - max(status.st_mtime, status.st_ctime) > _SETTLED_SECONDS:
            return _settled_hash(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return _hash_of(path)


@lru_cache(maxsize=256)
def _settled_hash(path: Path, *state: int) -> str:
    return _hash_of(path)


def _hash_of(path: Path) -> str:
    digest = hashlib.sha256()
    with open_to_read(path) as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def hash_if_readable(path: Path) -> str | None:
    with suppress(InputError):
        return content_hash(path)
    return None


def absolute(path: str | os.PathLike[str]) -> Path:
    """Links stay links, so that what is written beside a linked file lands where the user looks."""
    whole = Path(path).absolute()
    return resolved(whole.parent) / whole.name if ".." in whole.parts else whole


def resolved(path: Path) -> Path:
    """As `Path.resolve`, which raises RuntimeError at a link loop. Opening the path names that fault."""
    return Path(os.path.realpath(path))


def followed(path: str, old_folder: Path, new_folder: Path) -> str:
    """Where a path is now, if it moved along with that folder."""
    try:
        moved = os.path.normpath(new_folder / os.path.relpath(path, old_folder))
    except ValueError:  # on another drive
        return path
    return moved if os.access(moved, os.F_OK) else path


def path_from_text(text: str) -> Path:
    """A path that a file names. Under cron's ASCII locale, names on disk are still UTF-8."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        return Path(os.fsdecode(text.encode("utf-8", errors="replace")))
    return Path(text)


def natural_key(name: str) -> list[int | str]:
    """Sorts `2.png` before `10.png`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name))]


def cache_folder() -> Path:
    """Where state lives that belongs to the user and to no project."""
    if chosen := os.environ.get("VALIDATE_LAYOUT_CACHE"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return (Path(base) if base else Path.home() / ".cache") / "validate-layout"
