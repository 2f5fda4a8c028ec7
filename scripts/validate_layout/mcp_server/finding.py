"""From the names that a model gives to pairs and saved results, all inside the root."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from validate_layout.common.errors import InputError, describe
from validate_layout.common.sources import is_url
from validate_layout.model.ignore import Ignored, parse_region
from validate_layout.model.profile import DEFAULT_PROFILE
from validate_layout.model.question import question_of
from validate_layout.model.request import requests_of
from validate_layout.model.result import Result, Unusable
from validate_layout.run.loose_pairs import loose_pairs
from validate_layout.run.project_pairs import wished_pairs
from validate_layout.run.saved import saved_results
from validate_layout.run.wishes import Wishes, readable, regions_in_project
from validate_layout.run.work import Pair
from validate_layout.store.exports import earlier_result, load_result
from validate_layout.store.file_names import PREFIX, RESULT_PATTERN
from validate_layout.store.project import Project, project_around, projects_around
from validate_layout.store.root import Root


class Asked(Struct, frozen=True):
    """The arguments of `check_renders`."""

    photo: str = ""
    renders: tuple[str, ...] = ()
    project: str = ""
    profile: str = ""
    keep: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    forget: tuple[str, ...] = ()


def pairs_asked(root: Root, asked: Asked) -> list[Pair | Unusable]:
    if not all(map(requests_of, asked.expect)):  # it must not let a render pass
        raise InputError("expect has an empty entry; give 'NAME: CHANGE'")
    for region in map(parse_region, asked.ignore):
        if isinstance(region, Path):
            root.inside(region)
    pairs = _of_project(root, root.project(asked.project), asked) if asked.project else _loose(root, asked)
    usable = [pair for pair in pairs if isinstance(pair, Pair) and root.holds(pair.render)]
    _check_surroundings(root, [path for pair in usable for path in (pair.reference, pair.render)])
    return [_if_inside(root, pair) if isinstance(pair, Pair) else pair for pair in pairs]


def saved_of(root: Root, render: str, project_name: str) -> Result:
    """The last result of a render, which is named by its path, its result file, or its name in a project."""
    project = root.project(project_name) if project_name else None
    path = path_of(root, render)
    if path.suffix.lower() == ".json":
        found = [load_result(path)]
    else:
        path = root.inside(project.find_render(_as_named(render))) if project else path
        if not os.path.lexists(path):
            raise InputError.about(render, "no such file; give its path from the root, or its project too")
        _check_surroundings(root, [path])
        home = project or project_around(path)
        beside = sorted(path.parent.glob(RESULT_PATTERN), key=lambda each: -each.lstat().st_mtime_ns)
        known = saved_results(home) if home else filter(None, map(earlier_result, beside))
        found = [saved for saved in known if saved.render == str(path)]
    if not found:
        raise InputError.about(render, "has not been checked; call check_renders on it first")
    if not root.holds_result(found[0]):
        raise InputError.about(render, "its result names a file outside the folder that --root allows")
    _check_surroundings(root, [Path(each or "") for each in (found[0].reference, found[0].render)])
    return found[0]


def path_of(root: Root, text: str) -> Path:
    if not text.strip():
        raise InputError("a file's name is empty")
    return root.inside(text if is_url(text) else _as_named(text))


def _as_named(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for `~draft.jpg`)


def _loose(root: Root, asked: Asked) -> list[Pair | Unusable]:
    if not (asked.photo and asked.renders):
        raise InputError("give photo and renders, or project; with no arguments, it lists what there is")
    if asked.forget:
        raise InputError("forget needs project, since nothing else remembers")
    question = question_of(asked.profile or DEFAULT_PROFILE, asked.keep, expect=asked.expect)
    regions = tuple(readable(parse_region(text)) for text in asked.ignore)
    pairs = loose_pairs(path_of(root, asked.photo), [path_of(root, each) for each in asked.renders], None)
    return [replace(p, question=question, ignore=regions) if isinstance(p, Pair) else p for p in pairs]


def _of_project(root: Root, project: Project, asked: Asked) -> list[Pair | Unusable]:
    for text in filter(None, (asked.photo, *asked.renders)):
        path_of(root, text)  # before the project looks whether it is there
    photo = root.inside(project.find_reference(_as_named(asked.photo))) if asked.photo else None
    typed = Wishes(requests_of(asked.expect), regions_in_project(project, asked.ignore))
    question = question_of(*project.settings().profile_and_keep(asked.profile, asked.keep))
    named = list(map(_as_named, asked.renders))
    # Finding a render's room opens it, so a link that leads outside must be met before that.
    for render in _renders_meant(project, named):
        root.inside(render)
    forget = asked.forget
    pairs = wished_pairs(
        project, typed, named, photo, forget_expect="expect" in forget, forget_ignore="ignore" in forget
    )
    return [replace(pair, question=question) if isinstance(pair, Pair) else pair for pair in pairs]


def _renders_meant(project: Project, named: Sequence[Path]) -> list[Path]:
    meant = [] if named else project.renders().paths
    for path in named:
        try:
            found = project.find_render(path)
        except InputError:  # it gets an error line of its own
            continue
        meant += [found, *(project.renders(found).paths if found.is_dir() else ())]
    return meant


def _if_inside(root: Root, pair: Pair) -> Pair | Unusable:
    used: list[Ignored] = [pair.reference, pair.render, pair.out, *pair.ignore]
    try:
        for path in (each for each in used if isinstance(each, Path)):
            root.inside(path)
    except InputError as error:
        return Unusable(pair.id, describe(error))
    return pair


def _check_surroundings(root: Root, pictures: Sequence[Path]) -> None:
    """Results are written beside a picture, and into the store and the notes of any project round it."""
    for project in projects_around(pictures):
        root.project(str(project.folder))
    for folder in {picture.parent for picture in pictures}:
        for link in filter(Path.is_symlink, folder.glob(f"{PREFIX}*")):
            root.inside(link)
