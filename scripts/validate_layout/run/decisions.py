"""Decisions made on the designer's page: reading their file, and finding the results that they are about."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.model.decisions import Decision, Decisions
from validate_layout.model.measurement import Verdict
from validate_layout.model.result import Result
from validate_layout.run.review import record_decision
from validate_layout.store.file_names import RESULT_PATTERN
from validate_layout.store.project import Project, all_projects, project_around
from validate_layout.store.results import earlier_result, unchanged_pictures
from validate_layout.store.reviews import Reviews

_VERDICTS: dict[str, Verdict] = {"PASS": "PASS", "FAIL": "FAIL"}
_NO_REASON = {
    "PASS": "Accepted on the page, with no reason.",
    "FAIL": "Rejected on the page, with no reason.",
}


def blank_decisions(results: Sequence[Result], project: Project | None) -> Decisions:
    """For a page of these results. It may hold no path, so the user's cache remembers where they are."""
    name = project.name if project else ""
    page = hashlib.sha256(ascii((name, sorted(map(_content, results)))).encode()).hexdigest()[:16]
    with suppress(InputError):  # `--project` still finds them
        files.write_json(_places_file(page), [result.result_file for result in results])
    return Decisions(project=name, page=page, decisions=())


def read_decisions(path: Path) -> Decisions:
    text = files.read_text(path)
    if text.lstrip().startswith("<"):
        raise InputError.about(path, 'is a page; open it, press "Save decisions", and name the saved file')
    saved = files.convert(files.parse_json(text, path), Decisions, f"{path}: not a file of decisions")
    try:
        json.dumps(msgspec.to_builtins(saved), allow_nan=False)
    except ValueError:
        raise InputError.about(path, "holds NaN or infinity, which no page saves") from None
    if not saved.decisions:
        raise InputError.about(path, "holds no decision")
    return saved


def likely_results(saved: Decisions, path: Path, root: Path | None) -> Iterator[Iterable[Path]]:
    """Lists of result files in which to look, the likeliest first. `path` is the saved file's."""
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
        yield from (project.saved_results() for project in namesakes)
        return
    if not saved.project:
        yield nearby
    with suppress(InputError):
        places = _places_file(saved.page)
        yield map(files.path_from_text, files.convert(files.read_json(places), list[str], places))
    for project in projects:
        with suppress(InputError):  # another project's broken settings
            yield project.saved_results()
    yield nearby


def results_for(saved: Decisions, places: Iterable[Iterable[Path]]) -> list[list[Result]]:
    """For each decision, the results with its two pictures from the first list that has any."""
    found: dict[tuple[str, str], list[Result]] = {_content(decision): [] for decision in saved.decisions}
    for paths in places:
        wanted = {content for content, results in found.items() if not any(map(_is_current, results))}
        for result in filter(None, map(earlier_result, dict.fromkeys(paths))):
            if _content(result) in wanted:
                found[_content(result)].append(result)
        # The page's renders lay together: one that is missing there has changed, whatever a backup holds.
        if any(found.values()) and (saved.project or all(found.values())):
            break
    return [found[_content(decision)] for decision in saved.decisions]


def record(decision: Decision, results: Sequence[Result], saved_at: float) -> list[Result]:
    """It answers the question that the page asked, whatever the results have been asked since."""
    if not (verdict := _VERDICTS.get(decision.verdict.strip().upper())):
        raise InputError(f"its verdict is {decision.verdict!r}, not PASS or FAIL")
    if not (current := list(filter(_is_current, results))):
        raise InputError(
            "not recorded, since it or its photo has changed or gone since the page was made; "
            "validate it again, and decide on a new page"
        )
    earlier = [review for review in Reviews(current[0]).all() if review.is_decision]
    if earlier and earlier[-1].verdict != verdict and (earlier[-1].time or 0) > saved_at:
        raise InputError(
            f"not recorded, since it was decided as {earlier[-1].verdict} after this file was saved; "
            "save the page's decisions again to overrule that"
        )
    reason = decision.reason.strip() or _NO_REASON[verdict]
    return [record_decision(result, verdict, reason, decision.asked) for result in current]


def _content(about: Result | Decision) -> tuple[str, str]:
    return about.reference_sha256, about.render_sha256


def _is_current(result: Result) -> bool:
    with suppress(InputError):
        return bool(unchanged_pictures(result))
    return False


def _places_file(page: str) -> Path:
    return files.cache_folder() / "pages" / f"{page if page.isalnum() else ''}.json"
