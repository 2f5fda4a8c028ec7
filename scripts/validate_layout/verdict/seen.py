"""The findings that follow from one first look, for one question."""

from collections.abc import Iterator

from msgspec.structs import replace

from validate_layout.common.boxes import area
from validate_layout.model.finding import NOTED, Change, Doubt, Finding, Side
from validate_layout.model.look import AspectChange, Element, Look
from validate_layout.model.measurement import Measurement
from validate_layout.model.question import Question
from validate_layout.verdict.sizes import SOMEWHAT_OFF, Offset, Sizes

# Severities. They also set the order: what is gone or new, then what changed its size, then finishes.
CERTAIN, RESIZED, ASPECT_CHANGED, UNCERTAIN = 1.0, 0.97, 0.94, 0.6
SOUND_SUPPORT = 0.6  # boxes that lie on edges less well than this could be another room's
ALWAYS_TOLD = ("artifact", "view")

BY_STATE: dict[str, tuple[str, Change, float]] = {
    "only in reference": ("structure_lost", "removed", CERTAIN),
    "only in render": ("structure_added", "added", CERTAIN),
    "replaced": ("structure_replaced", "replaced", CERTAIN),
    "hidden in render": ("hidden", "hidden", NOTED),
}
_OPENINGS = ("window", "door", "opening", "skylight", "fireplace")
_LARGER_IN: dict[str, Side] = {"smaller": "reference", "larger": "render"}


def seen_findings(look: Look, measurement: Measurement, question: Question) -> list[Finding]:
    """Without their sentences, and with what is ignored. One that has a `doubt` needs a second look."""
    aspects = (_of_an_aspect(change, question) for change in look.changes)
    return [*_of_the_shell(look, measurement), *filter(None, aspects)]


def is_of_the_whole_room(finding: Finding | Element) -> bool:
    return area(finding.box) > 0.9


def is_another_room(finding: Finding) -> bool:
    return is_of_the_whole_room(finding) and (finding.element, finding.change) == ("wall", "replaced")


def about(element: Element) -> Finding:
    return Finding(
        box=element.box,
        element=element.kind,
        source="seen",
        name=element.name,
        element_id=element.id,
        reference_box=element.reference_box,
        render_box=element.render_box,
    )


def disputed(finding: Finding, doubt: Doubt) -> Finding:
    kind = "contradiction" if doubt == "contradiction" else "disputed"
    return replace(finding, kind=kind, severity=UNCERTAIN, doubt=doubt)


def _of_the_shell(look: Look, measurement: Measurement) -> Iterator[Finding]:
    sizes = Sizes(look.elements, measurement)
    suspects = sizes.out_of_step()
    found = [
        finding
        for element in look.elements
        for finding in _of_an_element(element, look, sizes.offset_of(element), element.name in suspects)
    ]
    yield from found
    whole_room = Finding(source="seen")
    if look.support is not None and look.support < SOUND_SUPPORT:
        yield disputed(whole_room, "few_edges")
    if look.shell == "unsure":
        yield replace(whole_room, kind="unsure", severity=UNCERTAIN)
    elif look.shell == "different" and not any(finding.severity >= UNCERTAIN for finding in found):
        if any(element.growth for element in look.elements):
            yield disputed(whole_room, "contradiction")
        else:
            yield replace(whole_room, kind="shell_differs", severity=CERTAIN, change="changed")


def _of_an_element(
    element: Element, look: Look, offset: Offset | None, is_suspect: bool
) -> Iterator[Finding]:
    finding, is_by_eye = about(element), element.seems in ("smaller", "larger", "moved")
    if element.blocked:
        yield replace(finding, kind="blocked", severity=NOTED)
    if element.state in BY_STATE:
        kind, change, severity = BY_STATE[element.state]
        finding = replace(finding, kind=kind, change=change, severity=severity)
    elif element.state == "hidden in reference" and element.kind in _OPENINGS:
        # An image model can't know what the photo hides, so it may have made the thing up.
        yield disputed(replace(finding, change="added"), "uncovered")
        return
    elif element.state != "both":
        return
    elif is_by_eye:
        said: Change = "moved" if element.seems == "moved" else "resized"
        finding = replace(
            finding, kind="structure_moved", change=said, side=_LARGER_IN.get(element.seems or "")
        )
        if offset and offset.share < SOMEWHAT_OFF:
            yield disputed(finding, "contradiction")
            return
        finding = _with_offset(finding, offset) if offset else finding
    elif is_suspect:
        # Code alone never fails what a reviewer called kept.
        yield disputed(
            _with_offset(finding, offset) if offset and offset.share >= SOMEWHAT_OFF else finding, "boxes"
        )
        return
    elif element.one_sided and element.kind in _OPENINGS:
        yield disputed(finding, "one_sided")
        return
    elif element.seems == "bent":
        finding = replace(finding, kind="artifact", element="artifact", change="changed", severity=UNCERTAIN)
    else:
        return
    if finding.severity > NOTED and element.untouched:
        yield disputed(finding, "untouched")
    elif finding.severity > UNCERTAIN and look.shell != "different":
        yield disputed(finding, "contradiction")  # the reviewer listed a change, yet did not stand by it
    else:
        yield finding


def _with_offset(finding: Finding, offset: Offset) -> Finding:
    change: Change = "resized" if offset.growth else "moved"
    return replace(finding, change=change, severity=RESIZED, growth=offset.growth, shift=offset.shift)


def _of_an_aspect(change: AspectChange, question: Question) -> Finding | None:
    is_staging = change.aspect == "furniture" and change.change == "added"
    # Moved plumbing is costly, so it is always told, and it counts where the furniture must stay.
    is_plumbing = change.aspect == "fixtures" and change.change == "moved"
    counts = (change.aspect in question.keep and not is_staging) or (
        is_plumbing and "furniture" in question.keep
    )
    if not (counts or is_plumbing or change.aspect in ALWAYS_TOLD):
        return None
    finding = Finding(
        {"artifact": "artifact", "furniture": "furniture_moved"}.get(change.aspect, "aspect_changed"),
        change.box,
        ASPECT_CHANGED if counts else NOTED,
        element=change.aspect,
        change=change.change,
        source="seen",
        what=change.what,
        render_box=change.render_box,
    )
    return disputed(finding, "untouched") if counts and change.untouched else finding
