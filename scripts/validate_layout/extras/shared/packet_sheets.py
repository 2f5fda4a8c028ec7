"""The pictures of a review packet: few files, each small enough for a vision model to see whole."""

import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box

Row: TypeAlias = Mapping[str, tuple[Pixels, Box]]  # label -> a picture and the place on it

LONG_SIDE = 1536  # vision models shrink anything larger
ROWS_PER_SHEET = 3
CELL = (700, 470)  # three rows of two stay within LONG_SIDE
CAPTION_HEIGHT = 34
GAP = 8
PAPER = (128, 128, 128)


def place_sheets(rows: Sequence[Row]) -> list[Pixels]:
    """One numbered row of enlarged crops for each place."""
    return [
        _sheet(rows[start : start + ROWS_PER_SHEET], start + 1)
        for start in range(0, len(rows), ROWS_PER_SHEET)
    ]


def save(folder: Path, name: str, pixels: Pixels) -> Path:
    """Written from bare pixels, so that none of a source's metadata comes along."""
    image = _over_white(pixels)
    image.thumbnail((LONG_SIDE, LONG_SIDE), Image.Resampling.LANCZOS)
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=3)
    path = folder / f"{name}.png"
    files.write_bytes(path, data.getvalue())
    return path


def _over_white(pixels: Pixels) -> Image.Image:
    """Any pixel array as an RGB picture to show."""
    image = Image.fromarray(np.ascontiguousarray(pixels))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")


def _sheet(rows: Sequence[Row], first_number: int) -> Pixels:
    crops = [{label: _enlarged(*place) for label, place in row.items()} for row in rows]
    heights = [CAPTION_HEIGHT + max(crop.height for crop in row.values()) + GAP for row in crops]
    column = GAP + max(160, *(crop.width for row in crops for crop in row.values()))
    sheet = Image.new("RGB", (GAP + column * len(crops[0]), sum(heights)), PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(24)
    for index, row in enumerate(crops):
        top = sum(heights[:index])
        for position, (label, crop) in enumerate(row.items()):
            left = GAP + position * column
            pen.text((left, top + 4), f"Place {first_number + index} in {label}", "white", font)
            sheet.paste(crop, (left, top + CAPTION_HEIGHT))
    return np.asarray(sheet)


def _enlarged(pixels: Pixels, box: Box) -> Image.Image:
    height, width = pixels.shape[:2]
    left, right = _span(box[0], box[2], width)
    top, bottom = _span(box[1], box[3], height)
    crop = _over_white(pixels[top:bottom, left:right])
    zoom = min(CELL[0] / crop.width, CELL[1] / crop.height)
    size = (max(1, round(crop.width * zoom)), max(1, round(crop.height * zoom)))
    return crop.resize(size, Image.Resampling.BICUBIC)


def _span(start: float, end: float, length: int) -> tuple[int, int]:
    first = min(max(math.floor(start * length), 0), length - 1)
    return first, min(max(math.ceil(end * length), first + 1), length)
