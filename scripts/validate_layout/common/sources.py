"""A picture in any form that a caller may hold it. Importing this loads neither NumPy nor Pillow."""

import hashlib
import io
import os
import re
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError, describe
from validate_layout.common.files import absolute, content_hash, open_to_read

if TYPE_CHECKING:
    from PIL.Image import Image
else:
    Image = Any

PictureInput: TypeAlias = (
    "str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image | Pixels | Source"
)

# Pillow loads an image on first use, and a file has one position: two threads can't share either.
CALLERS_OBJECTS = threading.RLock()

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|data:[\w/.+-]*[;,]", re.IGNORECASE)
_WHAT_TO_PASS = "pass a path, bytes, a binary file, a Pillow image or a NumPy array"


@dataclass(frozen=True, eq=False)
class Source:
    """Exactly one of `path`, `data`, `image` and `array` is set."""

    name: str  # for messages: the path, else the picture's role
    path: Path | None = None
    data: bytes | None = field(default=None, repr=False)
    image: Image | None = field(default=None, repr=False)
    array: Pixels | None = field(default=None, repr=False)

    def open(self) -> IO[bytes]:
        """The encoded picture, which an image or an array doesn't have."""
        return open_to_read(self.path, self.name) if self.path else io.BytesIO(self.data or b"")

    def stamp(self) -> tuple[int, int] | None:
        """A file's time and size, by which to tell cheaply that it was rewritten."""
        with suppress(OSError, ValueError):
            return ((status := self.path.stat()).st_mtime_ns, status.st_size) if self.path else None
        return None

    def sha256(self) -> str:
        if self.path:
            return content_hash(self.path)
        if self.data is not None:
            return hashlib.sha256(self.data).hexdigest()
        import numpy as np

        values, meaning = self.array, []
        if self.image is not None:
            image = self.image_copy()
            values = np.asarray(image)
            # The same numbers show another picture under another palette, orientation or profile.
            meaning = [image.getpalette(), *map(image.info.get, ("exif", "icc_profile", "transparency"))]
            meaning.append(None if image.mode in ("L", "RGB", "RGBA") else image.mode)
        values = np.ascontiguousarray(values)
        digest = hashlib.sha256(repr((values.dtype.str, values.shape)).encode())
        digest.update(repr([part for part in meaning if part is not None]).encode())
        digest.update(values.tobytes())
        return digest.hexdigest()

    def image_copy(self) -> Image:
        """The caller's image, loaded, to do with as we like."""
        assert self.image is not None
        try:
            with CALLERS_OBJECTS:
                return self.image.copy()
        except MemoryError:
            raise
        except Exception as error:  # each decoder has its own kinds
            cause = "this image can't be loaded: it is damaged, or its file was closed before `load()`"
            raise InputError.about(self.name, cause) from error


def source_of(given: PictureInput, role: str) -> Source:
    """`role`, such as "the render", names a picture that has no path."""
    if isinstance(given, Source):
        return given
    if isinstance(given, str | os.PathLike):
        return _from_path(os.fsdecode(given), role)
    if isinstance(given, bytes | bytearray | memoryview):
        return Source(role, data=bytes(given))
    held: Any = given
    if _is_a(held, "PIL.Image", "Image"):
        return Source(role, image=held)
    if _is_a(held, "numpy", "ndarray"):
        return Source(role, array=held)
    if hasattr(held, "read"):
        return Source(role, data=_content(held, role))
    kind = "None" if given is None else f"a value of type {type(given).__name__}"
    raise InputError.about(role, f"{kind} is no picture; {_WHAT_TO_PASS}")


def origin_of(given: object) -> Path | None:
    """The file that a picture is, or that an open file or a Pillow image says it was read from."""
    names = (given, *(getattr(given, attribute, None) for attribute in ("path", "filename", "name")))
    return next((absolute(name) for name in names if isinstance(name, str | os.PathLike) and name), None)


def is_url(text: str) -> bool:
    return _ADDRESS.match(text) is not None


def _from_path(text: str, role: str) -> Source:
    if is_url(text):
        step = "decode it" if text.lower().startswith("data:") else "download it"
        raise InputError.about(role, f"a URL is not opened; {step}, then {_WHAT_TO_PASS}")
    if not text or "\0" in text or len(text) > 4096:  # such as a picture in Base64
        raise InputError.about(role, f"this text is no path; {_WHAT_TO_PASS}")
    return Source(text, path=absolute(text))


def _is_a(value: object, module: str, name: str) -> bool:
    """Whoever holds such a value has imported its library."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _content(file: Any, role: str) -> bytes:
    """From the start, as Pillow does: a buffer that was just saved to stands at its end."""
    as_text = InputError.about(role, f'this file is open as text; open it with "rb", or {_WHAT_TO_PASS}')
    if isinstance(file, io.TextIOBase):
        raise as_text
    try:
        if getattr(file, "seekable", bool)():
            with CALLERS_OBJECTS:
                position = file.tell()
                file.seek(0)
                data = file.read()
                file.seek(position)
        else:
            data = file.read()
    except UnicodeError:
        raise as_text from None
    except (OSError, ValueError) as error:
        raise InputError.about(role, f"this file can't be read ({describe(error)})") from None
    if not isinstance(data, bytes | bytearray):
        raise as_text
    return bytes(data)
