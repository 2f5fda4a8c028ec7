"""Pictures as data URIs, all within the size of an email attachment."""

import base64
import io
from dataclasses import dataclass, replace
from itertools import count

from PIL import Image

PAGE_BYTES = 17_000_000  # 23 MB as base64, and mail services stop at 25
SMALLEST_SHARE = 16_000  # below this a picture shows too little, so a very long page grows instead
WIDEST, TALLEST = 1440, 16_000


@dataclass(frozen=True)
class Picture:
    id: str
    uri: str  # empty where the page's script fetches it from the picture with this id
    width: int
    height: int

    @property
    def shape(self) -> float:
        return round(self.width / self.height, 5)

    def borrowed(self) -> "Picture":
        """Costs no bytes, but shows only where scripts run."""
        return replace(self, uri="")


class Album:
    def __init__(self, entries: int) -> None:
        self._entries_left, self._bytes_left = entries, PAGE_BYTES
        self._share = SMALLEST_SHARE
        self._numbers = count(1)

    def begin_entry(self, pictures: float) -> None:
        """Sets each picture's share, for an entry that has about this many large ones."""
        self._share = max(int(self._bytes_left / max(self._entries_left, 1) / pictures), SMALLEST_SHARE)
        self._entries_left -= 1

    def add(self, image: Image.Image, *, exact: bool = False, weight: float = 1) -> Picture:
        """`exact` keeps every pixel, if that fits. `weight` is its share, in large pictures."""
        kind, data = _encoded(fitted(image), self._share * weight, exact)
        uri = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        return self.again(Picture(f"p{next(self._numbers)}", uri, *image.size))

    def again(self, picture: Picture) -> Picture:
        """Counts one more whole copy, which shows even without scripts."""
        self._bytes_left -= len(picture.uri) * 3 // 4
        return picture


def fitted(image: Image.Image, widest: int = WIDEST, tallest: int = TALLEST) -> Image.Image:
    return _scaled(image, min(1, widest / image.width, tallest / image.height))


def _encoded(image: Image.Image, limit: float, exact: bool) -> tuple[str, bytes]:
    """Not WebP: some mail previews lack it, and a browser's PDF swells with it."""
    if exact and len(data := _saved(image, "PNG", compress_level=4)) <= limit:
        return "png", data
    image, quality = image.convert("RGB"), 84
    while len(data := _saved(image, "JPEG", quality=quality, optimize=True)) > limit and max(image.size) > 64:
        if quality == 70:
            image = _scaled(image, min(0.9, (limit / len(data)) ** 0.5))
        quality = 70
    return "jpeg", data


def _saved(image: Image.Image, format: str, **options: int) -> bytes:
    image.save(data := io.BytesIO(), format, **options)
    return data.getvalue()


def _scaled(image: Image.Image, factor: float) -> Image.Image:
    size = (max(1, round(image.width * factor)), max(1, round(image.height * factor)))
    return image if size == image.size else image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
