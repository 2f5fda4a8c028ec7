"""The page for a client: the proposals, with no rejects, numbers or advice."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import open_picture
from validate_layout.common.report.album import fitted
from validate_layout.common.report.page import write_page
from validate_layout.common.report.viewer import Viewer
from validate_layout.model.result import Result
from validate_layout.present.report.checked import Checked, checked
from validate_layout.present.report.disclosure import LABEL
from validate_layout.present.report.pictures import Pictures
from validate_layout.present.report.rooms import Letterhead, as_words, by_room, is_proposal, today
from validate_layout.present.words import label_of

LOGO_SIZE = (720, 240)


@dataclass(frozen=True)
class Proposal:
    name: str
    caption: str
    viewer: Viewer
    checked: Checked
    is_staged: bool


def write_client_page(
    path: Path, results: Sequence[Result], references: Sequence[Path], letterhead: Letterhead
) -> None:
    """`references` are all the rooms that the client may expect. Warns of whatever she won't find."""
    pictures = Pictures(sum(map(is_proposal, results)), with_findings=False)
    rooms: list[tuple[str, list[Proposal]]] = []
    shown: list[Result] = []
    for reference, ranked in by_room(results, references).items():
        proposals = []
        for result in filter(is_proposal, ranked):
            try:
                proposals.append(_proposal(result, pictures.of(result).viewer, letterhead))
                shown.append(result)
            except InputError as error:
                console.warn(f"{path} leaves out {label_of(result)}: {error}")
        if proposals:
            rooms.append((as_words(reference.stem), proposals))
        else:
            console.warn(f"{path} has nothing to show for {reference.name}: {_why_empty(ranked)}")
    _warn_before_sending(path, results, shown)
    is_listing = bool(shown) and all(result.profile == "listing" for result in shown)
    write_page(
        path,
        Path(__file__).with_name("client.html"),
        title=letterhead.title_for("virtual staging" if is_listing else "design proposals"),
        studio=letterhead.studio,
        logo=_logo(letterhead.logo) if letterhead.logo else "",
        date=today(),
        rooms=rooms,
        names_rooms=len(rooms) > 1 or bool(letterhead.project),  # a loose photo may be IMG_0412
        staged=LABEL,
    )


def _proposal(result: Result, viewer: Viewer, letterhead: Letterhead) -> Proposal:
    *folders, name = PurePosixPath(label_of(result)).parts or [""]
    room = as_words(Path(result.reference or "").stem).casefold()
    words = [folder for folder in map(as_words, folders) if folder.strip("/") and folder.casefold() != room]
    return Proposal(
        ", ".join([*words, as_words(name)]),
        letterhead.captions.get(result.render, ""),
        viewer,
        checked(result, letterhead.studio),
        is_staged=result.profile == "listing",
    )


def _why_empty(ranked: Sequence[Result]) -> str:
    if not ranked:
        return "this run judged no render of it"
    return "none passed" if all(r.overall == "FAIL" for r in ranked) else "no render of it is a proposal"


def _warn_before_sending(path: Path, results: Sequence[Result], shown: Sequence[Result]) -> None:
    if unedited := [label_of(r) for r in results if r.unedited and r.overall != "FAIL"]:
        console.warn(f"{path} leaves out renders that are only the photo again: {', '.join(unedited)}")
    if open_reviews := [label_of(r) for r in shown if r.overall == "REVIEW"]:
        console.warn(f"{path} shows renders that are still to be reviewed: {', '.join(open_reviews)}")
    if unseen := [label_of(r) for r in shown if r.overall == "PASS" and not r.review]:
        console.warn(
            f"{path} shows renders that passed but that nobody has reviewed: {', '.join(unseen)}. "
            "Get a second opinion (`review.py packet`) before you send it"
        )


def _logo(path: Path) -> str:
    """As a data URI. An <img> runs none of an SVG's scripts."""
    try:
        if path.suffix.lower() == ".svg":
            kind, data = "svg+xml", files.read_bytes(path)
        else:
            fitted(open_picture(path).convert("RGBA"), *LOGO_SIZE).save(saved := io.BytesIO(), "PNG")
            kind, data = "png", saved.getvalue()
    except InputError as error:
        console.warn(f"the page has no logo: {error}")
        return ""
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
