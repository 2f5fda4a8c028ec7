"""One thing that differs between the photo and the render."""

import math
from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from validate_layout.common.boxes import WHOLE_PICTURE, Box

Change: TypeAlias = Literal["removed", "added", "moved", "resized", "replaced", "hidden", "changed"]
Side: TypeAlias = Literal["reference", "render"]
SIDES: tuple[Side, Side] = ("reference", "render")
# What a measured finding is about, as far as geometry can tell.
Shape: TypeAlias = Literal[
    "opening", "bright_opening", "tall_outline", "overhead", "upright_line", "high_line", "low_line"
]
# What the depth maps show at a finding's place.
DepthSign: TypeAlias = Literal[
    "covered",
    "furniture",
    "no_furniture",
    "stood_out",
    "same_walls",
    "reordered",
    "wall_nearer",
    "wall_farther",
]

# Why a look is disputed at a finding's place.
Doubt: TypeAlias = Literal[
    "boxes", "measuring", "untouched", "two_looks", "contradiction", "few_edges", "one_sided", "uncovered"
]

# The least severity that by itself leaves a render to REVIEW, and the least that fails it.
DOUBTFUL, DAMNING = 0.45, 0.91
NOTED = 0.3  # a severity that is worth a line and decides nothing
LIKELY = (DOUBTFUL + DAMNING) / 2  # and one that is plain enough to need a look


class Finding(Struct, frozen=True):
    """The fields say what it is. `text` is made from them last, for people, and no code reads it."""

    kind: str = ""
    box: Box = WHOLE_PICTURE  # in fractions of the reference
    severity: float = 1.0  # 0 to 1
    text: str = ""
    element: str | None = None  # a kind of element or an aspect, where eyes have named one
    change: Change | None = None
    source: Literal["measured", "seen"] = "measured"
    name: str | None = None  # what a look calls it, such as "window on the left wall"
    what: str | None = None  # how an aspect differs, in the reviewer's words
    growth: tuple[float, float] | None = None  # width and height in the render, over those in the reference
    shift: tuple[float, float] | None = None  # right and down, in fractions of the reference
    shape: Shape | None = None
    side: Side | None = None  # the one picture that it is about, or in which a resized thing is larger
    share: float | None = None  # of the reference, such as the part that is out of view
    depth_shows: DepthSign | None = None
    # Where to point in each picture, in fractions of that file. None where its place there is not known.
    reference_box: Box | None = None
    render_box: Box | None = None
    element_id: str | None = None
    doubt: Doubt | None = None
    axis: Literal["width", "height"] | None = (
        None  # along which eyes saw it resized, by how much is not known
    )
    request: str | None = None  # the change that was asked for here, such as "larger"


def joint_severity(severities: Iterable[float]) -> float:
    """Of doubts that are independent. Each is squared, because every restyle raises a few slight ones."""
    return math.sqrt(1 - math.prod(1 - severity**2 for severity in severities))
