"""A layout, and what is found wrong with one."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

CATEGORIES = ("text", "logo", "underlay", "embellishment")
METRICS = ("Ali", "Ove", "Und_l", "Und_s", "Read", "Occ", "Uti", "Val")
AESTHETICS = ("S_DL", "S_QL", "S_TV", "S_IO")
PRINCIPLES = {
    1: "elements do not overlap",
    2: "underlays hold their elements",
    3: "elements leave the subject free",
    4: "elements align",
}

Scores = dict[str, float | None]


class Element(NamedTuple):
    """In the canvas's pixels. Elements are numbered from 1, in the input's order."""

    number: int
    category: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def name(self) -> str:
        return f"{self.category} {self.number}"

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


@dataclass(frozen=True)
class Layout:
    id: str
    source: str  # the file, and the position in it
    width: float
    height: float
    elements: list[Element]
    background: Path | None = None
    saliency: tuple[Path, ...] = ()
    poster: Path | None = None  # the finished rendering, for a judge
    inference_time: float | None = None


@dataclass(frozen=True)
class Malformed:
    id: str
    message: str


class Finding(NamedTuple):
    principle: int | None
    kind: str
    elements: list[int]
    box: tuple[float, float, float, float]  # where to look, in the canvas's pixels
    text: str


def px(length: float) -> str:
    """Rounded up, so that a move by this much is enough."""
    return f"{math.ceil(length * 100 - 1e-6) / 100:.12g} px"
