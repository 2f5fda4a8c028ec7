"""What may be said of a render's check, in a client's words: only what was checked, and by what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from validate_layout.common.boxes import WHOLE_PICTURE, area, place
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.frames import carried, shared_view, trusted_alignment
from validate_layout.model.look import Look
from validate_layout.model.result import Result
from validate_layout.present.wishes import granted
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
_NO_DIFFERENCE = (
    "hidden",
    "blocked",
    "artifact",
    "unsure",
    "as_requested",
    "request_open",
    "request_unclear",
)
_OF_THE_SHELL = ("structure_", "opening_", "plane_")  # how the kinds begin that measuring can put a place to
_NUMBERED = re.compile(r" \(\d+\)$")


@dataclass(frozen=True)
class Checked:
    badge: str
    tone: str
    by: str  # a sentence
    kept: Sequence[str] = ()
    unchanged: str = ""  # a sentence on the aspects that were held
    differences: Sequence[str] = ()  # sentences
    limits: Sequence[str] = ()  # sentences
    requested: Sequence[tuple[str, str]] = ()  # an element, and what became of it


def is_staged(result: Result) -> bool:
    """Its reader is then a buyer, and the room is not hers."""
    return result.profile == "listing"


def checked(result: Result, studio: str = "") -> Checked:
    """For a PASS."""
    photo = "the original photo" if is_staged(result) else "your photo"
    looks = [each for each in result.reviews or () if isinstance(each, Look)] if result.elements else []
    looks = [look for look in looks if look.elements]
    # A designer's PASS clears the result's findings, but makes nothing kept.
    findings = result.overruled or result.findings
    seen = [finding for finding in findings if finding.source == "seen"]
    kept, unseen, aspects = _seen(result, looks, seen) if looks else ([], [], [])
    sentences = [_by_whom(looks, photo)] if looks and (kept or aspects or not result.is_decided) else []
    if result.is_decided:
        badge, tone = "Approved", "good"
        someone = "the advertiser" if is_staged(result) else "your designer"
        sentences.append(f"Approved by {(studio or someone).rstrip('.')}.")
    elif result.expect:
        badge, tone = "Changed as asked", "good"
    elif result.looked:
        badge, tone = "Layout kept", "good"
    else:
        badge, tone = "Measured only", "plain"
        sentences.append(f"It passed an automatic comparison with {photo}.")
    unchanged = (
        f"No change was seen in {listed([ASPECT_WORDS[a] for a in aspects], 'or')}." if aspects else ""
    )
    limits = [*_doubts(result, findings), *_limits(result, unseen, photo)]
    if not looks:
        parts = listed(["walls", "windows", "doors", *(ASPECT_WORDS[aspect] for aspect in result.keep)])
        limits.insert(0, f"Not checked one by one, so they may differ from {photo}: {parts}.")
    differences, requested = _differences(findings), granted(result)
    if is_staged(result):  # a buyer asked for nothing, and must be told that the room is not so
        differences += [f"The {name}: {change} in this picture." for name, change in requested]
        requested = []
    as_asked = [(_plain(name, result), f"{change.capitalize()}, as you asked") for name, change in requested]
    return Checked(badge, tone, " ".join(sentences), kept, unchanged, differences, limits, as_asked)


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


def _differences(findings: Sequence[Finding]) -> list[str]:
    """All that is known to differ, also where that was allowed: a hob on another wall has its price."""
    sentences = []
    for finding in findings:
        if finding.doubt or finding.kind in _NO_DIFFERENCE:
            continue
        if finding.source == "seen":
            sentences.append(finding.text.replace("the render", "this picture"))
        elif finding.severity >= DAMNING:
            sentences.append(f"An automatic comparison found {_measured(finding)}.")
    return list(dict.fromkeys(sentences))


def _measured(finding: Finding) -> str:
    if finding.kind == "mirrored":
        return "that this is a mirror image of the room"
    if finding.box == WHOLE_PICTURE or not finding.kind.startswith(_OF_THE_SHELL):
        return "that the picture does not match the photo"
    change = {"removed": "is gone", "added": "is new"}.get(finding.change or "", "has changed")
    return f"that a window, a door or an edge of a wall {place(finding.box)} {change}"


def _doubts(result: Result, findings: Sequence[Finding]) -> list[str]:
    """What was still in doubt when the designer accepted it."""
    names = []
    for finding in findings:
        is_measured = finding.source == "measured" and finding.kind.startswith(_OF_THE_SHELL)
        if (
            finding.doubt
            or finding.kind in ("unsure", "request_open", "request_unclear")
            or (is_measured and DOUBTFUL <= finding.severity < DAMNING)
        ):
            where = "the layout" if finding.box == WHOLE_PICTURE else f"the room {place(finding.box)}"
            name = finding.name and f"the {_plain(finding.name, result)}"
            names.append(name or ASPECT_WORDS.get(finding.element or "", where))
    return [f"The check could not confirm {listed(list(dict.fromkeys(names)), 'or')}."] if names else []


def _plain(name: str, result: Result) -> str:
    """Without the "(2)" that tells it from a namesake, unless that one was seen too."""
    bare = _NUMBERED.sub("", name)
    return bare if sum(_NUMBERED.sub("", e.name) == bare for e in result.elements) == 1 else name


def _by_whom(looks: Sequence[Look], photo: str) -> str:
    if all(look.blind is False for look in looks):
        return f"Compared with {photo} by the AI assistant that worked on it."
    return f"Compared with {photo} by an AI model."


def _limits(result: Result, unseen: Sequence[str], photo: str) -> list[str]:
    limits = [f"Out of sight, so not checked: {listed(unseen)}."] if unseen else []
    if result.ignore:
        limits.append("A part of the room was left out of the check, and may differ.")
    if result.framing.kind == "reframed" and result.framing.visible_share < _MOSTLY_IN_VIEW:
        limits.append(f"The picture shows only a part of {photo}; the rest was not checked.")
    alignment = trusted_alignment(result)
    if alignment and area(carried(shared_view(alignment), alignment)) < _MOSTLY_IN_VIEW:
        limits.append(f"The picture reaches beyond {photo}; that part was not checked.")
    free = [
        ASPECT_WORDS[aspect] for aspect in (*_SURFACES, "cabinets", "fixtures") if aspect not in result.keep
    ]
    if not set(_SURFACES) & set(result.keep):
        free[: len(_SURFACES)] = ["floors", "finishes"]
    if free:
        limits.append(f"Not checked, and free to differ: {listed(free)}.")
    return limits
