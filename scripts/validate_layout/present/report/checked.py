"""What may be said of a render's check, in a client's words: only what was checked, and by what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from validate_layout.common.boxes import area
from validate_layout.model.finding import DAMNING, Finding
from validate_layout.model.frames import carried, shared_view, trusted_alignment
from validate_layout.model.look import Look
from validate_layout.model.result import Result
from validate_layout.verdict.seen_words import listed

ASPECT_WORDS = {
    "floor": "flooring",
    "walls": "wall finishes",
    "ceiling": "the ceiling's finish",
    "cabinets": "built-in units",
    "fixtures": "fittings",
    "view": "the view outside",
    "damage": "signs of wear",
    "furniture": "where the furniture stands",
}
_SURFACES = ("floor", "walls", "ceiling")
_OUT_OF_SIGHT = ("hidden in reference", "hidden in render", "out of view")
_MOSTLY_IN_VIEW = 0.9
_NUMBERED = re.compile(r" \(\d+\)$")


@dataclass(frozen=True)
class Checked:
    badge: str
    tone: str
    by: str  # a sentence
    kept: Sequence[str] = ()
    unchanged: str = ""  # a sentence on the aspects that were held
    limits: Sequence[str] = ()  # sentences


def checked(result: Result, studio: str = "") -> Checked:
    """For a result that did not fail."""
    if result.overall != "PASS":
        return Checked(
            "To be checked", "doubt", "It is not yet settled whether this keeps your room as it is."
        )
    looks = [each for each in result.reviews or () if isinstance(each, Look)] if result.elements else []
    looks = [look for look in looks if look.elements]
    # A designer's PASS clears the result's findings, but makes nothing kept.
    findings = [f for f in result.overruled or result.findings if f.source == "seen"]
    kept, unseen, aspects = _seen(result, looks, findings) if looks else ([], [], [])
    sentences = [_by_whom(looks)] if looks and (kept or aspects or not result.is_decided) else []
    if result.is_decided:
        badge, tone = "Approved", "good"
        sentences.append(f"Approved by {(studio or 'your designer').rstrip('.')}.")
    elif result.looked:
        badge, tone = "Layout kept", "good"
    else:
        badge, tone = "Measured only", "plain"
        sentences.append("It passed an automatic comparison with your photo. No single part was checked.")
    unchanged = (
        f"No change was seen in {listed([ASPECT_WORDS[a] for a in aspects], 'or')}." if aspects else ""
    )
    limits = [*_differences(result, findings), *_limits(result, unseen)]
    return Checked(badge, tone, " ".join(sentences), kept, unchanged, limits)


def _seen(
    result: Result, looks: Sequence[Look], findings: Sequence[Finding]
) -> tuple[list[str], list[str], list[str]]:
    """The elements that were kept, those that were out of sight, and the aspects that were kept."""
    faulted = {finding.name for finding in findings if finding.kind != "blocked"}
    elements = [element for element in result.elements if not element.ignored]
    kept = [_plain(e.name, result) for e in elements if e.state == "both" and e.name not in faulted]
    unseen = [_plain(e.name, result) for e in elements if e.state in _OUT_OF_SIGHT]
    changed = {change.aspect for look in looks for change in look.changes}
    is_covered = any(not result.scope.question.beyond(look.scope) for look in looks)
    aspects = [aspect for aspect in result.keep if is_covered and aspect not in changed]
    is_placed = faulted - {None} or not any(f.name is None and f.what is None for f in findings)
    return (kept, unseen, aspects) if is_placed else ([], unseen, [])


def _differences(result: Result, findings: Sequence[Finding]) -> list[str]:
    """What the designer accepted although a look found it changed."""
    faults = (finding for finding in findings if finding.severity >= DAMNING)
    names = [
        f"the {_plain(f.name, result)}" if f.name else ASPECT_WORDS.get(f.element or "", "the layout")
        for f in faults
    ]
    return [f"Not as in your photo: {listed(list(dict.fromkeys(names)))}."] if names else []


def _plain(name: str, result: Result) -> str:
    """Without the "(2)" that tells it from a namesake, unless that one was seen too."""
    bare = _NUMBERED.sub("", name)
    return bare if sum(_NUMBERED.sub("", e.name) == bare for e in result.elements) == 1 else name


def _by_whom(looks: Sequence[Look]) -> str:
    if all(look.blind is False for look in looks):
        return "Compared with your photo by the AI assistant that worked on it."
    return "Compared with your photo by an AI model."


def _limits(result: Result, unseen: Sequence[str]) -> list[str]:
    limits = [f"Out of sight, so not checked: {listed(unseen)}."] if unseen else []
    if result.ignore:
        limits.append("A part of the room was left out of the check, and may differ.")
    if result.framing.kind == "reframed" and result.framing.visible_share < _MOSTLY_IN_VIEW:
        limits.append("The proposal shows only a part of your photo; the rest was not checked.")
    alignment = trusted_alignment(result)
    if alignment and area(carried(shared_view(alignment), alignment)) < _MOSTLY_IN_VIEW:
        limits.append("The proposal reaches beyond your photo; that part was not checked.")
    free = [
        ASPECT_WORDS[aspect] for aspect in (*_SURFACES, "cabinets", "fixtures") if aspect not in result.keep
    ]
    if not set(_SURFACES) & set(result.keep):
        free[: len(_SURFACES)] = ["floors", "finishes"]
    if free:
        limits.append(f"Not checked, and free to differ: {listed(free)}.")
    return limits
