"""What a project's saved results say now."""

from collections.abc import Callable, Container
from contextlib import suppress

from validate_layout.common.errors import InputError
from validate_layout.common.files import natural_key
from validate_layout.model.result import Result
from validate_layout.run.settle import current
from validate_layout.store.project import Project
from validate_layout.store.results import load_result, unchanged_pictures


def latest_results(project: Project, is_wanted: Callable[[Result], bool] = lambda _: True) -> list[Result]:
    """For each render that is unchanged since, its newest result. Only wanted ones are hashed."""
    latest: dict[str | None, Result] = {}
    for path in sorted(project.saved_results(), key=lambda path: path.stat().st_mtime_ns):
        with suppress(InputError):
            result = load_result(path)
            if is_wanted(result) and result.layout_score is not None:
                unchanged_pictures(result)
                latest[result.render] = result
    return sorted(latest.values(), key=lambda result: natural_key(result.render or ""))


def current_results(project: Project, but: Container[str | None] = ()) -> list[Result]:
    return [current(result) for result in latest_results(project, lambda result: result.render not in but)]
