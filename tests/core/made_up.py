"""Measurements, looks and decisions made up without any picture."""

import itertools

from validate_layout import Element, Finding
from validate_layout.model.decision import Decision
from validate_layout.model.look import Look, Recheck
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.model.question import Scope

BOX = (0.1, 0.2, 0.3, 0.6)
_FINDINGS = {
    "PASS": (),
    "REVIEW": (Finding("unexplained_change", BOX, 0.6),),
    "FAIL": (Finding("structure_lost", BOX, 0.99, change="removed", shape="bright_opening"),),
}
_numbers = itertools.count(1)


def measurement(verdict="PASS", ssim=0.6, **fields):
    usual = {"findings": _FINDINGS[verdict], "framing": Framing("same", 1, 1), "reference_sha256": "photo"}
    return Measurement(ssim=ssim, **{**usual, **fields})


def element(name, kind, box, state="both", to=None, **fields):
    """`to` is its box in the render, where that is another."""
    boxes = {
        "reference_box": None if state in ("only in render", "hidden in reference") else box,
        "render_box": None if state in ("only in reference", "hidden in render") else to or box,
    }
    sizes = {"growth": (1, 1), "shift": (0, 0)} if state == "both" else {}
    return Element(name, kind, state, box=box, **{**boxes, **sizes, **fields})


def window(state="both", **fields):
    return element("window on the left wall", "window", BOX, state, **fields)


DOOR = element("door", "door", (0.7, 0.3, 0.85, 0.8))
CORNER = element("corner", "corner", (0.49, 0.1, 0.51, 0.7))


def look(*elements, shell="same", **fields):
    return Look(
        id=f"{next(_numbers):04}", reason="Seen.", shell=shell, elements=(*elements, DOOR, CORNER), **fields
    )


def lost_window(**fields):
    return look(window("only in reference", **fields), shell="different")


def second_look(result, *rulings):
    rechecks = tuple(Recheck(place, ruling) for place, ruling in zip(result.disputed, rulings, strict=True))
    return Look(id=f"{next(_numbers):04}", reason="Seen again.", rechecks=rechecks)


def decision(verdict, photo="photo", **scope):
    """Each is later than the one before."""
    time = next(_numbers)
    return Decision(
        id=str(time), time=time, verdict=verdict, reason="Mine.", scope=Scope(**scope), photo=(photo,)
    )
