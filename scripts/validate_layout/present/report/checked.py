"""What may be said of a render's check, in a client's words: only what was checked, and by what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from validate_layout.look.views import trusted_alignment
from validate_layout.measure.align.transform import visible_share
from validate_layout.model.finding import DAMNING, Finding
from validate_layout.model.result import Result
from validate_layout.model.review import Look, Review
from validate_layout.verdict.in_force import ignored_share, in_force, unseen_part
from validate_layout.verdict.seen import MOSTLY, seen_findings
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
    standing = in_force(result.reviews or (), result.question)
    review = standing.look if result.looked else None
    # From the look itself: a designer's PASS clears the result's findings, but makes nothing kept.
    findings = seen_findings(review.look, result.question) if review and review.look else []
    kept, unseen, aspects = _seen(result, review, findings) if review else ([], [], [])
    sentences = [_by_whom(review)] if review and (kept or aspects or not standing.decision) else []
    if standing.decision:
        badge, tone = "Approved", "good"
        sentences.append(f"Approved by {(studio or 'your designer').rstrip('.')}.")
    elif review:
        badge, tone = "Layout kept", "good"
    else:
        badge, tone = "Measured only", "plain"
        sentences.append("It passed an automatic comparison with your photo. No single part was checked.")
    unchanged = (
        f"No change was seen in {listed([ASPECT_WORDS[a] for a in aspects], 'or')}." if aspects else ""
    )
    limits = [
        *(_differences(review.look, findings) if review and review.look else ()),
        *_limits(result, unseen),
    ]
    return Checked(badge, tone, " ".join(sentences), kept, unchanged, limits)


def _seen(
    result: Result, review: Review, findings: Sequence[Finding]
) -> tuple[list[str], list[str], list[str]]:
    """The elements that were kept, those that were out of sight, and the aspects that were kept."""
    assert review.look
    look, question = review.look, result.question
    faulted = {finding.name for finding in findings}
    elements = [element for element in look.elements if ignored_share(element.box, question) < MOSTLY]
    kept = [_plain(e.name, look) for e in elements if e.state == "both" and e.name not in faulted]
    unseen = [_plain(e.name, look) for e in elements if e.state in _OUT_OF_SIGHT]
    changed = {change.aspect for change in look.changes}
    if unseen_part(review.asked or question, question):  # it speaks only of the part that it was shown
        changed.update(result.keep)
    aspects = [aspect for aspect in result.keep if aspect in look.aspects and aspect not in changed]
    return (kept, unseen, aspects) if look.shell == "same" or faulted - {None} else ([], unseen, [])


def _differences(look: Look, findings: Sequence[Finding]) -> list[str]:
    """What the designer accepted although a look found it changed."""
    faults = (finding for finding in findings if finding.severity >= DAMNING)
    names = [
        f"the {_plain(f.name, look)}" if f.name else ASPECT_WORDS.get(f.element or "", "the layout")
        for f in faults
    ]
    return [f"Not as in your photo: {listed(list(dict.fromkeys(names)))}."] if names else []


def _plain(name: str, look: Look) -> str:
    """Without the "(2)" that tells it from a namesake, unless that one is in this look too."""
    bare = _NUMBERED.sub("", name)
    return bare if sum(_NUMBERED.sub("", e.name) == bare for e in look.elements) == 1 else name


def _by_whom(review: Review) -> str:
    if review.blind is False:
        return "Compared with your photo by the AI assistant that worked on it."
    return "Compared with your photo by an AI model."


def _limits(result: Result, unseen: Sequence[str]) -> list[str]:
    limits = [f"Out of sight, so not checked: {listed(unseen)}."] if unseen else []
    if result.ignore:
        limits.append("A part of the room was left out of the check, and may differ.")
    if result.framing.kind == "reframed" and result.framing.visible_share < _MOSTLY_IN_VIEW:
        limits.append("The proposal shows only a part of your photo; the rest was not checked.")
    alignment = trusted_alignment(result)
    if alignment and visible_share(np.linalg.pinv(alignment)) < _MOSTLY_IN_VIEW:
        limits.append("The proposal reaches beyond your photo; that part was not checked.")
    free = [
        ASPECT_WORDS[aspect] for aspect in (*_SURFACES, "cabinets", "fixtures") if aspect not in result.keep
    ]
    if not set(_SURFACES) & set(result.keep):
        free[: len(_SURFACES)] = ["floors", "finishes"]
    if free:
        limits.append(f"Not checked, and free to differ: {listed(free)}.")
    return limits
