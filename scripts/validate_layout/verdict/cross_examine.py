"""Holds a pair's looks against one another and against measuring. A second look settles what is disputed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from validate_layout.common.boxes import overlap, same_place
from validate_layout.model.finding import DAMNING, NOTED, Change, Finding, Side
from validate_layout.model.look import Element, Look, Place, Recheck, element_id
from validate_layout.model.measurement import NOT_A_RENDER, Measurement
from validate_layout.model.profile import ASPECTS
from validate_layout.model.question import Question
from validate_layout.verdict import seen
from validate_layout.verdict.placing import placed
from validate_layout.verdict.seen import disputed, is_another_room, is_of_the_whole_room

SAME_PLACE = 0.5  # the least overlap of a dispute and the place that a second look was shown
_MERE_ALARMS = ("boxes", "measuring", "few_edges", "one_sided", "uncovered")
_STATES = {"removed": "only in reference", "added": "only in render", "hidden": "hidden in render"}
_LARGER_IN: dict[str, Side] = {
    **dict.fromkeys(("wider", "taller"), "render"),
    **dict.fromkeys(("narrower", "shorter"), "reference"),
}


@dataclass(frozen=True)
class Examined:
    findings: tuple[Finding, ...]  # worst first, and without their sentences
    elements: tuple[Element, ...]
    disputed: tuple[Place, ...]  # what no second look has been shown yet
    lead: Look  # the first look that found most
    second: Look | None


def cross_examine(
    measurement: Measurement, measured: Sequence[Finding], looks: Iterable[Look], question: Question
) -> Examined | None:
    """None without a first look. The order of `looks` changes nothing."""
    looks = sorted((look for look in looks if not look.saw_nothing), key=lambda look: look.id)
    by_look = [
        (look, _counted(seen.seen_findings(look, measurement, question), question))
        for look in looks
        if not look.rechecks
    ]
    if not by_look:
        return None
    by_look.sort(key=lambda each: (-_gravest(each[1]), each[0].shell == "unsure"))
    findings = _merged(by_look, question)
    findings += [disputed(f, "measuring") for f in _unaccounted(measured, findings)]
    findings = [placed(finding, measurement) for finding in findings]

    rechecks = [recheck for look in looks for recheck in look.rechecks]
    settled = _counted(_settled(findings, rechecks, measurement, question), question)
    if _gravest(settled) >= DAMNING:  # no second look could save it, so mere alarms are dropped
        settled = [f for f in settled if f.doubt not in _MERE_ALARMS]
        unasked = []
    else:
        unasked = [_place_of(f) for f in settled if f.doubt and not _about(f, rechecks)]
    elements = {e.name: e for look, _ in reversed(by_look) for e in look.elements}
    in_order = dict.fromkeys(e.name for look, _ in by_look for e in look.elements)
    return Examined(
        tuple(sorted(settled, key=_order)),
        tuple(_as_ruled(elements[name], rechecks, question) for name in in_order),
        tuple(dict.fromkeys(unasked)),
        by_look[0][0],
        next((look for look in looks if look.rechecks), None),
    )


def _order(finding: Finding) -> tuple[float, bool, bool]:
    """Of equals, another room explains the rest. Otherwise one with a place says most."""
    return -finding.severity, not is_another_room(finding), is_of_the_whole_room(finding)


def _counted(findings: Iterable[Finding], question: Question) -> list[Finding]:
    return [f for f in findings if not question.ignored.holds(f.box, is_one_thing=f.what is None)]


def _gravest(findings: Iterable[Finding]) -> float:
    return max((finding.severity for finding in findings), default=0.0)


def _merged(by_look: Sequence[tuple[Look, list[Finding]]], question: Question) -> list[Finding]:
    """Each thing once. Where one look finds a fault and another finds none, neither is believed."""
    sure = [(look, found) for look, found in by_look if look.shell != "unsure"]
    has_rival = any(_gravest(found) < DAMNING and not question.beyond(look.scope) for look, found in sure)
    merged: list[Finding] = []
    for _, found in by_look:
        earlier = list(merged)
        for finding in found:
            if has_rival and finding.severity >= DAMNING:
                finding = disputed(finding, "two_looks")
            told = [other for other in earlier if _subject(other) == _subject(finding)]
            if not any(_covers(other, finding) for other in told) and not (sure and finding.kind == "unsure"):
                merged = [*(other for other in merged if other not in told or not other.name), finding]
    return merged


def _subject(finding: Finding) -> tuple[str | None, str | None, bool]:
    return finding.name, finding.element, finding.kind == "blocked"


def _covers(told: Finding, other: Finding) -> bool:
    """Whether `other`, of the same subject, adds nothing. A second look at one place clears no other."""
    is_elsewhere = told.doubt and told.name is None and overlap(told.box, other.box) < SAME_PLACE
    return told.severity >= other.severity and not (is_elsewhere and other.doubt)


def _unaccounted(measured: Sequence[Finding], seen_findings: Sequence[Finding]) -> list[Finding]:
    """The plain faults of the shell that measuring or depth found where no look found any."""
    return [
        finding
        for finding in measured
        if finding.severity >= DAMNING
        and finding.kind not in (*NOT_A_RENDER, "furniture_moved")
        and not any(f.name and f.severity > NOTED and same_place(f.box, finding.box) for f in seen_findings)
    ]


def _settled(
    findings: Sequence[Finding], rechecks: Sequence[Recheck], measurement: Measurement, question: Question
) -> Iterator[Finding]:
    used = set()
    for finding in findings:
        said = _about(finding, rechecks) if finding.doubt else []
        used.update(said)
        rulings = {recheck.ruling for recheck in said} - {"unsure"}
        is_cleared = rulings <= {"same", "hidden"}
        if not rulings or (not is_cleared and rulings & {"same", "hidden"}):
            yield finding
        elif rulings != {"same"}:
            yield _as_found(finding, min(rulings - {"same"}))
    # A fault that a second look saw stays one, even where its place is no longer in dispute.
    for recheck in dict.fromkeys(rechecks):
        place = recheck.place
        is_asked = place.kind not in ASPECTS or place.name or place.kind in question.keep
        if recheck not in used and is_asked and recheck.ruling not in ("same", "hidden", "unsure"):
            finding = Finding(box=place.box, element=place.kind, name=place.name, render_box=place.render_box)
            finding = replace(finding, element_id=place.name and element_id(place.name))
            if not any(
                not other.doubt and other.severity >= DAMNING and _about(other, [recheck])
                for other in findings
            ):
                yield _as_found(placed(finding, measurement), recheck.ruling)


def _as_found(doubted: Finding, ruling: str) -> Finding:
    """What a doubt becomes by a second look's ruling."""
    finding = replace(doubted, source="seen", doubt=None, growth=None, shift=None, side=None)
    if doubted.what is not None or (doubted.name is None and doubted.element in ASPECTS):
        kind = "furniture_moved" if doubted.element == "furniture" else "aspect_changed"
        severity = NOTED if ruling == "hidden" else seen.ASPECT_CHANGED
        return replace(finding, kind=kind, severity=severity, what=doubted.what or "as a second look saw")
    if known := seen.BY_STATE.get(_STATES.get(ruling, ruling)):
        return replace(finding, kind=known[0], change=known[1], severity=known[2])
    change: Change = "moved" if ruling == "moved" else "resized"
    finding = replace(finding, kind="structure_moved", change=change, severity=seen.RESIZED)
    if ruling == "moved":
        return replace(finding, shift=doubted.shift)
    axis, side = int(ruling in ("taller", "shorter")), _LARGER_IN[ruling]
    # The boxes say how much, where they agree with the eyes on which way.
    growth = doubted.growth[axis] if doubted.growth else 1.0
    if abs(growth - 1) > 0.05 and (growth > 1) == (side == "render"):
        return replace(finding, side=side, growth=(1.0, growth) if axis else (growth, 1.0))
    return replace(finding, side=side, axis="height" if axis else "width")


def _place_of(finding: Finding) -> Place:
    box = finding.reference_box or finding.box
    return Place(box, finding.render_box or box, finding.name, finding.element)


def _about(finding: Finding, rechecks: Sequence[Recheck]) -> list[Recheck]:
    def is_about(place: Place) -> bool:
        if place.name and finding.name:
            return place.name == finding.name
        is_of_an_aspect = finding.what is not None or (place.name is None and place.kind in ASPECTS)
        if is_of_an_aspect and place.kind != finding.element:
            return False
        return overlap(place.box, finding.reference_box or finding.box) >= SAME_PLACE

    return [recheck for recheck in rechecks if is_about(recheck.place)]


def _as_ruled(element: Element, rechecks: Sequence[Recheck], question: Question) -> Element:
    element = replace(element, ignored=question.ignored.holds(element.box))
    rulings = {r.ruling for r in rechecks if r.place.name == element.name} - {"unsure"}
    if len(rulings) != 1:
        return element
    (ruling,) = rulings
    seems = {"render": "larger", "reference": "smaller"}.get(_LARGER_IN.get(ruling, ""))
    state = _STATES.get(ruling, "replaced" if ruling == "replaced" else "both")
    return replace(element, state=state, seems="moved" if ruling == "moved" else seems)
