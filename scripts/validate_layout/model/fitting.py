"""Which elements a user's words mean. A blind reviewer chose the names, so the words seldom match exactly."""

import re
from collections.abc import Iterable, Sequence

from validate_layout.common.boxes import Box, area, centre, with_margin
from validate_layout.common.errors import InputError
from validate_layout.model.look import Element
from validate_layout.model.request import words_of

FRAME = 0.02  # of the picture, round an element's box
SURFACES = ("wall", "ceiling", "corner")  # a look lists most of these only where they differ

_NOUNS = {
    "window": "window glazing clerestory porthole sidelight transom",
    "door": "door doorway opening arch archway passage hatch entrance",  # one's door is another's opening
    "skylight": "skylight rooflight",
    "fireplace": "fireplace hearth",
    "stair": "stair staircase stairway step",
    "column": "column pillar pier post pilaster",
    "beam": "beam bulkhead soffit",
    "wall": "wall partition",
    "recess": "recess niche alcove",
    "corner": "corner",
    "ceiling": "ceiling",
}
_KIND_BY_NOUN = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
_WHERE = re.compile(
    r" (?:on|in|at|to|by|of|with|above|over|under|below|behind|beside|near|next|between|along|left|right) "
)
_WALL = re.compile(r"\b(left|right|back|far|rear|end)(?:[- ]hand)? wall\b")
_OPPOSITES = ("left right", "near far", "upper lower", "high low", "large small", "wide narrow")
_OPPOSITE = {one: other for pair in _OPPOSITES for one, other in (pair.split(), pair.split()[::-1])}
# Where across the picture a thing lies that is called so.
_ACROSS = {"left": (0.0, 0.45), "right": (0.55, 1.0), "back": (0.15, 0.85), "middle": (0.3, 0.7)}


def fitting(name: str, elements: Iterable[Element]) -> list[Element]:
    """Those with this very name; else those with all its words; else all that it may mean."""
    alike = possibly_meant(name, elements)
    return (
        [element for element in alike if words_of(element.name) == words_of(name)]
        or [element for element in alike if _stems(name) <= _stems(element.name)]
        or alike
    )


def possibly_meant(name: str, elements: Iterable[Element]) -> list[Element]:
    """Those of its kind, where nothing speaks against. Words that name no kind must all be in the name."""
    kind, wall, stems = kind_named(name), _wall_in(name), _stems(name)
    return [
        element
        for element in parts_among(elements)
        if (kind in _kinds_of(element) if kind else stems and stems <= _stems(element.name))
        and (wall is None or _wall_in(element.name) in (None, wall))
        and _is_where_it_says(name, element)
    ]


def box_named(name: str, known: Sequence[Element]) -> Box | None:
    """With a margin for the frame. Raises InputError where the words fit several names."""
    elements = {element.name: element for element in reversed(known)}.values()
    if not (alike := fitting(name, elements)):
        return None
    # What a render invented must not be excused by words that were meant for a part of the photo.
    if alike[0].state == "only in render" and words_of(alike[0].name) != words_of(name):
        alike = possibly_meant(name, (e for e in elements if e in alike or e.state != "only in render"))
    if len(alike) > 1:
        raise InputError(could_be(name, alike))
    left, top, right, bottom = (round(side, 3) for side in with_margin(alike[0].box, FRAME))
    return left, top, right, bottom


def could_be(name: str, alike: Iterable[Element]) -> str:
    return f'"{name}" could be {" or ".join(sorted(f"the {element.name}" for element in alike))}'


def fits_none(name: str, known: Iterable[Element]) -> str:
    names = "; ".join(sorted({element.name for element in parts_among(known)}))
    return f'"{name}" fits no element of this room, which has: {names or "none that is known"}'


def parts_among(elements: Iterable[Element]) -> list[Element]:
    """Without "the room", by which a look says that it is another altogether."""
    return [element for element in elements if element.kind != "wall" or area(element.box) <= 0.9]


def kind_named(name: str) -> str | None:
    """That of the thing itself: a `window beside the door` is a window."""
    if re.search(r"\b(roof light|(roof|ceiling) window)", subject_of(name)):
        return "skylight"
    kinds = (_KIND_BY_NOUN.get(_stem(word)) for word in reversed(re.findall(r"\w+", subject_of(name))))
    return next(filter(None, kinds), None)


def subject_of(name: str) -> str:
    """Without the words that say where it is."""
    return _WHERE.split(re.sub(r"(?<=\bfar) (?=left|right)", "-", name.casefold()))[0]


def is_plural(name: str) -> bool:
    return _stem(subject_of(name)) != subject_of(name)


def _kinds_of(element: Element) -> tuple[str | None, str | None]:
    """A reviewer may list a `sliding door` as a window."""
    return _KIND_BY_NOUN.get(element.kind or ""), kind_named(element.name)


def _wall_in(name: str) -> str | None:
    found = _WALL.search(name.casefold())
    return found and (found[1] if found[1] in ("left", "right") else "back")


def _is_where_it_says(name: str, element: Element) -> bool:
    mine, its = _stems(name), _stems(element.name)
    if any(_OPPOSITE.get(word) in its - mine for word in mine - its):
        return False
    spans = (_ACROSS[word] for word in mine - its if word in _ACROSS)
    return all(least <= centre(element.box)[0] <= most for least, most in spans)


def _stems(name: str) -> set[str]:
    return {_stem(word) for word in words_of(name)}


def _stem(word: str) -> str:
    return re.sub(r"(?<=rch|tch)es$|(?<=ss)es$|(?<!s)s$", "", word)
