"""The page on which a designer goes through the renders, and accepts or rejects each."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.report.album import Picture
from validate_layout.common.report.page import without_folders, write_page
from validate_layout.model.decision import Decision, DecisionsFile, PageDecision
from validate_layout.model.result import Result, Unusable
from validate_layout.present.report.checked import ASPECT_WORDS, checked
from validate_layout.present.report.pictures import Pictures, Shown, tone_of
from validate_layout.present.report.rooms import Letterhead, by_room, is_proposal, today
from validate_layout.present.words import label_of, reviewer_of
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
class Card:
    id: str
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
    undecided: dict[str, Any]  # its entry in the file of decisions, but for verdict and reason
    storage_key: str
    is_recorded: bool  # her decision on it


@dataclass(frozen=True)
class Room:
    name: str
    photo: Picture | None
    cards: Sequence[Card]
    has_proposal: bool


def write_designer_page(
    path: Path,
    results: Sequence[Result],
    errors: Sequence[Unusable],
    letterhead: Letterhead,
    decisions: DecisionsFile,
) -> None:
    """`decisions` is the file that the page saves, still without any."""
    pictures = Pictures(len(results), with_findings=True)
    rooms: list[Room] = []
    for reference, ranked in by_room(results).items():
        cards = [
            _card(f"render-{len(rooms) + 1}-{rank}", result, _shown(pictures, result))
            for rank, result in enumerate(ranked, 1)
        ]
        photo = pictures.photo_thumbnail() if any(card.shown for card in cards) else None
        rooms.append(Room(reference.stem, photo, cards, any(map(is_proposal, ranked))))
    write_page(
        path,
        Path(__file__).with_name("designer.html"),
        title=letterhead.title_for("layout check"),
        date=today(),
        rooms=rooms,
        errors=[(without_folders(unusable.id), _cause(unusable)) for unusable in errors],
        decisions=msgspec.to_builtins(decisions),
    )


def _shown(pictures: Pictures, result: Result) -> Shown | None:
    try:
        return pictures.of(result)
    except InputError as error:
        console.warn(f"the report has no pictures of {label_of(result)}: {error}")
        return None


def _card(id: str, result: Result, shown: Shown | None) -> Card:
    name = without_folders(label_of(result))
    undecided = PageDecision(name, result.reference_sha256, result.render_sha256, "", "", result.scope)
    # Once a decision is recorded, the next page starts from it and not from what the browser kept.
    recorded = [review.id for review in result.reviews or () if isinstance(review, Decision)]
    about = ascii((result.reference_sha256, result.render_sha256, result.scope, recorded))
    figures = {key: getattr(result, key) for key in NUMBERS if getattr(result, key) is not None}
    return Card(
        id,
        name.removeprefix(f"{Path(result.reference or '').stem}/"),
        *_badge(result),
        shown=shown,
        findings=[(tone_of(finding), finding.text) for finding in result.findings],
        lines=_lines(result, shown),
        kept=", ".join(checked(result).kept),
        advice="" if _is_the_designers_turn(result) else result.recommendation,
        prompt_hint=result.prompt_hint,
        question=listed(["the layout", *(ASPECT_WORDS[aspect] for aspect in result.keep)])
        + ", outside what is ignored" * bool(result.ignore),
        numbers=[
            (NUMBERS[key][0], f"{value:.0f}%" if key.endswith("_pct") else f"{value:.2f}", NUMBERS[key][1])
            for key, value in figures.items()
        ],
        undecided=msgspec.to_builtins(undecided),
        is_recorded=result.is_decided,
        storage_key="validate-layout:" + hashlib.sha256(about.encode()).hexdigest()[:32],
    )


def _badge(result: Result) -> tuple[str, str]:
    if result.is_decided:
        return ("You accepted it", "good") if result.overall == "PASS" else ("You rejected it", "bad")
    if result.unedited:
        return "Only the photo again", "plain"
    if result.overall == "PASS":
        return ("Layout kept", "good") if result.looked else ("Measured as kept", "note")
    if result.overall == "REVIEW":
        return "To be checked", "doubt"
    if not result.is_a_render:
        return "Not usable as it is", "bad"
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
        lines = [f"Your reason: {review.reason}"]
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
