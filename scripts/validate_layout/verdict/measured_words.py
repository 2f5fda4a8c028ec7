"""Findings in plain words. They say what geometry shows: an opening, not a window."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box, centre, place, way
from validate_layout.measure.evidence.furniture import Displaced
from validate_layout.measure.evidence.overall import Patch
from validate_layout.model.finding import DOUBTFUL, Finding

OPENINGS = {
    "window": "A bright opening",
    "walled_up": "A bright opening",
    "door": "A tall, door-like outline",
    "frame": "An upright frame",
}
_LINES = {"ceiling": "A long line at the top of a wall", "corner": "A long edge of a wall"}
# Below DOUBTFUL, what the rules found is more often furniture than not.
_HEDGE = " It may be furniture or decoration."


@dataclass(frozen=True)
class Hit:
    """One suspect that a rule holds for. Shapes are in fractions of the reference."""

    rule: str
    strength: float
    in_render: bool
    shape: Floats
    counterpart: Floats

    @property
    def is_line(self) -> bool:
        return self.rule in _LINES


def finding_for(hit: Hit, box: Box, severity: float) -> Finding:
    if hit.rule == "resized":
        kind, text = "structure_moved", f"An opening {place(box)} is {_resized(hit)}."
    elif hit.is_line and not np.array_equal(hit.shape, hit.counterpart):
        kind, text = "structure_moved", f"{_LINES[hit.rule]} {place(box)} moved {_slid(hit)}."
    else:
        thing = f"{(OPENINGS | _LINES)[hit.rule]} {place(box)}"
        if hit.in_render:
            kind, text = "structure_added", f"{thing} is new."
        else:
            kind, text = "structure_lost", f"{thing} is gone."
    return Finding(kind, box, severity, text + _HEDGE * (severity < DOUBTFUL))


def moved_opening(old: Box, new: Box, severity: float) -> list[Finding]:
    across, down = np.subtract(centre(new), centre(old))
    return [
        Finding("structure_moved", old, severity, f"An opening {place(old)} moved {way(across, down)}."),
        Finding(
            "structure_added", new, severity, f"An opening now stands {place(new)}, where there was none."
        ),
    ]


def patch_finding(patch: Patch, severity: float) -> Finding:
    box = patch.box
    has, lacks = ("render", "reference") if patch.in_render else ("reference", "render")
    return Finding(
        "lines_differ", box, severity, f"The {has} has upright edges {place(box)} that the {lacks} lacks."
    )


def furniture_finding(piece: Displaced, severity: float) -> Finding:
    what = (
        f"seems to have moved {way(piece.across, 0)}" if piece.across else "was moved, replaced or taken away"
    )
    return Finding("furniture_moved", piece.box, severity, f"Furniture {place(piece.box)} {what}.")


def _resized(hit: Hit) -> str:
    before, after = (hit.counterpart, hit.shape) if hit.in_render else (hit.shape, hit.counterpart)
    growth = np.ptp(after, axis=0) / np.ptp(before, axis=0)
    axis = int(np.abs(np.log(growth)).argmax())
    word = (("narrower", "wider"), ("shorter", "taller"))[axis][int(growth[axis] > 1)]
    return f"about {abs(growth[axis] - 1):.0%} {word}"


def _slid(hit: Hit) -> str:
    """Straight across or straight up, since a line can slide along itself unseen."""
    before, after = (hit.counterpart, hit.shape) if hit.in_render else (hit.shape, hit.counterpart)
    run = before[1] - before[0]
    along = int(np.abs(run).argmax())
    offset = after.mean(axis=0) - before[0]
    across, down = offset - run * offset[along] / run[along]
    return way(across, down)
