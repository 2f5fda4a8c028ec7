"""Decisions made on the designer's page: reading their file, and finding the results that they are about."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.model.decision import NO_REASON, Decision, DecisionsFile, PageDecision, Word
from validate_layout.model.result import Result
from validate_layout.run.saved import changed_picture, reopened, saved_results
from validate_layout.store.exports import earlier_result
from validate_layout.store.file_names import RESULT_PATTERN
from validate_layout.store.project import Project, all_projects, project_around

_VERDICTS: dict[str, Word] = {"PASS": "PASS", "FAIL": "FAIL", "OPEN": "OPEN"}


def blank_decisions(results: Sequence[Result], project: Project | None) -> DecisionsFile:
    """For a page of these results. It may hold no path, so the user's cache remembers where they are."""
    name = project.name if project else ""
    page = hashlib.sha256(ascii((name, sorted(map(_content, results)))).encode()).hexdigest()[:16]
    with suppress(InputError):  # `--project` still finds them
        files.write_json(_places_file(page), [result.result_file for result in results])
    return DecisionsFile(project=name, page=page, decisions=())


def read_decisions(path: Path) -> DecisionsFile:
    text = files.read_text(path)
    if text.lstrip().startswith("<"):
        raise InputError.about(path, 'is a page; open it, press "Save decisions", and name the saved file')
    saved = files.convert(files.parse_json(text, path), DecisionsFile, f"{path}: not a file of decisions")
    try:
        json.dumps(msgspec.to_builtins(saved), allow_nan=False)
    except ValueError:
        raise InputError.about(path, "holds NaN or infinity, which no page saves") from None
    if not saved.decisions:
        raise InputError.about(path, "holds no decision")
    return saved


def likely_results(saved: DecisionsFile, path: Path, root: Path | None) -> Iterator[Iterable[Result]]:
    """Lists of saved results in which to look, the likeliest first. `path` is the saved file's."""
    here = files.absolute(root or Path())
    around = filter(None, (project_around(here / path.name), project_around(path)))
    projects = list(dict.fromkeys([*around, *all_projects(root)]))
    nearby = (
        found
        for folder in (here, files.absolute(path).parent)
        for depth in range(3)
        for found in folder.glob("*/" * depth + RESULT_PATTERN)
    )
    # What is at hand comes before what is remembered, since it may be a copy in which work goes on.
    if namesakes := [project for project in projects if project.name == saved.project]:
        yield from (saved_results(project) for project in namesakes)
        return
    if not saved.project:
        yield _loaded(nearby)
    with suppress(InputError):
        places = _places_file(saved.page)
        yield _loaded(map(files.path_from_text, files.convert(files.read_json(places), list[str], places)))
    for project in projects:
        with suppress(InputError):  # another project's broken settings
            yield saved_results(project)
    yield _loaded(nearby)


def results_for(saved: DecisionsFile, places: Iterable[Iterable[Result]]) -> list[list[Result]]:
    """For each decision, the results with its two pictures from the first list that has any."""
    found: dict[tuple[str, str], list[Result]] = {_content(decision): [] for decision in saved.decisions}
    for candidates in places:
        wanted = {content for content, results in found.items() if all(map(changed_picture, results))}
        for result in candidates:
            if _content(result) in wanted:
                found[_content(result)].append(result)
        # The page's renders lay together: one that is missing there has changed, whatever a backup holds.
        if any(found.values()) and (saved.project or all(found.values())):
            break
    return [found[_content(decision)] for decision in saved.decisions]


def record(
    decision: PageDecision, results: Sequence[Result], project: Project | None, saved_at: float
) -> list[Result]:
    """It answers the question that the page asked, and takes its place among the others by its own time."""
    if not (verdict := _VERDICTS.get(decision.verdict.strip().upper())):
        raise InputError(f"its verdict is {decision.verdict!r}, not PASS, FAIL or OPEN")
    if not (unchanged := [result for result in results if not changed_picture(result)]):
        raise InputError(
            "not recorded, since it or its photo has changed or gone since the page was made; "
            "validate it again, and decide on a new page"
        )
    reason = decision.reason.strip() or NO_REASON[verdict]
    for result in unchanged:
        _, case = reopened(result, project)
        earlier = [each for each in case.result().reviews or () if isinstance(each, Decision)]
        if decision.time is not None:
            case.decide(verdict, reason, decision.asked, decision.time)
        elif all(
            (each.verdict, each.reason, each.scope) != (verdict, reason, decision.asked) for each in earlier
        ):
            # With no time of its own it gets the file's, which a mere copy changes. That lifts no rejection.
            if (
                verdict != "FAIL"
                and earlier
                and earlier[-1].verdict == "FAIL"
                and not earlier[-1].is_time_guessed
            ):
                raise InputError(
                    "not recorded, since it was rejected, and this file does not say when it was accepted; "
                    "decide on a new page, or with `decide`"
                )
            case.decide(verdict, reason, decision.asked, saved_at, is_time_guessed=True)
    if (last := case.result().review) and last.is_decision and last.verdict != verdict:
        console.warn(f"{decision.render}: a later decision stands, which is {last.verdict}")
    return unchanged


def _loaded(paths: Iterable[Path]) -> Iterator[Result]:
    return filter(None, map(earlier_result, dict.fromkeys(paths)))


def _content(about: Result | PageDecision) -> tuple[str, str]:
    return about.reference_sha256, about.render_sha256


def _places_file(page: str) -> Path:
    return files.cache_folder() / "pages" / f"{page if page.isalnum() else ''}.json"
