"""The values that a measurement is made of. Positions are fractions of a picture's width and height."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from validate_layout.common.arrays import Floats

Verdict: TypeAlias = Literal["PASS", "REVIEW", "FAIL"]
FramingKind: TypeAlias = Literal["same", "reframed", "moved", "mirrored", "unknown"]
Box: TypeAlias = tuple[float, float, float, float]

ALGORITHM_VERSION = 1  # raise it when a pair can get another measurement, so that saved results are redone
WHOLE_PICTURE: Box = (0.0, 0.0, 1.0, 1.0)
# A finding of this severity alone leaves a render to REVIEW, and one of that severity fails it.
DOUBTFUL, DAMNING = 0.45, 0.91


@dataclass(frozen=True)
class Framing:
    kind: FramingKind
    scale: float  # above 1, the render is zoomed in
    visible_share: float  # of the reference, inside the render


@dataclass(frozen=True)
class Finding:
    kind: str
    box: Box  # on the reference
    severity: float  # 0 to 1
    text: str


@dataclass(frozen=True)
class Measurement:
    verdict: Verdict
    score: float
    framing: Framing
    findings: tuple[Finding, ...]  # worst first
    recommendation: str
    prompt_hint: str  # a sentence for the next prompt; empty when there is nothing to correct
    homography: Floats  # 3 x 3, from fractions of the reference to fractions of the render
