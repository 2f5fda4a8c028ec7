"""Answers and reviews in the form of version 0.1, which listed differences and no elements."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from validate_layout.common.boxes import WHOLE_PICTURE
from validate_layout.common.errors import InputError
from validate_layout.look.answer import Words, checked, unblinded, with_roles
from validate_layout.look.key import Key
from validate_layout.model.review import AspectChange, Difference, Element, Look, Review, Shell

_CHANGES = {
    "only in reference": "removed",
    "only in render": "added",
    "larger in reference": "smaller",
    "larger in render": "larger",
    "hidden in reference": "uncovered",
    "hidden in render": "hidden",
    "moved": "moved",
    "replaced": "replaced",
}
_BY_EYE = ("smaller", "larger", "moved")


class _Place(Struct):
    A: Words
    B: Words
    place: Any = None


class _Listed(Struct):
    what: Words
    how: Literal[
        "only in A", "only in B", "larger in A", "larger in B", "hidden in A", "hidden in B",
        "moved", "replaced"
    ]  # fmt: skip
    place: Any = None


class _OlderAnswer(Struct):
    shell: Shell
    reason: Words
    places: list[_Place] | None = None
    differences: list[_Listed] | None = None
    fixtures_moved: list[str] | None = None
    furniture: Any = None


def is_older_form(answer: Mapping[str, Any]) -> bool:
    return "elements" not in answer and ("places" in answer or "differences" in answer)


def older_review(given: Mapping[str, Any], key: Key, by: str) -> Review:
    answer = checked(given, _OlderAnswer)
    described = {_number(place.place): place for place in answer.places or ()}
    places = []
    for number, place in enumerate(key.places, start=1):
        if number not in described:
            raise InputError(
                f'"places" must describe each of places 1 to {len(key.places)}; {number} is missing'
            )
        seen = {role: unblinded(getattr(described[number], label), key) for label, role in key.roles.items()}
        places.append({**place, **seen})

    boxes = {number: tuple(place["box"]) for number, place in enumerate(key.places, start=1)}
    differences = []
    for listed in answer.differences or ():
        change = _CHANGES[with_roles(listed.how, key)]
        is_fault = change not in ("hidden", "uncovered")
        differences.append(
            Difference(unblinded(listed.what, key), change, is_fault, boxes.get(_number(listed.place)))
        )

    fixtures = [
        unblinded(name, key)
        for name in answer.fixtures_moved or ()
        if name.lower().strip(" .") not in ("", "none")
    ]
    moved = [f"{name} moved" for name in fixtures] + ["it was rearranged"] * (
        answer.furniture == "rearranged"
    )
    aspects = ["furniture"] if moved or answer.furniture == "same" else []
    return Review(
        by=by,
        reason=unblinded(answer.reason, key)
        + (f" Fixtures moved: {', '.join(fixtures)}." if fixtures else ""),
        differences=tuple(differences),
        fixtures_moved=tuple(fixtures),
        places=tuple(places),
        look=_look(answer.shell, differences, moved, aspects),
    )


def look_of_saved(review: Review, keep: Sequence[str]) -> Look:
    """For a review that version 0.1 saved, with the aspects that were kept then."""
    shells: dict[str | None, Shell] = {"PASS": "same", "FAIL": "different"}
    return _look(shells.get(review.verdict, "unsure"), review.differences or (), (), keep)


def _look(
    shell: Shell, differences: Sequence[Difference], moved: Sequence[str], aspects: Sequence[str]
) -> Look:
    states: dict[str, Any] = {change: state for state, change in _CHANGES.items()} | dict.fromkeys(
        _BY_EYE, "both"
    )
    seems: dict[str, Any] = {change: change for change in _BY_EYE}
    elements = tuple(
        Element(
            name=re.sub(r"(?i)^(the|an?) ", "", difference.what.rstrip(".")),
            kind=None,
            state=states.get(difference.change, "replaced"),
            box=difference.box or WHOLE_PICTURE,
            seems=seems.get(difference.change),
        )
        for difference in differences
    )
    return Look(shell, elements, tuple(AspectChange("furniture", what) for what in moved), tuple(aspects))


def _number(place: Any) -> int:
    digits = re.search(r"\d{1,3}", str(place))
    return int(digits[0]) if digits else 0
