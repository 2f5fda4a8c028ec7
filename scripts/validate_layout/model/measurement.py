"""The values that a measurement is made of. Positions are fractions of a picture's width and height."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec import Struct

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding, Side

Verdict: TypeAlias = Literal["PASS", "REVIEW", "FAIL"]
FramingKind: TypeAlias = Literal["same", "reframed", "moved", "mirrored", "unknown"]

ALGORITHM_VERSION = 5  # raise it when a pair can get another measurement, so that saved results are redone

# The scores that one doubtful and one damning finding leave.
PASS_ABOVE, FAIL_BELOW = 1 - DOUBTFUL**2, 1 - DAMNING**2


class Framing(Struct, frozen=True):
    kind: FramingKind
    scale: float  # above 1, the render is zoomed in
    visible_share: float  # of the reference, inside the render


@dataclass(frozen=True)
class LeftOut:
    """Something in a file that is no part of the room."""

    side: Side
    what: Literal["border", "label"]
    box: Box  # in fractions of that file: the label, or what lies inside the border


@dataclass(frozen=True)
class Measurement:
    score: float  # 0 to 1: how likely it is that the room was kept
    framing: Framing
    findings: tuple[Finding, ...]  # worst first, and without their text
    homography: Floats  # 3 x 3, from fractions of the reference to fractions of the render
    # How far lines that did not change still lie apart, as a share of the width. None without an alignment.
    drift: float | None = None
    verified_share: float | None = None  # of the walls and the ceiling, seen to be the same
    # Over the whole reference, at any size: 1 where it was seen to be the same, NaN where not compared.
    verified: Floats | None = None
    unedited: bool = False  # the render is only the photo again
    left_out: tuple[LeftOut, ...] = ()


def verdict_of(score: float) -> Verdict:
    return "PASS" if score > PASS_ABOVE else "FAIL" if score <= FAIL_BELOW else "REVIEW"


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: -finding.severity))
