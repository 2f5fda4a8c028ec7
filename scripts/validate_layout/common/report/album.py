"""Pictures as data URIs, each stored once and all within the size of an email attachment."""

import base64
import hashlib
import io
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.pictures import over_white

PAGE_BYTES = 17_000_000  # 23 MB as base64, and mail services stop at 25
SMALLEST_SHARE = 20_000  # below this a picture shows too little, so a very long page grows instead
WIDEST = 1440
TALLEST = 16_000  # WebP ends at 16383
EDGE_WIDTH = 900
# Paper, first picture only, second only, both. Blue and orange stay apart for colour-blind readers.
EDGE_COLOURS = np.array([(255, 255, 255), (0, 114, 178), (230, 120, 0), (40, 40, 40)], np.uint8)


@dataclass(frozen=True)
class Stored:
    id: str
    uri: str  # empty where the page already holds this picture
    width: int
    height: int


class Album:
    def __init__(self, entries: int) -> None:
        self._entries_left = entries
        self._bytes_left = PAGE_BYTES
        self._seen: set[str] = set()

    def add(self, before: Pixels, after: Pixels, whole: Pixels | None) -> dict[str, Stored]:
        first = _fitted(before)
        second = over_white(after).resize(first.size, Image.Resampling.LANCZOS, reducing_gap=2)
        images = {"before": first, "after": second, "edges": _edge_view(first, second)}
        if whole is not None:
            images["whole"] = _fitted(whole)
        share = max(self._bytes_left // max(self._entries_left, 1) // len(images), SMALLEST_SHARE)
        self._entries_left -= 1
        return {name: self._store(image, share) for name, image in images.items()}

    def _store(self, image: Image.Image, share: int) -> Stored:
        name = "p" + hashlib.sha256(image.tobytes() + repr(image.size).encode()).hexdigest()[:16]
        if name in self._seen:
            return Stored(name, "", *image.size)
        self._seen.add(name)
        data = _encode(image, share)
        self._bytes_left -= len(data)
        return Stored(name, "data:image/webp;base64," + base64.b64encode(data).decode(), *image.size)


def _encode(image: Image.Image, limit: int) -> bytes:
    quality = 85
    while True:
        data = io.BytesIO()
        image.save(data, "WEBP", quality=quality, method=1, lossless=image.mode == "P")
        if data.tell() <= limit:
            return data.getvalue()
        quality = 70
        shrink = min(0.9, (limit / data.tell()) ** 0.4)
        image = _scaled(image.convert("RGB"), shrink)


def _edge_view(first: Image.Image, second: Image.Image) -> Image.Image:
    one, two = (_edges(_scaled(image, min(1, EDGE_WIDTH / image.width))) for image in (first, second))
    slack = np.ones((5, 5), np.uint8)  # two drawings of one line rarely share their pixels
    near_one, near_two = cv2.dilate(one, slack) > 0, cv2.dilate(two, slack) > 0
    index = np.select([((one > 0) & near_two) | ((two > 0) & near_one), one > 0, two > 0], [3, 1, 2])
    view = Image.fromarray(index.astype(np.uint8))
    view.putpalette(EDGE_COLOURS.tobytes())
    return view


def _edges(image: Image.Image) -> Pixels:
    return cv2.Canny(cv2.GaussianBlur(np.asarray(image.convert("L")), (5, 5), 0), 30, 90)


def _fitted(pixels: Pixels) -> Image.Image:
    image = over_white(pixels)
    return _scaled(image, min(1, WIDEST / image.width, TALLEST / image.height))


def _scaled(image: Image.Image, factor: float) -> Image.Image:
    size = (max(1, round(image.width * factor)), max(1, round(image.height * factor)))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
