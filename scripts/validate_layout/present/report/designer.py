"""The page on which a designer goes through the renders, and accepts or rejects each."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from validate_layout.common.errors import InputError
from validate_layout.common.report.album import Picture
from validate_layout.common.report.page import Page, filled, without_folders
from validate_layout.model.decision import NO_REASON, Decision, DecisionsFile, PageDecision
from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.result import Result, Unusable
from validate_layout.present.report.checked import ASPECT_WORDS, checked
from validate_layout.present.report.pictures import Pictures, Shown, tone_of
from validate_layout.present.report.rooms import Letterhead, by_room, today, why_held_back
from validate_layout.present.words import label_of, reviewer_of
from validate_layout.verdict.seen import is_another_room
from validate_layout.verdict.seen_words import listed

FRAMINGS = {
    "reframed": "Framed differently: the slider shows only what both pictures share.",
    "moved": "Seen from another viewpoint, so it can't be laid over the photo.",
    "mirrored": "A mirror image of the room.",
}
NUMBERS = {
    "layout_score": ("Layout score", "How well the room's structure is kept, from 0 to 1, in any style."),
    "depth_ssim": ("Depth SSIM", "How alike the two depth maps are. 1 is identical."),
    "ssim_score": ("Grey SSIM", "How alike the pictures are in grey. A new style alone lowers it."),
    "edge_iou": ("Edge IoU", "The share of edges on the same pixels. Low is usual in a restyle."),
    "pixels_changed_pct": ("Pixels changed", "How much was repainted. High is usual in a restyle."),
}


@dataclass(frozen=True)
class Served:
    """For a page that an app serves. It may call no server but its own.

    Each decision is posted as JSON, in the form of a PageDecision, and may arrive twice. Any status but 2xx
    is shown as a failure, with the text under `message`, `detail` or `error` of a JSON answer.
    """

    address: str  # to post a decision to
    headers: Mapping[str, str] = field(default_factory=dict)
    back: str = ""  # the address of the app's own page
    remedies: Mapping[str, str] = field(default_factory=dict)  # links to mask and prompt, by `Result.render`


@dataclass(frozen=True)
class Card:
    id: str  # by content, so that a reload opens the same render after the ranking has changed
    name: str
    badge: str
    tone: str
    shown: Shown | None
    findings: Sequence[tuple[str, str]]  # tone and text
    lines: Sequence[str]
    kept: str
    advice: str
    prompt_hint: str
    question: str  # what accepting it vouches for
    numbers: Sequence[tuple[str, str, str]]
    recorded: dict[str, Any]  # her decision, as an entry of the file of decisions; its verdict may be empty
    storage_key: str
    needs_her: bool  # whenever she has given no decision
    is_design: bool  # and not the photo again
    remedy: str


@dataclass(frozen=True)
class Room:
    name: str
    photo: Picture | None
    cards: Sequence[Card]
    has_proposal: bool


def page(
    results: Sequence[Result],
    errors: Sequence[Unusable],
    letterhead: Letterhead,
    saving: DecisionsFile | Served,
) -> Page:
    """`saving` is the file that the page saves, still empty, or else the app that takes the decisions."""
    served = saving if isinstance(saving, Served) else None
    how = {"file": msgspec.to_builtins(saving)}
    if served:
        how = {"address": served.address, "headers": dict(served.headers), "made": time.time()}
    pictures = Pictures(len(results), with_findings=True)
    rooms: list[Room] = []
    warnings = []
    for reference, ranked in by_room(results).items():
        cards = []
        for result in map(_with_what_was_accepted, ranked):
            try:
                shown = pictures.of(result)
            except InputError as error:
                shown = None
                warnings.append(f"no pictures of {label_of(result)}: {error}")
            remedy = served.remedies.get(result.render or "", "") if served else ""
            cards.append(_card(result, shown, letterhead.project, remedy))
        photo = pictures.photo_thumbnail() if any(card.shown for card in cards) else None
        name = letterhead.headings.get(reference) or reference.stem
        rooms.append(Room(name, photo, cards, not all(map(why_held_back, ranked))))
    html = filled(
        Path(__file__).with_name("designer.html"),
        title=letterhead.title_for("layout check"),
        date=today(),
        rooms=rooms,
        errors=[(without_folders(unusable.id), _cause(unusable)) for unusable in errors],
        served=served,
        saving={**how, "known": _storage_key(letterhead.project)},
    )
    return Page(html, tuple(warnings))


def anchor_of(result: Result) -> str:
    """After a `#` in the page's address, it opens this render."""
    content, name = (result.reference_sha256, result.render_sha256), without_folders(label_of(result))
    return f"render-{_digest([content, name, result.result_file and Path(result.result_file).name])[:10]}"


