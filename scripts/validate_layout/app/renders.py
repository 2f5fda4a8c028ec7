"""Where each render of a project stands, read from its files at every request."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from validate_layout.case import Case
from validate_layout.common.errors import InputError
from validate_layout.model.result import Result
from validate_layout.run.export import case_of
from validate_layout.run.saved import reopened, saved_results
from validate_layout.run.served_pairs import is_strict_enough, pair_inside
from validate_layout.store.project import Project
from validate_layout.store.root import LEADS_OUTSIDE, Root
from validate_layout.store.settings import Settings, Tie

_MOST_REMEMBERED = 2000
_cases: dict[object, Case] = {}


@dataclass(frozen=True)
class Render:
    path: Path
    room: Path | None = None  # its photo, where that is known
    result: Result | None = None  # the verdict in force
    saved: Result | None = None  # as it was last exported
    is_due: bool = False  # for a check, which may only confirm its result
    trouble: str = ""  # why it is not checked at all
    inputs: object = None  # while these stay the same, another check would end as the last one did


def id_of(project: Project, picture: Path) -> str:
    """A request names a picture by this, and never by a path."""
    return hashlib.sha256(os.fsencode(picture.relative_to(project.folder))).hexdigest()[:16]


def renders_of(root: Root, project: Project) -> list[Render]:
    settings, found = project.settings(), project.renders()
    photos = {photo: stamp_of(photo) for photo in project.references()}
    saved = {each.render: each for each in saved_results(project) if root.holds_result(each)}
    troubles = {path: f"left out, since {why}" for path, why in found.left_out} | dict(found.problems)
    inside = [path for path in found.paths if root.holds(path)]
    for path in [*found.paths, *troubles]:
        if not root.holds(path):  # only the link is named, and nothing that lies behind it
            troubles.pop(path, None)
            link = [
                each
                for each in (path, *path.parents)
                if each.is_relative_to(project.folder) and not root.holds(each)
            ]
            troubles[link[-1]] = LEADS_OUTSIDE
    renders = [_render(root, project, settings, photos, path, saved.get(str(path))) for path in inside]
    return renders + [Render(path, trouble=why) for path, why in troubles.items()]


def results_of(root: Root, project: Project) -> list[Result]:
    return [render.result for render in renders_of(root, project) if render.result]


def stamp_of(path: str | Path | None) -> tuple[int, ...] | None:
    with suppress(OSError):
        status = Path(path or "").stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _render(
    root: Root,
    project: Project,
    settings: Settings,
    photos: Mapping[Path, object],
    path: Path,
    saved: Result | None,
) -> Render:
    values, question = settings.values, settings.question
    tie = values.renders.get(settings.key_of(path), Tie())
    tied = settings.path_of(tie.reference) if tie.reference else None
    named = None if tie.sha256 else tied  # by the user
    wishes = repr((tie.expect, tie.ignore, values.rooms, values.pictures))
    inputs = stamp_of(path), photos, named, question, wishes, saved and stamp_of(saved.result_file)
    unchecked = Render(path, tied if tied in photos else None, is_due=True, inputs=inputs)
    if not (saved and is_strict_enough(saved, settings)):
        return unchecked
    if named in photos and str(named) != saved.reference:
        return unchecked
    try:
        masks = (region for region in saved.ignore if isinstance(region, str))
        stamps = map(stamp_of, (saved.result_file, saved.reference, path, *masks))
        now = _case(root, project, saved, settings, (saved.result_file, *stamps, wishes)).result(saved.tags)
    except InputError:  # its check will say why
        return unchecked
    kept = ("id", "label", "result_file", "made_from")
    result = replace(now, **{field: getattr(saved, field) for field in kept})
    is_room_unsure = tie.assumed and len(photos) > 1
    is_due = is_room_unsure or result.scope != saved.scope
    return Render(path, Path(saved.reference or ""), result, saved, is_due, inputs=inputs)


def _case(root: Root, project: Project, saved: Result, settings: Settings, key: object) -> Case:
    """Opening one hashes its pictures, and a page asks every second. It reads looks and decisions anew."""
    if (case := _cases.get(key)) is None:
        # A command's --gate may have passed it. Here, only a look or her own word does.
        pair, _ = reopened(replace(saved, require_review=True), project)
        case = case_of(pair_inside(root, settings, pair))
        if not case.is_measured:
            raise InputError("it has to be measured again")
        if len(_cases) >= _MOST_REMEMBERED:
            _cases.clear()
        _cases[key] = case
    return case
