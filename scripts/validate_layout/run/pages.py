"""Writes a run's page, with what the project's settings say about it."""

from collections.abc import Sequence
from pathlib import Path

from validate_layout.model.result import Result, Unusable
from validate_layout.present.report.client import write_client_page
from validate_layout.present.report.designer import write_designer_page
from validate_layout.present.report.rooms import Letterhead
from validate_layout.run.decisions import blank_decisions
from validate_layout.store.project import Project


def write_report(
    path: Path, outcomes: Sequence[Result | Unusable], project: Project | None, *, client: bool
) -> None:
    results = [outcome for outcome in outcomes if isinstance(outcome, Result)]
    errors = [outcome for outcome in outcomes if isinstance(outcome, Unusable)]
    letterhead = _letterhead(project, results) if project else Letterhead()
    if client:
        rooms = project.references() if project else [error.reference for error in errors if error.reference]
        write_client_page(path, results, rooms, letterhead)
    else:
        write_designer_page(path, results, errors, letterhead, blank_decisions(results, project))


def _letterhead(project: Project, results: Sequence[Result]) -> Letterhead:
    settings = project.settings()
    if not project.is_writable:  # its file still has the names as they were typed
        settings.follow_files(project.references(), project.renders().paths, lambda path: None)
    values = settings.values
    return Letterhead(
        project.name,
        (values.title or "").strip(),
        (values.studio or "").strip(),
        settings.path_of(values.logo) if values.logo else None,
        {result.render: settings.caption_of(Path(result.render or "")) for result in results},
    )
