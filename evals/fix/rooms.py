"""Generated rooms with one faulty opening, and a scripted look at each."""

from dataclasses import replace

import numpy as np

from evals.rooms.cases import FAULTS, Case
from evals.rooms.draw import Room
from evals.rooms.scene import Opening, Rng
from validate_layout.common.boxes import Box, clipped
from validate_layout.model.look import Element, Look

KINDS = tuple(kind for kind in FAULTS if kind.startswith(("window", "door")))
FRAME = 0.08  # metres round an opening; a reviewer boxes the frame too
MISREADING = 0.007  # of the picture: how far off a ruler is read


def scripted_look(case: Case) -> Look:
    """The true boxes, read a little wrongly. It serves to try drafts, and says nothing about reviewers."""
    rng = np.random.default_rng(0)
    before, after = (
        next((_box(room, o, rng) for o in room.shell.openings if o not in other.shell.openings), None)
        for room, other in (case.rooms, case.rooms[::-1])
    )
    element = Element(
        name=case.kind.split("_")[0],
        kind="window" if case.kind.startswith("window") else "door",
        state="both" if before and after else "only in reference" if before else "only in render",
        reference_box=before,
        render_box=after,
        box=before or after or case.changes[0].box,
        seems="moved" if before and after else None,
    )
    return Look(reason="Scripted.", shell="different", elements=(element,))


def _box(room: Room, opening: Opening, rng: Rng) -> Box:
    (start, end), (sill, top) = opening.along, opening.up
    framed = replace(opening, along=(start - FRAME, end + FRAME), up=(max(sill - FRAME, 0), top + FRAME))
    sides = room.camera.box(room.shell.outline(framed)) + rng.normal(0, MISREADING, 4)
    return clipped(tuple(sides.round(2)))
