"""The findings that follow from a look, for one question."""

from collections.abc import Iterator

from msgspec.structs import replace

from validate_layout.common.boxes import Box, area
from validate_layout.model.finding import NOTED, Change, Finding, Side
from validate_layout.model.question import Question
from validate_layout.model.review import AspectChange, Element, Look
from validate_layout.verdict.in_force import ignored_share

# Severities. They also set the order: what is gone or new, then what changed its size, then finishes.
CERTAIN, RESIZED, ASPECT_CHANGED, UNCERTAIN = 1.0, 0.97, 0.94, 0.6
# Shares of an element's size. Faithful renders redraw an opening up to about a tenth off.
CLEARLY_OFF = 0.17  # fails by itself
SOMEWHAT_OFF = 0.08  # fails if the reviewer also says that it differs
# Shares of the picture that stand in for an element's size.
WALL = 0.38  # for walls, corners and the ceiling, whose lines drift most
CUT_OFF = 0.25  # at least, for a thing that runs out of the picture
SMALL = 0.13  # at least, for any other; drift alone would fail a small one
# How much of a finding must lie in an ignored box. A box round one thing is loose, but a finding about a
# whole wall or floor also concerns what the box leaves out.
MOSTLY, WHOLLY = 0.6, 0.95
ALWAYS_TOLD = ("artifact", "view")

_BY_STATE: dict[str, tuple[str, Change, float]] = {
    "only in reference": ("structure_lost", "removed", CERTAIN),
    "only in render": ("structure_added", "added", CERTAIN),
    "replaced": ("structure_replaced", "replaced", CERTAIN),
    "hidden in render": ("hidden", "hidden", NOTED),
}
_LARGER_IN: dict[str, Side] = {"smaller": "reference", "larger": "render"}


def seen_findings(look: Look, question: Question) -> list[Finding]:
    """Worst first, and without their sentences."""
    found = [*_of_the_shell(look), *(f for change in look.changes if (f := _of_an_aspect(change, question)))]
    counted = [finding for finding in found if not _is_ignored(finding, question)]
    # Of equals, one that has a place comes before one about the whole room.
    return sorted(counted, key=lambda finding: (-finding.severity, is_of_the_whole_room(finding)))


def is_of_the_whole_room(finding: Finding) -> bool:
    return area(finding.box) > 0.9


def _is_ignored(finding: Finding, question: Question) -> bool:
    is_one_thing = finding.name is not None and area(finding.box) < 0.5
    return ignored_share(finding.box, question) >= (MOSTLY if is_one_thing else WHOLLY)


def _of_the_shell(look: Look) -> Iterator[Finding]:
    found = [finding for element in look.elements for finding in _of_an_element(element)]
    if look.shell != "different":
        # The reviewer listed a change yet did not stand by it. Only what code has measured stays a fault.
        found = [replace(f, severity=UNCERTAIN) if f.severity == CERTAIN else f for f in found]
    yield from found
    if look.shell == "unsure":
        yield Finding("unsure", severity=UNCERTAIN, source="seen")
    elif look.shell == "different" and not any(finding.severity >= UNCERTAIN for finding in found):
        if any(element.growth for element in look.elements):
            yield Finding("contradiction", severity=UNCERTAIN, source="seen")
        else:
            yield Finding("shell_differs", severity=CERTAIN, change="changed", source="seen")


def _of_an_element(element: Element) -> Iterator[Finding]:
    about = Finding(box=element.box, element=element.kind, source="seen", name=element.name)
    if element.kind and _boxes_contradict(element):
        yield replace(about, kind="contradiction", severity=UNCERTAIN)
    elif element.state in _BY_STATE:
        kind, change, severity = _BY_STATE[element.state]
        yield replace(about, kind=kind, change=change, severity=severity)
    elif element.state == "both" and (found := _of_its_size(element, about)):
        yield found
    elif element.seems == "bent":
        yield replace(about, kind="artifact", element="artifact", change="changed", severity=UNCERTAIN)


def _boxes_contradict(element: Element) -> bool:
    needed: dict[str, tuple[Box | None, ...]] = {
        "both": (element.reference_box, element.render_box),
        "only in reference": (element.reference_box,),
        "only in render": (element.render_box,),
    }
    return None in needed.get(element.state, ())


def _of_its_size(element: Element, about: Finding) -> Finding | None:
    by_eye = element.seems in ("smaller", "larger", "moved")
    said: Change = "moved" if element.seems == "moved" else "resized"
    about = replace(about, kind="structure_moved", side=_LARGER_IN.get(element.seems or ""))
    if element.growth is None or element.shift is None:
        return replace(about, change=said, severity=CERTAIN) if by_eye else None
    box = element.reference_box or element.box
    sizes = box[2] - box[0], box[3] - box[1]
    yardsticks = [_yardstick(element, box, axis) for axis in (0, 1)]
    resized = max(abs(element.growth[axis] - 1) * sizes[axis] / yardsticks[axis] for axis in (0, 1))
    moved = max(abs(element.shift[axis]) / yardsticks[axis] for axis in (0, 1))
    if max(resized, moved) < (SOMEWHAT_OFF if by_eye else CLEARLY_OFF):
        return replace(about, change=said, severity=UNCERTAIN) if by_eye else None
    if resized >= moved:
        return replace(about, change="resized", severity=RESIZED, growth=element.growth)
    return replace(about, change="moved", severity=RESIZED, shift=element.shift)


def _yardstick(element: Element, box: Box, axis: int) -> float:
    """The length, as a share of the picture, that a change along this axis is held against."""
    if element.kind in ("corner", "wall", "ceiling"):
        return WALL
    is_cut_off = box[axis] < 0.01 or box[axis + 2] > 0.99
    return max(box[axis + 2] - box[axis], CUT_OFF if is_cut_off else SMALL)


def _of_an_aspect(change: AspectChange, question: Question) -> Finding | None:
    is_staging = change.aspect == "furniture" and change.change == "added"
    # Moved plumbing is costly, so it is always told, and it counts where the furniture must stay.
    is_plumbing = change.aspect == "fixtures" and change.change == "moved"
    counts = (change.aspect in question.keep and not is_staging) or (
        is_plumbing and "furniture" in question.keep
    )
    if not (counts or is_plumbing or change.aspect in ALWAYS_TOLD):
        return None
    kind = {"artifact": "artifact", "furniture": "furniture_moved"}.get(change.aspect, "aspect_changed")
    return Finding(
        kind,
        change.box,
        ASPECT_CHANGED if counts else NOTED,
        element=change.aspect,
        change=change.change,
        source="seen",
        what=change.what,
    )
