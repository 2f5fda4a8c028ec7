"""Holds each requested change against what the looks saw. They are blind to it, so only code can."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from validate_layout.common.boxes import same_place
from validate_layout.model import fitting
from validate_layout.model.finding import DAMNING, NOTED, Change, Finding
from validate_layout.model.look import Element, Look, Place
from validate_layout.model.measurement import Measurement
from validate_layout.model.request import GROWING, SHRINKING, WHOLE_CHANGES, Request
from validate_layout.verdict import request_words, seen
from validate_layout.verdict.placing import placed
from validate_layout.verdict.sighting import PLAIN, Sighting, is_one_thing, sees_all, sighting_of

Outcome = Literal["as_requested", "request_missed", "request_open"]

_SEVERITIES = {"as_requested": NOTED, "request_missed": seen.CERTAIN, "request_open": seen.UNCERTAIN}
_NEW = ("only in render", "hidden in reference")
_CHANGES: dict[str | None, Change] = {
    "added": "added",
    "removed": "removed",
    "replaced": "replaced",
    "moved": "moved",
    **dict.fromkeys((*GROWING, *SHRINKING), "resized"),
}


@dataclass(frozen=True)
class Held:
    """One request, held against the looks."""

    request: Request
    finding: Finding  # with its sentence
    elements: tuple[Element, ...] = ()  # it answers for these, so the rest of the check leaves them alone
    disputed: tuple[Place, ...] = ()


class Requests:
    def __init__(
        self,
        measurement: Measurement,
        measured: Sequence[Finding],
        looks: Sequence[Look],
        room: Sequence[Element],
    ) -> None:
        """`measured` are measuring's findings, and `room` the elements that earlier looks have named."""
        self._measurement, self._looks = measurement, looks
        self._faults = [finding for finding in measured if finding.severity >= DAMNING]
        elements = elements_in(looks, room)
        self._new = [element for element in elements if element.state in _NEW]
        self._old = [element for element in elements if element.state not in _NEW]

    def held(self, requests: Sequence[Request]) -> list[Held]:
        held = []
        for request in requests:
            others = [other for other in requests if other != request]
            held += (
                self._added(request, others) if request.change == "added" else [self._one(request, others)]
            )
        return held

    def _one(self, request: Request, others: Sequence[Request]) -> Held:
        alike = fitting.fitting(request.name, self._old)
        if not alike:
            return self._not_found(request)
        if len(alike) > 1:
            # Whichever was meant is no fault, so those that could have been meant wait for clearer words.
            may_be = [e for e in alike if self._outcome(request.change, self._seen(e)) != "request_missed"]
            return _unclear(request, fitting.could_be(request.name, alike), may_be)
        sighting = self._seen(alike[0])
        if (heir := self._heir(request, sighting)) and not self._is_claimed(heir, request, others):
            whole = replace(sighting.element, render_box=heir.render_box)
            held = self._verdict(request, Sighting(whole, request.change, True, True), "as_requested")
            return Held(request, held.finding, (sighting.element, heir))
        also = frozenset(
            other.change
            for other in others
            if other.change != "added" and fitting.fitting(other.name, self._old) == alike
        )
        return self._verdict(request, sighting, self._outcome(request.change, sighting, also))

    def _added(self, request: Request, others: Sequence[Request]) -> list[Held]:
        best = fitting.fitting(request.name, self._new)
        claims = [fitting.fitting(other.name, self._new) for other in others if other.change == "added"]
        alike = fitting.possibly_meant(request.name, self._new)
        sightings = [self._seen(element) for element in alike if [element] not in claims or [element] == best]
        there = [sighting for sighting in sightings if sighting.said == "added"]
        if there and not fitting.is_plural(request.name):
            elements = tuple(sighting.element for sighting in there)
            if len(there) > 1:
                text = request_words.too_many(request, elements)
                finding = self._verdict(request, there[-1], "request_missed").finding
                return [Held(request, replace(finding, text=text), elements)]
            # A look gives several things one box. "French doors" and "stairs" are one thing all the same.
            if fitting.is_plural(elements[0].name) and elements[0].kind not in ("door", "stair"):
                return [_unclear(request, request_words.too_many(request, elements).rstrip("."), elements)]
        if there:
            return [self._verdict(request, sighting, "as_requested") for sighting in there]
        if unsettled := [sighting for sighting in sightings if sighting.said in (None, "hidden")]:
            return [self._verdict(request, sighting, "request_open") for sighting in unsettled]
        if fitting.kind_named(request.name) is None:
            return [_unclear(request, request_words.not_a_part(request))]
        return [self._absent(request)]

    def _not_found(self, request: Request) -> Held:
        is_a_surface = fitting.kind_named(request.name) in ("wall", "ceiling")
        if is_a_surface and all(look.shell == "same" for look in self._looks if not look.rechecks):
            return self._absent(request)  # a look would have listed one that differs
        return _unclear(request, fitting.fits_none(request.name, self._old))

    def _absent(self, request: Request) -> Held:
        """It has no place to point at."""
        is_sure = any(sees_all(look) and look.shell != "unsure" for look in self._looks)
        kind: Outcome = "request_missed" if is_sure else "request_open"
        finding = Finding(kind, severity=_SEVERITIES[kind], source="seen", request=request.change)
        finding = replace(finding, text=request_words.sentence(kind, request, "same" if is_sure else None))
        return Held(request, placed(finding, self._measurement))

    def _heir(self, request: Request, sighting: Sighting) -> Element | None:
        """A look may list what moved far, or was replaced, as one thing gone and another new."""
        if sighting.said != "removed" or request.change not in ("moved", "replaced"):
            return None
        old = sighting.element
        heirs = [
            new
            for new in self._new
            if (new.kind == old.kind if request.change == "moved" else same_place(new.box, old.box))
            and self._seen(new).said == "added"
        ]
        return heirs[0] if len(heirs) == 1 else None

    def _is_claimed(self, heir: Element, request: Request, others: Sequence[Request]) -> bool:
        """What has moved can't also be the one that was to be added, or stand for a second element."""
        own = fitting.fitting(request.name, self._old)
        return request.change == "moved" and any(
            heir in fitting.fitting(other.name, self._new)
            if other.change == "added"
            else any(
                self._heir(other, self._seen(old)) == heir
                for old in fitting.fitting(other.name, self._old)
                if old not in own
            )
            for other in others
        )

    def _outcome(self, change: str, sighting: Sighting, others: frozenset[str] = frozenset()) -> Outcome:
        """`others` were asked of the same element. Boxes alone neither grant a request nor fail it."""
        said, element = sighting.said, sighting.element
        boxes = sighting.by_boxes()
        if said in (None, "hidden", "out of view"):
            return "request_open"
        if change in WHOLE_CHANGES or said in WHOLE_CHANGES:
            # A first look is told to call a passage that is walled up replaced.
            is_walled_up = (change, said, element.kind) == ("removed", "replaced", "opening")
            is_in_doubt = is_walled_up or (said == "same" and self._is_measured_at(element))
            if said == change:
                return "as_requested"
            return "request_open" if is_in_doubt and not sighting.is_ruled else "request_missed"
        if bears_out(said, change) and sighting.is_ruled:
            return "as_requested"
        if said != "same" and any(bears_out(said, each) for each in {change, *others}):
            # Eyes give one word. The boxes must tell along which side, and that nothing else changed.
            if boxes is None:
                return "as_requested" if said == change else "request_open"
            allowed = {word for each in {change, *others} for word in _going_with(each)}
            is_all = sighting.is_ruled or (sighting.by_boxes(PLAIN) or set()) <= allowed
            return "as_requested" if change in boxes and is_all else "request_open"
        is_in_doubt = change in boxes if boxes is not None else said == "same"
        is_in_doubt |= said == "same" and self._is_measured_at(element)
        return "request_open" if is_in_doubt and not sighting.is_ruled else "request_missed"

    def _verdict(self, request: Request, sighting: Sighting, kind: Outcome) -> Held:
        element = sighting.element
        finding = replace(
            seen.about(element),
            kind=kind,
            severity=_SEVERITIES[kind],
            change=_CHANGES.get(sighting.said),
            request=request.change,
            text=request_words.sentence(kind, Request(element.name, request.change), sighting.said),
        )
        finding = placed(finding, self._measurement)
        if kind != "request_open" or sighting.is_rechecked or sighting.said == "out of view":
            return Held(request, finding, (element,))
        box = finding.reference_box or finding.box
        place = Place(box, finding.render_box or box, element.name, element.kind)
        return Held(request, finding, (element,), (place,))

    def _seen(self, element: Element) -> Sighting:
        return sighting_of(element, self._looks, self._measurement)

    def _is_measured_at(self, element: Element) -> bool:
        return any(same_place(fault.box, element.box) for fault in self._faults)


def bears_out(said: str | None, change: str) -> bool:
    """Whether eyes that say one word may have seen the other: what is wider is larger."""
    return said == change or any(
        {said, change} <= set(way) and way[0] in (said, change) for way in (GROWING, SHRINKING)
    )


def elements_in(looks: Iterable[Look], room: Iterable[Element]) -> list[Element]:
    """Each once, and as a look at this pair saw it where one lists it."""
    listed = [element for look in looks for element in look.elements]
    elements: list[Element] = []
    for element in [*listed, *sorted(room, key=lambda element: element.name)]:
        if not any(is_one_thing(element, other) for other in elements):
            elements.append(element)
    return elements


def _going_with(change: str) -> Sequence[str]:
    way = next((way for way in (GROWING, SHRINKING) if change in way), (change,))
    return way if change == way[0] else (change, way[0])


def _unclear(request: Request, why: str, elements: Iterable[Element] = ()) -> Held:
    text = request_words.unclear(request, why)
    finding = Finding("request_unclear", severity=seen.UNCERTAIN, text=text, source="seen")
    return Held(request, replace(finding, request=request.change), tuple(elements))
