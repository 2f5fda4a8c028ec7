"""What measuring found in one pair. It knows no question and no file name, so it is stored by content.

Positions are fractions of a file's width and height.
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.survey import Survey

Verdict: TypeAlias = Literal["PASS", "REVIEW", "FAIL"]
FramingKind: TypeAlias = Literal["same", "reframed", "moved", "mirrored", "unknown"]
Row: TypeAlias = tuple[float, float, float]
Matrix: TypeAlias = tuple[Row, Row, Row]
Input: TypeAlias = Literal["reference", "render", "reference_depth", "render_depth"]

ALGORITHM_VERSION = 7  # raise it when a pair can get another measurement, so that saved ones are redone

# The scores that one doubtful and one damning finding leave.
PASS_ABOVE, FAIL_BELOW = 1 - DOUBTFUL**2, 1 - DAMNING**2

# These say that the file is no single, finished picture of the room, which no look can put right.
NOT_A_RENDER = ("blank", "mirrored", "collage", "several_frames", "control_map", "unfilled_patch")

IDENTITY: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


class Framing(Struct, frozen=True):
    kind: FramingKind
    scale: float  # above 1, the render is zoomed in
    visible_share: float  # of the reference, inside the render


class Remark(Struct, frozen=True):
    """A warning about one input. Whoever shows it puts the input's name before it."""

    about: Input
    text: str


class Measurement(Struct, frozen=True, kw_only=True):
    reference_sha256: str = ""  # of the files
    render_sha256: str = ""
    reference_pixels: str = ""  # SHA-256 of the decoded pixels, which edited metadata leaves alone
    render_pixels: str = ""
    reference_content: Box = WHOLE_PICTURE  # what lies inside any border, bars or toolbars
    render_content: Box = WHOLE_PICTURE
    holes: tuple[Box, ...] = ()  # where the reference is transparent

    framing: Framing = Framing("unknown", 1.0, 1.0)
    alignment: Matrix = IDENTITY  # from the reference to the render
    # How far lines that did not change still lie apart, as a share of the width. None without an alignment.
    drift: float | None = None
    unedited: bool = False  # the render is only the photo again
    # The doubts that need no survey, without its text. `verdict.measured` chooses among them.
    findings: tuple[Finding, ...] = ()
    survey: Survey | None = None  # None without an alignment
    same_walls: bool = False  # the depth maps show that throughout

    ssim: float = 0.0
    edge_iou: float = 0.0
    changed_share: float = 0.0
    depth_ssim: float | None = None  # None without usable maps
    remarks: tuple[Remark, ...] = ()


def verdict_of(score: float) -> Verdict:
    return "PASS" if score > PASS_ABOVE else "FAIL" if score <= FAIL_BELOW else "REVIEW"


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: -finding.severity))
