"""A change that was asked for. Needs no library, so that `--help` can list the words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from validate_layout.common.errors import InputError

WHOLE_CHANGES = ("added", "removed", "replaced")  # beside one of these, no other change can be seen
CHANGES = (*WHOLE_CHANGES, "moved", "larger", "smaller", "wider", "narrower", "taller", "shorter")
GROWING, SHRINKING = ("larger", "wider", "taller"), ("smaller", "narrower", "shorter")
_CAN_BE_BOTH = ({"wider", "shorter"}, {"narrower", "taller"})
_EXAMPLE = "'window on the left wall: larger'"


@dataclass(frozen=True)
class Request:
    name: str  # the user's words for an element, as they stand after "the"
    change: str  # one of CHANGES

    def __str__(self) -> str:
        return f"{self.name}: {self.change}"

    @property
    def words(self) -> frozenset[str]:
        return words_of(self.name)


def words_of(name: str) -> frozenset[str]:
    """Those that tell one name from another."""
    return frozenset(re.findall(r"\w+", name.casefold())) - {"the", "a", "an", "on", "in", "at", "of"}


def requests_of(expect: object) -> tuple[Request, ...]:
    """From one text or a list of them. A text may hold several, with `;` or a new line between."""
    if isinstance(expect, str | Request | None):
        expect = [expect] if expect else []
    given = list(expect) if isinstance(expect, Iterable) else [expect]
    if not all(isinstance(each, str | Request) for each in given):
        raise InputError(f"expect takes a list of texts, such as [{_EXAMPLE}]")
    texts = (text for each in given for text in re.split(r"[;\n]", str(each)) if text.strip())
    requests = tuple({(each.words, each.change): each for each in map(_request, texts)}.values())
    for one, other in combinations(requests, 2):
        if one.words == other.words and _exclude_each_other({one.change, other.change}):
            raise InputError(f"the {one.name} can't be both {one.change} and {other.change}")
    return requests


def updated(earlier: Iterable[Request], newer: Iterable[Request]) -> tuple[Request, ...]:
    """A newer request takes the place of earlier ones with the same name."""
    newer = tuple(newer)
    return (*(old for old in earlier if all(old.words != new.words for new in newer)), *newer)


def _request(text: str) -> Request:
    name, _, change = " ".join(text.split()).rpartition(":")
    name, change = re.sub(r"(?i)^(the|an?) ", "", name.strip()), change.strip(" .").lower()
    if not words_of(name) or not name.isprintable():
        raise InputError(f"{text.strip()!r} is no request: write NAME: CHANGE, such as {_EXAMPLE}")
    if change not in CHANGES:
        raise InputError(f"{change!r} is no change that can be asked for; choose from {', '.join(CHANGES)}")
    if ":" in name:
        raise InputError(f"{text.strip()!r} holds more than one request: put a semicolon between them")
    return Request(name, change)


def _exclude_each_other(both: set[str]) -> bool:
    are_opposed = bool(both & set(GROWING) and both & set(SHRINKING)) and both not in _CAN_BE_BOTH
    return are_opposed or bool(both & set(WHOLE_CHANGES))
