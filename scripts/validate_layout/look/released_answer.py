"""Checks a reviewer's answer, and says it again in terms of the photo and the render."""

import re
from collections.abc import Mapping
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.packet import Key

VERDICTS = {"same": "PASS", "different": "FAIL", "unsure": "REVIEW"}
NAMES = {"reference": "the photo", "render": "the render"}
CHANGES = {
    "only in reference": "removed",
    "only in render": "added",
    "larger in reference": "smaller",
    "larger in render": "larger",
    "hidden in reference": "uncovered",
    "hidden in render": "hidden",
    "moved": "moved",
    "replaced": "replaced",
}
HARMLESS = ("hidden", "uncovered")
# "A" is also a word: at the start of a sentence it is a label only before a verb or "and".
_LABEL = re.compile(
    r"(?:\b(?i:picture|image) )?(?:\[([AB])\]|\b(B)\b|(?<=[a-z,;] )(A)\b(?!-)"
    r"|\b(A)(?='s| (?:and|has|is|shows|lacks|keeps)\b))"
)


def interpret(answer: Mapping[str, Any], key: Key, *, keep_furniture: bool = False) -> dict[str, Any]:
    """The fields of a `review`. Raises InputError, with what to put right, for a malformed answer."""
    shell = _word(answer.get("shell"))
    if shell not in VERDICTS:
        raise InputError('"shell" must be "same", "different" or "unsure"')
    reason = _unblind(_text(answer, "reason"), key)
    places = _places(answer, key)
    differences = [_difference(item, key) for item in _objects(answer, "differences")]
    fixtures = [_unblind(name, key) for name in _fixtures(answer)]

    verdict = VERDICTS[shell]
    if verdict == "PASS" and (faults := [d["what"] for d in differences if d["is_fault"]]):
        verdict = "REVIEW"
        reason += f" The reviewer called the shell the same, yet listed a change: {'; '.join(faults)}."
    if keep_furniture and verdict != "FAIL":
        furniture = _word(answer.get("furniture"))
        if furniture not in ("same", "rearranged"):
            raise InputError('"furniture" must be "same" or "rearranged"')
        if furniture == "rearranged" or fixtures:
            verdict = "FAIL"
            reason += " The furniture was to stay in place, and did not."
    if fixtures:
        reason += f" Fixtures moved: {', '.join(fixtures)}."
    return {
        "verdict": verdict,
        "reason": reason[0].upper() + reason[1:],
        "differences": differences,
        "fixtures_moved": fixtures,
        "places": places,
    }


def _places(answer: Mapping[str, Any], key: Key) -> list[dict[str, Any]]:
    """A verdict without the descriptions is the quick glance that the prompt is there to prevent."""
    described = {_place_number(item): item for item in _objects(answer, "places")}
    places = []
    for number, place in enumerate(key.places, start=1):
        if number not in described:
            raise InputError(
                f'"places" must describe each of places 1 to {len(key.places)}; {number} is missing'
            )
        seen = {
            role: _unblind(_text(described[number], label, f" of place {number}"), key)
            for label, role in key.roles.items()
        }
        places.append({**place, **seen})
    return places


def _difference(item: Mapping[str, Any], key: Key) -> dict[str, Any]:
    how = _word(item.get("how"))
    how = re.sub(r"\b[ab]$", lambda label: key.roles[label[0].upper()], how)
    if how not in CHANGES:
        forms = '"only in", "larger in" or "hidden in" with A or B, "moved" or "replaced"'
        raise InputError(f'each "how" in "differences" must be {forms}')
    number = _place_number(item)
    box = key.places[number - 1]["box"] if 1 <= number <= len(key.places) else None
    what = _unblind(_text(item, "what", " of a difference"), key)
    return {"what": what, "change": CHANGES[how], "is_fault": CHANGES[how] not in HARMLESS, "box": box}


def _fixtures(answer: Mapping[str, Any]) -> list[str]:
    names = answer.get("fixtures_moved") or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError('"fixtures_moved" must be a list of names')
    return [name for name in names if _word(name) not in ("", "none")]


def _objects(answer: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    items = answer.get(name) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f'"{name}" must be a list of objects')
    return items


def _text(item: Mapping[str, Any], name: str, where: str = "") -> str:
    text = item.get(name)
    if not isinstance(text, str) or not text.strip(". \t\r\n…"):
        raise InputError(f'"{name}"{where} must be some words')
    return text


def _place_number(item: Mapping[str, Any]) -> int:
    digits = re.search(r"\d{1,3}", str(item.get("place")))
    return int(digits[0]) if digits else 0


def _word(value: Any) -> str:
    return " ".join(re.sub(r"[\W_]", " ", value).lower().split()) if isinstance(value, str) else ""


def _unblind(text: str, key: Key) -> str:
    def name(match: re.Match[str]) -> str:
        words = NAMES[key.roles[next(filter(None, match.groups()))]]
        return words.capitalize() if match.string[: match.start()].endswith(". ") else words

    return _LABEL.sub(name, " ".join(text.split()))
