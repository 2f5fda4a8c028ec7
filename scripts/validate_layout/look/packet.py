"""All that a reviewer gets: two or three pictures and a prompt, with no name, score or metadata."""

import io
import random
import string
from dataclasses import dataclass
from importlib import resources
from typing import Literal

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.png import encode_png
from validate_layout.look.key import Key
from validate_layout.look.views import common_view, trusted_alignment, views
from validate_layout.model.result import Result

YELLOW, BLACK = (255, 235, 0), (0, 0, 0)
_ALIGNED = (
    "A and B are lined up, so a part of the room that did not change has the same box in both. "
    "`blend` lays one over the other: a doubled outline shows where to look."
)
_NOT_ALIGNED = (
    "A and B are not lined up, and the camera may have moved. Compare a thing's size with the wall that it "
    "is on, not with the picture."
)


@dataclass(frozen=True)
class Packet:
    pictures: dict[str, bytes]  # by file name, in the order that the prompt lists them
    prompt: str
    key: Key


def make_packet(
    reference: Pixels,
    render: Pixels,
    result: Result,
    ignored: Mask | None,
    *,
    seed: str | None = None,
    ending: Literal["png", "jpg"] = "png",
) -> Packet:
    """`ignored` is greyed out. One `seed` always gives the same packet, so that its answer can be cached.

    Every agent's file viewer shows PNG. JPEG is a fraction of its size, for pictures that are uploaded.
    """
    chance = random.Random(seed)
    alignment = trusted_alignment(result)
    key = Key(
        id=f"{chance.getrandbits(32):08x}",
        roles=dict(zip("AB", chance.sample(["reference", "render"], 2), strict=True)),
        hashes={"reference": result.reference_sha256, "render": result.render_sha256},
        asked=result.question,
        view=common_view(alignment),
        alignment=alignment,
    )
    shown = views(reference, render, key, ignored)
    by_label = {label: shown[role] for label, role in key.roles.items()}
    about = _NOT_ALIGNED
    if alignment is not None:
        about = _ALIGNED
        by_label["blend"] = cv2.addWeighted(shown["reference"], 0.5, shown["render"], 0.5, 0)
    pictures = {
        f"{label}.{ending}": _encoded(_with_rulers(pixels, label), ending)
        for label, pixels in by_label.items()
    }
    template = string.Template(resources.files(__package__).joinpath("prompt.md").read_text("utf-8"))
    return Packet(pictures, template.substitute(packet=key.id, files=", ".join(pictures), about=about), key)


def _with_rulers(pixels: Pixels, label: str) -> Image.Image:
    """Drawn on the picture and not round it, so that a ruler's 50 is also half of the picture's width."""
    image = Image.fromarray(pixels)
    width, height = image.size
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(17)

    def stroke(x0: float, y0: float, x1: float, y1: float) -> None:
        pen.line((x0 + 1, y0 + 1, x1 + 1, y1 + 1), BLACK)
        pen.line((x0, y0, x1, y1), YELLOW)

    for mark in range(2, 100, 2):
        x, y, length = mark * width // 100, mark * height // 100, 7 if mark % 10 else 14
        for start in (0, height - length):
            stroke(x, start, x, start + length)
        for start in (0, width - length):
            stroke(start, y, start + length, y)
    for mark in range(10, 100, 10):
        x, y = mark * width // 100, mark * height // 100
        for place in ((x, 24), (x, height - 24), (27, y), (width - 27, y)):
            pen.text(place, str(mark), YELLOW, font, anchor="mm", stroke_width=2, stroke_fill=BLACK)
        for y in (row * height // 10 for row in range(1, 10)):
            stroke(x - 4, y, x + 4, y)
            stroke(x, y - 4, x, y + 4)
    pen.text((14, 10), label, YELLOW, ImageFont.load_default(28), stroke_width=3, stroke_fill=BLACK)
    return image


def _encoded(image: Image.Image, ending: str) -> bytes:
    if ending == "png":
        return encode_png(np.asarray(image))
    data = io.BytesIO()
    image.save(data, "JPEG", quality=90, subsampling=0)
    return data.getvalue()
