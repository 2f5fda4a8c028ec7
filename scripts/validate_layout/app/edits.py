"""What the app changes in a project. It goes to the files that the commands use, and nothing is deleted."""

import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PureWindowsPath

from validate_layout.app.renders import renders_of
from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.locks import locked
from validate_layout.common.pictures import read_photo
from validate_layout.common.sources import Source
from validate_layout.model.decision import PageDecision
from validate_layout.model.profile import profile_named
from validate_layout.model.request import requests_of
from validate_layout.run import decisions
from validate_layout.run.export import export, noted
from validate_layout.run.saved import current, pair_of, with_copies
from validate_layout.run.served_pairs import pair_inside
from validate_layout.run.wishes import list_wishes, set_wishes
from validate_layout.store.file_names import has_our_prefix, is_ours
from validate_layout.store.names import safe_name
from validate_layout.store.project import Project, projects_folder
from validate_layout.store.root import Root

REMOVED_FOLDER = "removed"


def start_project(root: Root, name: str, profile: str) -> Project:
    name, profile = " ".join(name.split()), profile_named(profile).name
    if not name or name != safe_name(name) or name[0] == "." or name[-1] == ".":
        raise InputError('a project needs a short name, without / \\ : * ? " < > | or a dot at either end')
    if any(project.name.casefold() == name.casefold() for project in root.projects()):
        raise InputError(f"there is a project called {name} already")
    project = Project(root.inside(projects_folder(root.folder) / name))
    for folder in (project.references_folder, project.renders_folder):
        folder.mkdir(parents=True, exist_ok=True)
    change_settings(root, project, {"profile": profile})
    return project


def change_settings(root: Root, project: Project, changes: Mapping[str, str]) -> None:
    settings = project.settings()
    with settings.editing() as values:
        values |= changes
    for render in renders_of(root, project) if "profile" in changes else ():  # a laxer one is never due
        if render.saved:
            pair = replace(pair_of(render.saved, project), question=settings.question)
            noted(export(pair_inside(root, settings, pair)))


def add_picture(
    project: Project, folder: Path, sent_name: str, data: bytes, room: Path | None = None
) -> Path:
    """Under the first name that is free, or that has this very picture already."""
    name = Path(safe_name(PureWindowsPath(sent_name).name.lstrip(". ") or "picture"))
    read_photo(Source(sent_name, data=data))
    stem, suffix = (name.stem, name.suffix) if files.is_picture_name(name) else (name.name, ".jpg")
    if has_our_prefix(name) or is_ours(name):  # it would be taken for a file of ours, and passed over
        stem = stem.replace("_", " ").replace(".", " ")
    paths = _numbered(folder / f"{stem}{suffix}")
    with locked(project.folder):
        path = next(path for path in paths if not os.path.lexists(path) or _holds(path, data))
        if not path.exists():
            files.write_bytes(path, data)
        if room:
            put_in_room(project, path, room)
    return path


def put_in_room(project: Project, render: Path, photo: Path) -> None:
    project.settings().remember_ties({render: photo}, "named")


def set_heading(project: Project, picture: Path, heading: str) -> None:
    settings = project.settings()
    table = "rooms" if picture.is_relative_to(project.references_folder) else "renders"
    with settings.editing() as values:
        values.setdefault(table, {}).setdefault(settings.key_of(picture), {})["heading"] = heading


def change_requests(project: Project, photo: Path, render: Path | None, add: str, remove: str) -> None:
    """One at a time, so that a second tab's list replaces nothing."""
    with locked(project.folder):
        kept = [each for each in list_wishes(project, photo, render).expect if str(each) != remove]
        set_wishes(project, photo, render, expect=[*kept, *requests_of(add)])


def set_aside(root: Root, project: Project, picture: Path) -> Path:
    folder = root.inside(project.folder / REMOVED_FOLDER)
    paths = _numbered(folder / picture.name)
    with locked(project.folder):
        folder.mkdir(exist_ok=True)
        return picture.rename(next(path for path in paths if not os.path.lexists(path)))


def decide(root: Root, project: Project, decision: PageDecision) -> None:
    saved = [render.saved for render in renders_of(root, project) if render.saved]
    pictures = decision.reference_sha256, decision.render_sha256
    own = [each for each in saved if (each.reference_sha256, each.render_sha256) == pictures]
    for each in with_copies(decisions.record(decision, own, project, time.time()), saved):
        noted(current(each, project))


def _numbered(path: Path) -> Iterator[Path]:
    return chain([path], (path.with_stem(f"{path.stem} ({number})") for number in count(2)))


def _holds(path: Path, data: bytes) -> bool:
    is_plain_file = path.is_file() and not path.is_symlink()
    return is_plain_file and path.stat().st_size == len(data) and files.read_bytes(path) == data
