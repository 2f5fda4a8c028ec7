"""What a tool says and shows, within what every host takes: 1 MB and 25,000 tokens."""

import base64
import io
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from mcp.types import CallToolResult, ImageContent, TextContent
from PIL import Image

Reply: TypeAlias = list[str | Image.Image]

MOST_TEXT_BYTES = 14_000  # a byte is at most one token, whatever the language
MOST_PICTURE_BYTES = 660_000  # of all together; base64 adds a third
MOST_PIXELS = 1_300_000  # about 1,700 tokens; every picture of a packet has fewer
_LONGEST_SIDE = 2000  # Claude refuses a longer one once a conversation has many pictures
_QUALITIES = (90, 75, 50, 25)


def as_result(reply: Reply, *, is_error: bool = False) -> CallToolResult:
    """With no structured content: some hosts would show that alone, and drop the pictures or the text."""
    encoded = iter(_encoded([part for part in reply if isinstance(part, Image.Image)]))
    content = [
        TextContent(type="text", text=_cut(part))
        if isinstance(part, str)
        else ImageContent(type="image", mime_type="image/jpeg", data=base64.b64encode(next(encoded)).decode())
        for part in reply
    ]
    return CallToolResult(content=list(content), is_error=is_error)


def fitting(lines: Iterable[str], most_bytes: int, rest: str = "And {} more.") -> str:
    """As many whole lines as fit, and then a count of the others."""
    lines = list(lines)
    for count, line in enumerate(lines):
        if (most_bytes := most_bytes - size_of(line) - 1) < 0:
            return "\n".join([*lines[:count], rest.format(len(lines) - count)])
    return "\n".join(lines)


def size_of(text: str) -> int:
    return len(_as_bytes(text))


def from_root(text: str) -> str:
    """The server works in its root, and a model has no use for the long start of each path."""
    return text.replace(f"{Path.cwd()}{os.sep}", "")


def _cut(text: str) -> str:
    return _as_bytes(text)[:MOST_TEXT_BYTES].decode(errors="ignore")


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a file's name need not be valid text


def _encoded(pictures: Sequence[Image.Image], most_pixels: float = MOST_PIXELS) -> list[bytes]:
    """A grainy picture loses quality before it loses size, so that the rulers can still be read."""
    small = [_small(picture.convert("RGB"), most_pixels) for picture in pictures]
    for quality in _QUALITIES:
        encoded = [_jpeg(picture, quality) for picture in small]
        if sum(map(len, encoded)) <= MOST_PICTURE_BYTES:
            return encoded
    return _encoded(pictures, most_pixels / 2)


def _small(picture: Image.Image, most_pixels: float) -> Image.Image:
    factor = min(math.sqrt(most_pixels / math.prod(picture.size)), _LONGEST_SIDE / max(picture.size))
    size = max(1, int(picture.width * factor)), max(1, int(picture.height * factor))
    return picture.resize(size, Image.Resampling.LANCZOS) if factor < 1 else picture


def _jpeg(picture: Image.Image, quality: int) -> bytes:
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=quality, optimize=True)
    return data.getvalue()
