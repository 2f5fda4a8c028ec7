"""A room's elements as its looks have named them, filed under the content of its photo."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.boxes import Box, area, clipped, shared_area
from validate_layout.common.errors import InputError
from validate_layout.common.locks import locked
from validate_layout.model.result import SCHEMA
from validate_layout.model.review import Element, Look

SAME_PLACE = 0.4  # the least IoU of two boxes of one thing
MARGIN = 0.02  # of the picture; it also gives a corner's thin box something to overlap with
_PASSAGES = ("door", "opening")  # one reviewer's door is another's opening


class _Room(msgspec.Struct):
    elements: list[Element]
    schema: int = SCHEMA


class Room:
    def __init__(self, state_folder: Path, photo_sha256: str) -> None:
        self._path = state_folder / "rooms" / f"{photo_sha256[:32]}.json"

    def elements(self) -> list[Element]:
        """Each has its box on the photo. Empty before the room's first look."""
        if not self._path.exists():
            return []
        return files.convert(files.read_json(self._path), _Room, self._path).elements

    def with_known_names(self, look: Look) -> Look:
        """The look under the names that the room has already. What is new in it is remembered."""
        with suppress(OSError), locked(self._path.parent):
            known = self.elements()
            names = _known_names(look.elements, known)
            for index, element in enumerate(look.elements):
                if index in names:
                    continue
                box = element.reference_box if element.state != "only in render" else None
                taken = {*names.values(), *(other.name for other in known if box)}
                names[index] = _unused(element.name, taken)
                if box and element.kind:
                    known.append(Element(names[index], element.kind, "both", reference_box=box, box=box))
            files.write_json(self._path, msgspec.to_builtins(_Room(known)))
            return replace(
                look, elements=tuple(replace(e, name=names[i]) for i, e in enumerate(look.elements))
            )
        return look


def box_named(name: str, known: Sequence[Element]) -> Box | None:
    """With a margin for the frame. A part of a name will do, where only one element has it."""
    wanted = _words(name)
    alike = [e for e in known if _words(e.name) == wanted] or [
        e for e in known if wanted and wanted <= _words(e.name)
    ]
    if len(alike) > 1:
        raise InputError(f'"{name}" could be {" or ".join(f"the {element.name}" for element in alike)}')
    return _grown(alike[0].box) if alike else None


def _known_names(seen: Sequence[Element], known: Sequence[Element]) -> dict[int, str]:
    """By index in `seen`. The best overlaps are matched first, and each name is given once."""
    overlaps = [
        (_likeness(element, other), index, other.name)
        for index, element in enumerate(seen)
        for other in known
        if element.state != "only in render"
        and (element.kind == other.kind or (element.kind in _PASSAGES and other.kind in _PASSAGES))
    ]
    names: dict[int, str] = {}
    for overlap, index, name in sorted(overlaps, reverse=True):
        if overlap >= SAME_PLACE and index not in names and name not in names.values():
            names[index] = name
    return names


def _likeness(seen: Element, known: Element) -> float:
    """The IoU of their boxes. Under one name any overlap will do: furniture may hide most of a thing."""
    one, other = _grown(seen.reference_box or seen.box), _grown(known.box)
    shared = shared_area(one, other)
    overlap = shared / (area(one) + area(other) - shared)
    return overlap + SAME_PLACE if shared and _words(seen.name) == _words(known.name) else overlap


def _grown(box: Box) -> Box:
    left, top, right, bottom = (
        round(side + way * MARGIN, 3) for side, way in zip(box, (-1, -1, 1, 1), strict=True)
    )
    return clipped((left, top, right, bottom))


def _unused(name: str, used: set[str]) -> str:
    return next(
        n for n in (name, *(f"{name} ({number})" for number in range(2, len(used) + 3))) if n not in used
    )


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"the", "a", "on", "in", "at", "of"}
