"""What all of a pair's looks say of one element, in the words in which a change is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from validate_layout.common.boxes import overlap
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.look import Element, Look, Place
from validate_layout.model.measurement import Measurement
from validate_layout.model.naming import SAME_PLACE
from validate_layout.model.profile import ASPECTS
from validate_layout.model.question import Question
from validate_layout.verdict.seen import seen_findings
from validate_layout.verdict.sizes import SOMEWHAT_OFF

PLAIN = 0.2  # of an element's size. A first look is asked to speak from here on, so boxes this far off matter
_BY_STATE = {
    "only in reference": "removed",
    "only in render": "added",
    "replaced": "replaced",
    "hidden in render": "hidden",
    "hidden in reference": "hidden",
    "out of view": "out of view",
}


@dataclass(frozen=True)
class Sighting:
    element: Element
    # A change, "same", "hidden" or "out of view". None where no look lists it, or its word is in dispute.
    said: str | None
    is_rechecked: bool  # a second look was shown it
    is_ruled: bool  # and `said` is that look's word

    def by_boxes(self, least: float = SOMEWHAT_OFF) -> set[str] | None:
        """The changes that its boxes show by this share of its size. None where they were not compared."""
        element = self.element
        if element.growth is None or element.shift is None:
            return None
        box = element.reference_box or element.box
        changes = set()
        for axis, (less, more) in enumerate((("narrower", "wider"), ("shorter", "taller"))):
            size, growth = max(box[axis + 2] - box[axis], 0.01), element.growth[axis] - 1
            if abs(growth) >= least:
                changes |= {more, "larger"} if growth > 0 else {less, "smaller"}
            # Growing to one side shifts the middle by half the growth, and is no move.
            if abs(element.shift[axis]) / size - abs(growth) / 2 >= least:
                changes.add("moved")
        return changes


def sighting_of(element: Element, looks: Sequence[Look], measurement: Measurement) -> Sighting:
    """`looks` come in a fixed order."""
    words: set[str | None] = set()
    names = {element.name}
    for look in filter(sees_all, looks):
        listed = [each for each in look.elements if is_one_thing(each, element)]
        names |= {each.name for each in listed}
        words |= {_said(each, look, measurement) for each in listed}
        if element.state == "only in render" and not listed and look.shell != "unsure":
            words.add("same")
    rulings: set[str | None] = {
        recheck.ruling
        for look in looks
        for recheck in look.rechecks
        if recheck.place.name in names
        or (is_unnamed(recheck.place) and overlap(recheck.place.box, element.box) >= SAME_PLACE)
    }
    ruled = rulings - {"unsure"}
    said = ruled or words
    return Sighting(element, next(iter(said)) if len(said) == 1 else None, bool(rulings), bool(ruled))


def sees_all(look: Look) -> bool:
    """Whether it is a first look that was shown the whole room, as those of earlier versions may not be."""
    return not (look.rechecks or look.saw_nothing or look.scope.ignored_boxes or look.scope.ignored_masks)


def is_one_thing(one: Element, other: Element) -> bool:
    """Each look has its own name for what only the render shows."""
    are_new = one.state == other.state == "only in render"
    return one.name == other.name or (are_new and overlap(one.box, other.box) >= SAME_PLACE)


def is_unnamed(place: Place) -> bool:
    """Only measuring had pointed there, or the doubt was about the whole room."""
    return place.name is None and place.kind not in ASPECTS


def _said(element: Element, look: Look, measurement: Measurement) -> str | None:
    findings = [f for f in seen_findings(look, measurement, Question()) if f.name == element.name]
    if any(finding.doubt for finding in findings):
        return None
    if element.state in _BY_STATE:
        return _BY_STATE[element.state]
    is_changed = any(finding.severity >= DOUBTFUL and finding.kind != "artifact" for finding in findings)
    return element.seems if is_changed else None if look.shell == "unsure" else "same"
