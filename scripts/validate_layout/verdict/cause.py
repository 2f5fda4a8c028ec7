"""What kind of fault a render has, since each kind has its own remedy."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from validate_layout.common.boxes import WHOLE_PICTURE, area
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.measurement import Framing

Cause: TypeAlias = Literal["viewpoint", "walls", "element", "finish"]

MOST_OF_THE_ROOM = 0.5  # of the picture
# As a look or as measuring calls them.
_WALLS = ("wall", "corner", "ceiling", "upright_line", "high_line", "low_line")


def faults_among(findings: Sequence[Finding]) -> list[Finding]:
    """What is sure puts the doubts aside. `findings` come worst first."""
    sure = [finding for finding in findings if finding.severity >= DAMNING]
    return sure or [finding for finding in findings if finding.severity >= DOUBTFUL] or list(findings[:1])


def cause_of(faults: Sequence[Finding], framing: Framing) -> Cause:
    """The gravest among them."""
    shell = [fault for fault in faults if fault.what is None and fault.kind != "furniture_moved"]
    if faults and not shell:
        return "finish"
    if framing.kind == "moved":
        return "viewpoint"
    is_local = framing.kind in ("same", "reframed") and sum(area(f.box) for f in shell) < MOST_OF_THE_ROOM
    return "element" if shell and is_local and not any(map(_is_of_the_walls, shell)) else "walls"


def _is_of_the_walls(fault: Finding) -> bool:
    is_unplaced = fault.box == WHOLE_PICTURE or fault.kind in ("plane_moved", "out_of_view", "no_match")
    return is_unplaced or (fault.element or fault.shape) in _WALLS
