"""What kind of fault a render has, and whether it can be mended in place. Advice and masks go by this."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from validate_layout.common.boxes import WHOLE_PICTURE, with_margin
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.frames import Aligned, trusted_alignment
from validate_layout.model.region import Region
from validate_layout.verdict.placing import to_repaint

Cause: TypeAlias = Literal["viewpoint", "walls", "element", "finish"]
Obstacle: TypeAlias = Literal["viewpoint", "walls", "unaligned", "too_much", "request"]

MOST_OF_THE_ROOM = 0.5  # of the picture
# Of the picture. Boxes are a little off, and a fill model needs room for a frame and its shadow.
MARGIN = 0.035
# As a look or as measuring calls them.
_WALLS = ("wall", "corner", "ceiling", "upright_line", "high_line", "low_line")


def faults_among(findings: Sequence[Finding]) -> list[Finding]:
    """What is sure puts the doubts aside. `findings` come worst first."""
    sure = [finding for finding in findings if finding.severity >= DAMNING]
    return sure or [finding for finding in findings if finding.severity >= DOUBTFUL] or list(findings[:1])


def cause_of(faults: Sequence[Finding], pair: Aligned) -> Cause:
    """The gravest among them."""
    if faults and all(map(is_of_a_finish, faults)):
        return "finish"
    obstacle = obstacle_of(faults, pair)
    return "element" if obstacle is None else "viewpoint" if obstacle == "viewpoint" else "walls"


def obstacle_of(faults: Sequence[Finding], pair: Aligned) -> Obstacle | None:
    """Why only a new render will do. None where inpainting can mend every fault."""
    if any(fault.request for fault in faults):  # mending puts back what the photo has
        return "request"
    places = [[box for box in to_repaint(fault, pair) if box] for fault in faults]
    if pair.framing.kind == "moved" and not (places and all(places)):
        return "viewpoint"
    if not faults or any(_is_of_the_walls(fault) for fault in faults if not is_of_a_finish(fault)):
        return "walls"
    if not all(places):
        return "too_much" if trusted_alignment(pair) else "unaligned"
    painted = Region.of_boxes(with_margin(box, MARGIN) for boxes in places for box in boxes)
    return "too_much" if painted.share_of(WHOLE_PICTURE) > MOST_OF_THE_ROOM else None


def is_of_a_finish(fault: Finding) -> bool:
    """Or of anything else that is no part of the shell."""
    return fault.what is not None or fault.kind == "furniture_moved"


def _is_of_the_walls(fault: Finding) -> bool:
    is_unplaced = fault.box == WHOLE_PICTURE or fault.kind in ("plane_moved", "out_of_view", "no_match")
    return is_unplaced or (fault.element or fault.shape) in _WALLS
