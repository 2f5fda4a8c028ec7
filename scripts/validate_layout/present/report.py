"""The page that a designer keeps, or sends to a client."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import natural_key
from validate_layout.model.result import Result, Unusable
from validate_layout.present.ranking import rank_key
from validate_layout.present.words import label_of

LONG_SIDE = 1440
BADGES = {"PASS": "Layout kept", "REVIEW": "To be checked", "FAIL": "Layout changed"}
TONES = {"PASS": "good", "REVIEW": "doubt", "FAIL": "bad"}
REVIEWERS = {"agent": "A second look", "hosted": "A vision model's look", "user": "The designer's decision"}
FRAMINGS = {
    "reframed": "The render is framed differently; the slider lines it up with the photo.",
    "moved": "The render is seen from another viewpoint, so the two line up only roughly.",
    "mirrored": "The render is a mirror image of the room.",
    "unknown": "The render could not be lined up with the photo.",
}
NUMBERS = (
    (
        "layout_score",
        "Layout score",
        "{:.2f}",
        "How well the room's structure is kept, from 0 to 1, in any style.",
    ),
    ("depth_ssim", "Depth SSIM", "{:.2f}", "How alike the two depth maps are. 1 is identical."),
    ("ssim_score", "Grey SSIM", "{:.2f}", "How alike the pictures are in grey. A new style alone lowers it."),
    ("edge_iou", "Edge IoU", "{:.2f}", "The share of edges on the same pixels. Low is usual in a restyle."),
    (
        "pixels_changed_pct",
        "Pixels changed",
        "{:.0f}%",
        "How much was repainted. High is usual in a restyle.",
    ),
)
FOOTER = (
    "The check covers walls, ceiling, windows, doors and other fixed parts that the photo shows. "
    "It is no survey, and no substitute for measuring the room."
)
_FOLDER = re.compile(r"(?:^|(?<=: ))(?:[A-Za-z]:)?[/\\][^:]*[/\\]")


def write_room_report(
    path: Path, results: Sequence[Result | Unusable], *, client: bool = False, project: str = ""
) -> None:
    """`client` leaves out rejects, errors, numbers and advice. No page holds a folder's path."""
    from validate_layout.common.report import write_report

    judged = [r for r in results if isinstance(r, Result) and not (client and r.overall == "FAIL")]
    rooms: dict[str, list[Result]] = {}
    for result in sorted(judged, key=lambda result: (natural_key(result.reference or ""), rank_key(result))):
        rooms.setdefault(result.reference or "", []).append(result)
    errors = [] if client else [result for result in results if isinstance(result, Unusable)]
    ranked = [result for room in rooms.values() for result in room]
    if client:
        _warn_before_sending(path, ranked)
    subject = "design proposals" if client else "layout check"
    today = datetime.date.today()
    write_report(
        path,
        f"{_as_words(project)}: {subject}" if project else subject.capitalize(),
        _entries(rooms, errors, client),
        count=len(ranked),
        sides=("Photo", "Render"),
        intro=f"{today.day} {today:%B %Y}. Closest to the real room first. Drag across a picture to compare.",
        footer=FOOTER,
        empty="No render keeps the room's layout yet.",
    )


def _warn_before_sending(path: Path, shown: Sequence[Result]) -> None:
    if not shown:
        console.warn(f"{path} shows no render, since none passed")
    if open_reviews := [label_of(r) for r in shown if r.overall == "REVIEW"]:
        console.warn(f"{path} shows renders that are still to be reviewed: {', '.join(open_reviews)}")
    if unseen := [label_of(r) for r in shown if r.overall == "PASS" and not r.review]:
        console.warn(
            f"{path} shows renders that passed but that nobody has reviewed: {', '.join(unseen)}. "
            "Get a second opinion (`review.py packet`) before you send it"
        )


def _as_words(name: str) -> str:
    """`modern_c` is "Modern C" and `living-room` is "Living room"; `mid-century_v2` keeps its hyphen."""
    gaps = r"[_\s]+" if re.search(r"[_\s]", name) else r"(?<!\d)-|-(?!\d)"
    words = [word.upper() if len(word) == 1 else word for word in re.split(gaps, name) if word]
    text = " ".join(words) or name
    return text[:1].upper() + text[1:]


def _entries(rooms: dict[str, list[Result]], errors: Sequence[Unusable], client: bool) -> Iterator[Any]:
    from validate_layout.common.report import Entry
    from validate_layout.present import shown

    for room, ranked in rooms.items():
        reference = None
        for result in ranked:
            entry = _entry(result, Path(room).stem if len(rooms) > 1 or errors else "", client)
            if client:  # the designer's own page keeps the names of the files
                entry = replace(entry, title=_as_words(entry.title), group=_as_words(entry.group))
            try:
                if reference is None:
                    reference = shown.measured_picture(result, "reference", LONG_SIDE)
                render = shown.measured_picture(result, "render", LONG_SIDE)
            except InputError as error:
                console.warn(f"the report has no pictures of {label_of(result)}: {error}")
                yield replace(entry, marks=())
                continue
            # A small photo must not blur a large render.
            side = max(*reference.shape, *render.shape)
            before = shown.resized(reference, reference.shape[1] / reference.shape[0], side)
            after = shown.laid_over(render, before, shown.alignment(result))
            whole = None if result.framing.kind == "same" else render
            yield replace(entry, before=before, after=after, whole=whole)
    for unusable in errors:
        cause = unusable.error
        for path in filter(None, (unusable.render, unusable.reference)):
            cause = cause.replace(str(path), path.name)
        cause = _FOLDER.sub("", cause)  # of a depth map, a pairs file or an output
        yield Entry(unusable.id, badge="Not judged", group="Not judged", lines=[cause])


def _entry(result: Result, room: str, client: bool) -> Any:
    from validate_layout.common.report import Entry, Mark, Number

    review = result.review
    lines = [FRAMINGS.get(result.framing.kind, "")]
    if not client:
        if review:
            lines.append(f"{REVIEWERS.get(review.by, 'A review')}: {review.reason}")
        lines += [result.recommendation, f"Judged from {result.basis}."]

    # Under "Layout kept", doubts about the shell that came to nothing would only worry a client.
    cleared = client and result.overall == "PASS"
    findings = [finding for finding in result.findings if not cleared or "furniture" in finding.kind]
    marks = [Mark(finding.text, finding.box) for finding in findings]
    numbers = [
        Number(name, form.format(getattr(result, key)), meaning)
        for key, name, form, meaning in NUMBERS
        if not client and getattr(result, key) is not None
    ]
    verdict = result.overall
    tone: Any = TONES[verdict]
    return Entry(
        label_of(result),
        badge=BADGES[verdict],
        tone=tone,
        group=room,
        lines=[line for line in lines if line],
        marks=marks,
        numbers=numbers,
    )
