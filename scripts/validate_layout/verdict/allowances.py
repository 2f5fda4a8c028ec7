"""Sets aside what was asked for or allowed by name, so that all the rest is judged as ever."""

from collections.abc import Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from validate_layout.common.boxes import WHOLE_PICTURE, same_place, shared_area, with_margin
from validate_layout.common.errors import InputError
from validate_layout.model import fitting
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.look import Element, Look, Recheck
from validate_layout.model.measurement import NOT_A_RENDER, Measurement, worst_first
from validate_layout.model.question import Question
from validate_layout.model.region import Region
from validate_layout.model.request import WHOLE_CHANGES
from validate_layout.verdict import request_words
from validate_layout.verdict.cross_examine import Examined, cross_examine
from validate_layout.verdict.requests import Held, Requests, bears_out, elements_in
from validate_layout.verdict.seen import UNCERTAIN, seen_findings
from validate_layout.verdict.sighting import is_one_thing, is_unnamed

SURROUND = 0.04  # of the picture: a frame, a sill and a curtain's edge change with their window
_NEVER_ASKED_FOR = (*NOT_A_RENDER, "out_of_view", "furniture_moved")


def with_names_placed(
    question: Question, looks: Sequence[Look], room: Sequence[Element]
) -> tuple[Question, list[str]]:
    """Each ignored name that fits one element becomes its box. Also returns warnings about the others."""
    new = [element for element in elements_in(looks, ()) if element.state == "only in render"]
    known = [element for element in elements_in((), room) or elements_in(looks, ()) if element not in new]
    boxes, unplaced, warnings = [], [], []
    for name in question.ignore_names:
        why = fitting.fits_none(name, known)
        try:
            if box := fitting.box_named(name, [*known, *new]):
                boxes.append(box)
                continue
        except InputError as error:
            why = str(error)
        unplaced.append(name)
        warnings += [f"{why}; so nothing is ignored for it"] * bool(known)
    return with_fields(
        question,
        ignored=question.ignored | Region.of_boxes(boxes),
        ignore=tuple(dict.fromkeys([*question.ignore, *boxes])),
        ignore_names=tuple(unplaced),
    ), warnings


def before_a_look(measured: Sequence[Finding], question: Question, room: Sequence[Element]) -> list[Finding]:
    """A plain fault is only a doubt where it may be the very change. What is new or moves may be anywhere."""
    places = [WHOLE_PICTURE] * bool(question.ignore_names and not room)
    for request in question.expect:
        alike = [] if request.change in ("added", "moved") else fitting.fitting(request.name, room)
        places += [with_margin(element.box, SURROUND) for element in alike] or [WHOLE_PICTURE]
    return [
        replace(finding, severity=UNCERTAIN)
        if finding.severity >= DAMNING
        and finding.kind not in _NEVER_ASKED_FOR
        and any(shared_area(finding.box, box) for box in places)
        else finding
        for finding in measured
    ]


def examined_with_requests(
    measurement: Measurement,
    measured: Sequence[Finding],
    looks: Sequence[Look],
    question: Question,
    room: Sequence[Element],
) -> Examined | None:
    """None without a first look. `looks` come in a fixed order."""
    whole = cross_examine(measurement, measured, looks, question)
    if whole is None or not question.expect:
        return whole
    held = Requests(measurement, measured, looks, room).held(question.expect)
    taken = Region.of_boxes(with_margin(e.box, SURROUND) for each in held for e in each.elements)
    elsewhere = [finding for finding in measured if not taken.holds(finding.box)]
    rest = cross_examine(measurement, elsewhere, [_without(held, k, measurement) for k in looks], question)
    assert rest
    findings = _with_unnamed_news([*(each.finding for each in held), *rest.findings], held)
    disputed = tuple(dict.fromkeys([*(place for each in held for place in each.disputed), *rest.disputed]))
    if any(finding.severity >= DAMNING for finding in findings):  # no second look could save it
        findings, disputed = [finding for finding in findings if not finding.doubt], ()
    return with_fields(whole, findings=worst_first(findings), disputed=disputed)


def _without(held: Sequence[Held], look: Look, measurement: Measurement) -> Look:
    """As if the elements of the requests had been out of view."""
    taken = [element for each in held for element in each.elements]
    names = {e.name for e in look.elements if any(is_one_thing(e, other) for other in taken)}
    found = [f for f in seen_findings(look, measurement, Question()) if f.name and f.severity >= DOUBTFUL]
    is_explained = any(f.name in names for f in found) and not any(
        f.name not in names and f.doubt != "boxes" and f.kind != "artifact" for f in found
    )
    # The view through a new window is new, and so is the wall's finish where one was closed.
    remade = Region.of_boxes(
        with_margin(element.box, SURROUND)
        for each in held
        for element in each.elements
        if each.request.change in WHOLE_CHANGES
    )
    return replace(
        look,
        shell="same" if look.shell == "different" and is_explained else look.shell,
        elements=tuple(replace(e, state="out of view") if e.name in names else e for e in look.elements),
        changes=tuple(
            change
            for change in look.changes
            if change.aspect == "artifact" or not remade.holds(change.box, is_one_thing=False)
        ),
        rechecks=tuple(
            replace(recheck, ruling="same") if any(_answers_for(each, recheck) for each in held) else recheck
            for recheck in look.rechecks
        ),
    )


def _answers_for(held: Held, recheck: Recheck) -> bool:
    """Also for a wider place round its element, at which a second look saw just the requested change."""
    place, ruling = recheck.place, recheck.ruling
    is_another_room = (place.box, ruling) == (WHOLE_PICTURE, "replaced")
    is_the_change = is_unnamed(place) and bears_out(ruling, held.request.change) and not is_another_room
    return any(
        place.name == e.name or (is_the_change and same_place(place.box, e.box)) for e in held.elements
    )


def _with_unnamed_news(findings: list[Finding], held: Sequence[Held]) -> list[Finding]:
    """What no first look listed may still be what was to be added. Nobody named it, so the user decides."""
    absent = [each for each in held if each.finding.kind == "request_missed" and not each.elements]
    absent = [each for each in absent if each.request.change == "added"]
    unnamed = [f for f in findings if f.name is None and f.what is None and f.request is None]
    unnamed = [f for f in unnamed if f.doubt == "measuring" or f.change == "added"]
    if not (absent and unnamed):
        return findings
    texts = {each.finding: request_words.sentence("request_open", each.request, None) for each in absent}
    return [
        replace(f, kind="request_open", severity=UNCERTAIN, text=texts[f])
        if f in texts
        else replace(f, severity=UNCERTAIN)
        if f in unnamed
        else f
        for f in findings
    ]
