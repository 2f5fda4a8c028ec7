"""From result files back to their pairs. A verdict is never taken from such a file, but derived again."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from validate_layout.case import Case, adopt
from validate_layout.common.errors import InputError
from validate_layout.common.files import hash_if_readable, natural_key
from validate_layout.model.question import Question
from validate_layout.model.result import Result
from validate_layout.run.export import case_of, export
from validate_layout.run.work import Outcome, Pair
from validate_layout.store.exports import earlier_result
from validate_layout.store.file_names import RESULT_PATTERN, name_in
from validate_layout.store.project import Project, projects_around


def pair_of(saved: Result, project: Project | None = None) -> Pair:
    """As it was last asked for. A `project` that the user named comes before the one that the file names."""
    if not (saved.reference and saved.render and saved.result_file):
        raise InputError.about(saved.result_file or saved.id, "names no pictures; validate again")
    reference, render, result_file = Path(saved.reference), Path(saved.render), Path(saved.result_file)
    named = [Project(Path(saved.notes).parent)] if saved.notes and Path(saved.notes).parent.is_dir() else []
    around = (each for each in projects_around([render]) if each.notes.is_file())
    first, second = saved.reference_depth, saved.render_depth
    has_maps = first and second and os.access(first, os.F_OK) and os.access(second, os.F_OK)
    return Pair(
        saved.id,
        reference,
        render,
        result_file.parent,
        name=name_in(result_file),
        label=saved.label,
        project=project or next(iter(named), None) or next(around, None),
        question=question_in(saved),
        ignore=tuple(Path(region) if isinstance(region, str) else region for region in saved.ignore),
        maps=(Path(first or ""), Path(second or "")) if has_maps else None,
        depth_near=saved.depth_near,
        depth_warnings=saved.depth_warnings,
        tags=saved.tags,
        made_from=saved.made_from,
    )


def question_in(saved: Result) -> Question:
    return Question(
        saved.profile,
        saved.keep,
        saved.gate,
        saved.threshold,
        saved.threshold_given,
        saved.require_review,
        expect=saved.requests,
        ignore_names=saved.ignore_names,
    )


def reopened(saved: Result, project: Project | None = None) -> tuple[Pair, Case]:
    """Provided that its pictures are still the ones that were measured."""
    pair = pair_of(saved, project)
    if changed := changed_picture(saved):
        raise InputError.about(changed, "has changed or gone since it was measured; validate it again")
    case = case_of(pair)
    adopt(case.store, saved)
    return pair, case


def current(saved: Result, project: Project | None = None) -> Outcome:
    """With the verdict in force, which is also written to its files."""
    pair, case = reopened(saved, project)
    return export(pair, case=case)


def changed_picture(saved: Result) -> str | None:
    pictures = (saved.reference, saved.reference_sha256), (saved.render, saved.render_sha256)
    return next((path for path, content in pictures if hash_if_readable(Path(path or "")) != content), None)


def saved_results(project: Project) -> list[Result]:
    """For each render its newest result file. The pictures may have changed since."""
    paths = sorted(project.saved_results(), key=_modified)
    newest = {result.render: result for result in map(earlier_result, paths) if result and result.render}
    return sorted(newest.values(), key=lambda result: natural_key(result.render or ""))


def saved_beside(results: Iterable[Result]) -> list[Result]:
    """Where there is no project: the result files that lie in the same folders as these."""
    folders = {Path(result.result_file).parent for result in results if result.result_file}
    paths = sorted(path for folder in folders for path in folder.glob(RESULT_PATTERN))
    return list(filter(None, map(earlier_result, paths)))


def with_copies(done: Sequence[Result], among: Iterable[Result]) -> list[Result]:
    """A look or a decision holds for every copy of its render, so their files and entries change too."""
    contents = {result.render_sha256 for result in done}
    copies = (each for each in among if each.render_sha256 in contents and not changed_picture(each))
    return list({result.result_file: result for result in (*done, *copies)}.values())


def current_results(project: Project, but: Container[str | None] = ()) -> Iterator[Result]:
    return derived((saved for saved in saved_results(project) if saved.render not in but), project)


def derived(saved: Iterable[Result], project: Project | None) -> Iterator[Result]:
    """The verdicts in force of those whose pictures are unchanged. It writes no result file."""
    for each in saved:
        with suppress(InputError):
            now = reopened(each, project)[1].result(each.tags)
            yield replace(now, id=each.id, label=each.label, result_file=each.result_file)


def _modified(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
