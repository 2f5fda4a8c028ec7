"""The values that a measurement is made of. Positions are fractions of a picture's width and height."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec import Struct

from validate_layout.common.arrays import Floats
from validate_layout.model.finding import Finding

Verdict: TypeAlias = Literal["PASS", "REVIEW", "FAIL"]
FramingKind: TypeAlias = Literal["same", "reframed", "moved", "mirrored", "unknown"]

ALGORITHM_VERSION = 1  # raise it when a pair can get another measurement, so that saved results are redone


class Framing(Struct, frozen=True):
    kind: FramingKind
    scale: float  # above 1, the render is zoomed in
    visible_share: float  # of the reference, inside the render


@dataclass(frozen=True)
class Measurement:
    verdict: Verdict
    score: float
    framing: Framing
    findings: tuple[Finding, ...]  # worst first
    recommendation: str
    prompt_hint: str  # a sentence for the next prompt; empty when there is nothing to correct
    homography: Floats  # 3 x 3, from fractions of the reference to fractions of the render
