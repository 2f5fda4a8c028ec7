"""A run's pages, with what the project's settings say about them."""

from collections.abc import Sequence
from pathlib import Path

from validate_layout.common import console, files
from validate_layout.common.report.page import Page
from validate_layout.model.result import Result, Unusable
from validate_layout.present.report import client, designer
from validate_layout.present.report.designer import Served
from validate_layout.present.report.disclosure import Label
from validate_layout.present.report.rooms import Letterhead
from validate_layout.run.decisions import blank_decisions
from validate_layout.store.project import Project


def designer_page(
    outcomes: Sequence[Result | Unusable], project: Project | None, served: Served | None = None
) -> Page:
    results, errors = _parted(outcomes)
    saving = served or blank_decisions(results, project)
    return designer.page(results, errors, letterhead_of(project), saving)


def client_page(outcomes: Sequence[Result | Unusable], project: Project | None) -> Page:
    results, errors = _parted(outcomes)
    rooms = project.references() if project else [error.reference for error in errors if error.reference]
    return client.page(results, rooms, letterhead_of(project))


def write_report(
    path: Path, outcomes: Sequence[Result | Unusable], project: Project | None, *, client: bool
) -> None:
    page = client_page(outcomes, project) if client else designer_page(outcomes, project)
    files.write_text(path, page.html)
    for warning in page.warnings:
        console.warn(f"{path}: {warning}")


def letterhead_of(project: Project | None) -> Letterhead:
    if project is None:
        return Letterhead()
    settings = project.settings()
    if not project.is_writable:  # its file still has the names as they were typed
        settings.follow_files(project.references(), project.renders().paths, lambda path: None)
    values, path_of = settings.values, settings.path_of
    headings = {key: tie.heading for key, tie in values.renders.items()}
    headings |= {key: room.heading for key, room in values.rooms.items()}
    return Letterhead(
        project.name,
        _line(values.title),
        _line(values.studio),
        path_of(values.logo) if values.logo else None,
        Label(
            _line(values.label) or Label.words,
            _line(values.label_link),
            path_of(values.label_font) if values.label_font else None,
        ),
        {path_of(key): _line(heading) for key, heading in headings.items()},
        {path_of(key): (tie.caption or "").strip() for key, tie in values.renders.items()},
    )


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _parted(outcomes: Sequence[Result | Unusable]) -> tuple[list[Result], list[Unusable]]:
    return [o for o in outcomes if isinstance(o, Result)], [o for o in outcomes if isinstance(o, Unusable)]
