"""Pairs from a project, where nothing but the pictures may tie a render to its room."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.batch import Failure
from validate_layout.common.errors import InputError
from validate_layout.run.request import Pair, Region, Unusable
from validate_layout.store.folders import without_globbed_diffs
from validate_layout.store.project import Project
from validate_layout.store.settings import Settings


@dataclass(frozen=True)
class _Tie:
    reference: Path
    remark: str = ""
    is_arbitrary: bool = False


def project_pairs(
    project: Project, named: Sequence[Path], reference: Path | None, *, out: Path | None, jobs: int | None
) -> list[Pair | Unusable]:
    """`named` are the renders that the user named; without any, all the project's."""
    settings = project.settings()
    renders, unfound = _renders(project, named)
    if not renders and not unfound:
        raise InputError.about(project.renders_folder, "no renders to validate; run /render first")
    if reference is None and not project.references():
        raise InputError.about(project.references_folder, "no reference photo; put the room's photo there")

    ties: dict[Path, _Tie | str]
    if reference is None:
        ties = _find_ties(project, settings, renders, jobs)
    else:
        if not named and len(project.references()) > 1:
            renders, remember = _renders_of_room(project, settings, renders, reference, jobs)
        else:
            remember = True
        ties = dict.fromkeys(renders, _Tie(reference))
        if remember:
            settings.remember_references(dict.fromkeys(renders, reference), "named" if named else "matched")

    folder = out or settings.diff_folder
    pairs: list[Pair | Unusable] = [*unfound]
    for render in renders:
        tie = ties[render]
        if isinstance(tie, str):
            pairs.append(Unusable(render.stem, tie, render=render))
        else:
            pair = Pair(render.stem, tie.reference, render, folder or render.parent, notes=project.notes)
            pairs.append(replace(pair, remarks=(tie.remark,) if tie.remark else ()))
    return pairs


def with_ignored(
    project: Project, pairs: Sequence[Pair | Unusable], regions: Sequence[Region], *, forget: bool
) -> list[Pair | Unusable]:
    """Remembers `regions` for the room, and gives each pair all that its room has."""
    settings = project.settings()
    rooms = list(dict.fromkeys(pair.reference for pair in pairs if isinstance(pair, Pair)))
    if regions and len(rooms) > 1:
        names = ", ".join(room.name for room in rooms)
        raise InputError(f"--ignore is for one room, but these renders are of {names}; add --reference FILE")
    if regions or forget:
        for room in rooms:
            settings.remember_ignored(room, regions, forget_earlier=forget)
    ignored = {room: settings.ignored(room) for room in rooms}
    return [
        replace(pair, ignore=ignored[pair.reference]) if isinstance(pair, Pair) else pair for pair in pairs
    ]


def _renders(project: Project, named: Sequence[Path]) -> tuple[list[Path], list[Unusable]]:
    if not named:
        return project.renders(), []
    renders, unfound = [], []
    for given in without_globbed_diffs(named):
        try:
            path = project.find_render(given)
            renders += project.renders(path) if path.is_dir() else [path]
        except InputError as error:
            unfound.append(Unusable(given.stem, str(error), render=given))
    return list(dict.fromkeys(renders)), unfound


def _find_ties(
    project: Project, settings: Settings, renders: Sequence[Path], jobs: int | None
) -> dict[Path, _Tie | str]:
    """Each render's reference, or why it has none."""
    references = project.references()
    known = {render: _Tie(room) for render in renders if (room := settings.reference_of(render))}
    ties: dict[Path, _Tie | str] = {**known}
    if len(references) == 1:
        assumed = {render: references[0] for render in renders if render not in known}
        settings.remember_references(assumed, "assumed")
        return ties | {render: _Tie(room) for render, room in assumed.items()}
    # A room's photo may come after its renders, so an assumed reference is put to the test.
    untied = [render for render in renders if render not in known or settings.is_assumed(render)]
    if not untied:
        return ties
    from validate_layout.run.likeness import match_renders

    matched = {}
    for render, match in match_renders(untied, references, jobs):
        if isinstance(match, Failure):
            ties[render] = match.message
        elif match.best:
            remark = f"{render.name}: chose {match.best.name}, the reference that it clearly matches best"
            ties[render], matched[render] = _Tie(match.best, remark), match.best
        elif render in known:
            matched[render] = known[render].reference
        elif match.is_blank:
            remark = f"{render.name}: blank, so it matches no room and fails against any"
            ties[render] = _Tie(next(iter(match.scores)), remark, is_arbitrary=True)
        else:
            question = f"Which is it: {', '.join(path.name for path in match.scores)}? Add --reference FILE"
            ties[render] = f"{render}: no reference clearly matches it. {question}"
    settings.remember_references(matched, "matched")
    return ties


def _renders_of_room(
    project: Project, settings: Settings, renders: list[Path], reference: Path, jobs: int | None
) -> tuple[list[Path], bool]:
    """The renders not known to be of another room, and whether to remember them as this room's."""
    if reference.resolve() not in [path.resolve() for path in project.references()]:
        return renders, False
    ties = _find_ties(project, settings, renders, jobs)
    others = {
        render
        for render, tie in ties.items()
        if isinstance(tie, _Tie) and not tie.is_arbitrary and not tie.reference.samefile(reference)
    }
    if len(others) == len(renders):
        console.warn(f"every render matches another reference better than {reference.name}")
        return renders, False
    if others:
        console.tell(
            f"Renders of other rooms left out: {len(others)}. Name one to judge it against this room."
        )
    return [render for render in renders if render not in others], True