def _with_what_was_accepted(result: Result) -> Result:
    """She may change her mind, so she still sees what her PASS set aside."""
    if result.overruled is None:
        return result
    return replace(result, findings=tuple(filter(_is_worth_keeping, result.overruled)))


def _is_worth_keeping(finding: Finding) -> bool:
    return finding.source == "seen" or finding.severity >= DOUBTFUL


def _card(result: Result, shown: Shown | None, project: str, remedy: str) -> Card:
    name = without_folders(label_of(result))
    content = result.reference_sha256, result.render_sha256
    figures = {key: getattr(result, key) for key in NUMBERS if getattr(result, key) is not None}
    return Card(
        anchor_of(result),
        name.removeprefix(f"{Path(result.reference or '').stem}/"),
        *badge_of(result),
        shown=shown,
        findings=[(tone_of(finding), finding.text) for finding in result.findings],
        lines=_lines(result, shown),
        kept=", ".join(checked(result).kept) if result.overall == "PASS" else "",
        advice="" if _is_the_designers_turn(result) else result.recommendation,
        prompt_hint=result.prompt_hint,
        question=listed(["the layout", *(ASPECT_WORDS[aspect] for aspect in result.keep)])
        + ", outside what is ignored" * bool(result.ignore)
        + f", with {listed([f'the {r.name} {r.change}' for r in result.requests])}" * bool(result.expect),
        numbers=[
            (NUMBERS[key][0], f"{value:.0f}%" if key.endswith("_pct") else f"{value:.2f}", NUMBERS[key][1])
            for key, value in figures.items()
        ],
        recorded=msgspec.to_builtins(_recorded(result, name)),
        storage_key=_storage_key([project, content, result.scope]),
        needs_her=bool(shown) and not result.unedited and (result.overall == "REVIEW" or result.is_decided),
        is_design=not result.unedited,
        remedy=remedy,
    )


def _recorded(result: Result, name: str) -> PageDecision:
    """Its time tells the page which is later: this, or what the browser has kept."""
    entry = PageDecision(name, result.reference_sha256, result.render_sha256, "", "", result.scope, 0.0)
    for each in result.reviews or ():
        if isinstance(each, Decision) and each.verdict == "OPEN":
            entry = replace(entry, time=each.time)
        elif isinstance(each, Decision) and result.review and each.id == result.review.id:
            reason = "" if each.reason in NO_REASON.values() else each.reason
            entry = replace(entry, verdict=each.verdict, reason=reason, time=each.time)
    return entry


def _storage_key(about: object) -> str:
    return f"validate-layout:{_digest(about)}"


def _digest(about: object) -> str:
    return hashlib.sha256(ascii(about).encode()).hexdigest()[:32]


def badge_of(result: Result) -> tuple[str, str]:
    """What the check says. The page shows her own decision in its place, for as long as there is one."""
    if result.is_decided:
        return "Taken back", "doubt"
    if result.unedited:
        return "Only the photo again", "plain"
    if result.overall == "PASS":
        if result.expect:
            return "Changed as asked", "good"
        return ("Layout kept", "good") if result.looked else ("Measured as kept", "note")
    if result.overall == "REVIEW":
        return "To be checked", "doubt"
    if not result.is_a_render:
        return "Not usable as it is", "bad"
    if result.findings and is_another_room(result.findings[0]):
        return "Another room", "bad"
    if result.findings and result.findings[0].kind == "request_missed":
        return "Not as asked", "bad"
    is_a_finish = bool(result.findings) and result.findings[0].what is not None
    return "Not as in the photo" if is_a_finish else "Layout changed", "bad"


def _is_the_designers_turn(result: Result) -> bool:
    """The advice then speaks of "the user", which reads wrongly on the user's own page."""
    return result.is_decided or result.overall == "REVIEW"


def _lines(result: Result, shown: Shown | None) -> list[str]:
    review = result.review
    if review is None:
        lines = [f"Measured from {result.basis}; nobody has looked."]
    elif review.is_decision:
        lines = []
    else:
        lines = [f"Looked at by {reviewer_of(review)}: {review.reason}"]
    if shown is None:
        lines.append("Its pictures have changed or gone since they were measured.")
    elif shown.viewer.overlay is None and result.framing.kind not in ("moved", "mirrored"):
        lines.append("It could not be lined up with the photo.")
    else:
        lines.append(FRAMINGS.get(result.framing.kind, ""))
    return [line for line in (*lines, result.reopened) if line]


def _cause(unusable: Unusable) -> str:
    cause = unusable.error
    for path in filter(None, (unusable.render, unusable.reference)):
        cause = cause.replace(str(path), path.name)
    return without_folders(cause)
