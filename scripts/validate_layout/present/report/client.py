"""The page for a client or a buyer: the renders that passed, with no numbers or advice."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from validate_layout.common.errors import InputError
from validate_layout.common.report.page import Page, filled
from validate_layout.common.report.viewer import Viewer
from validate_layout.model.result import Result
from validate_layout.present.report.checked import Checked, checked, is_staged
from validate_layout.present.report.headings import distinct, telling_words
from validate_layout.present.report.logo import logo_uri
from validate_layout.present.report.pictures import Pictures
from validate_layout.present.report.rooms import Letterhead, by_room, how_to_settle, today, why_held_back
from validate_layout.present.words import label_of


@dataclass(frozen=True)
class Proposal:
    name: str
    caption: str
    viewer: Viewer
    checked: Checked
    is_staged: bool


def page(results: Sequence[Result], references: Sequence[Path], letterhead: Letterhead) -> Page:
    """`references` are all the rooms that the client may expect. It warns of whatever she won't find."""
    pictures = Pictures(sum(not why_held_back(result) for result in results), with_findings=False)
    shown: dict[Path, list[tuple[Result, Viewer]]] = {}
    warnings = []
    for reference, ranked in by_room(results, references).items():
        for result in ranked:
            if why := why_held_back(result):
                warnings += [f"left out {label_of(result)}, since {why}"] if result.overall != "FAIL" else []
                continue
            try:
                viewer = pictures.of(result, letterhead.label if is_staged(result) else None).viewer
                shown.setdefault(reference, []).append((result, viewer))
            except InputError as error:
                warnings.append(f"left out {label_of(result)}: {error}")
        if reference not in shown:
            warnings.append(f"nothing to show for {reference.name}")
    warnings += how_to_settle(results)
    if unseen := [label_of(result) for room in shown.values() for result, _ in room if not result.looked]:
        warnings.append(f"shows renders that passed but that nobody has reviewed: {', '.join(unseen)}")
    logo = ""
    try:
        logo = logo_uri(letterhead.logo) if letterhead.logo else ""
    except InputError as error:
        warnings.append(f"no logo: {error}")
    names = [letterhead.headings.get(reference) or telling_words(reference.stem) for reference in shown]
    is_listing = bool(results) and all(map(is_staged, results))
    html = filled(
        Path(__file__).with_name("client.html"),
        title=letterhead.title_for("virtual staging" if is_listing else "design proposals"),
        studio=letterhead.studio,
        logo=logo,
        date=today(),
        rooms=[
            (name, _proposals(of_room, name, letterhead))
            for name, of_room in zip(distinct(names, "Room"), shown.values(), strict=True)
        ],
        names_rooms=len(shown) > 1 or any(names),
        is_listing=is_listing,
        label=letterhead.label,
    )
    return Page(html, tuple(warnings))


def _proposals(shown: Sequence[tuple[Result, Viewer]], room: str, letterhead: Letterhead) -> list[Proposal]:
    renders = [Path(result.render or "") for result, _ in shown]
    headings = [
        letterhead.headings.get(render) or _heading(result, room)
        for render, (result, _) in zip(renders, shown, strict=True)
    ]
    names = distinct(headings, "Furnished" if is_staged(shown[0][0]) else "Proposal")
    return [
        Proposal(
            name,
            letterhead.captions.get(render, ""),
            viewer,
            checked(result, letterhead.studio),
            is_staged(result),
        )
        for name, render, (result, viewer) in zip(names, renders, shown, strict=True)
    ]


def _heading(result: Result, room: str) -> str:
    """From the names of its file and its folders, or else from the tag that says its style."""
    photo = telling_words(Path(result.reference or "").stem)
    parts = (telling_words(part, photo or room) for part in PurePosixPath(label_of(result)).parts)
    return ", ".join(dict.fromkeys(filter(None, parts))) or telling_words(result.tags.get("style", ""))
