"""Pairs from a project, each with its room and the changes that the settings ask for or allow."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from validate_layout.case import adopt
from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import hash_if_readable
from validate_layout.model.result import Unusable
from validate_layout.run import project_rooms
from validate_layout.run.loose_pairs import unjudged
from validate_layout.run.project_rooms import Found
from validate_layout.run.wishes import Wishes, with_stored, with_typed
from validate_layout.run.work import Pair
from validate_layout.store.exports import earlier_result
from validate_layout.store.file_names import CONTACT_SHEET
from validate_layout.store.project import Project
from validate_layout.store.renders import without_our_files
from validate_layout.store.settings import Settings
from validate_layout.store.store import Store

KnownTags: TypeAlias = dict[str | None, dict[str, str]]  # by a render's hash


def open_project(project: Project) -> tuple[Settings, KnownTags]:
    """Its settings, with renamed files followed, and the tags of its saved results.

    Reviews that only those results hold are filed first.
    """
    settings = project.settings()
    if not project.is_writable:
        console.warn(
            f"{project.folder} is read-only, so its notes and settings will remember nothing of this run"
        )
    hashes: dict[Path, str] = {}
    tags: KnownTags = {}
    store = Store.on_disk(project)
    for result in filter(None, map(earlier_result, project.saved_results())):
        adopt(store, result)
        if result.tags:
            tags[result.render_sha256] = result.tags
        for path, content in (
            (result.reference, result.reference_sha256),
            (result.render, result.render_sha256),
        ):
            hashes[Path(Path(path or "").name)] = content
    renders = project.renders().paths
    for warning in settings.follow_files(
        project.references(), renders, lambda path: hashes.get(Path(path.name))
    ):
        console.warn(warning)
    return settings, tags


def wished_pairs(
    project: Project,
    typed: Wishes,
    named: Sequence[Path],
    reference: Path | None,
    rooms: Sequence[tuple[Path, Sequence[Path]]] = (),
    *,
    forget_expect: bool,
    forget_ignore: bool,
    out: Path | None = None,
    jobs: int | None = 1,
) -> list[Pair | Unusable]:
    """Those of one call. The project remembers what was `typed`. `rooms` are photos with their renders."""
    settings, tags = open_project(project)
    pairs = [
        pair
        for photo, renders in [*rooms, *[(reference, named)] * bool(named or not rooms)]
        for pair in project_pairs(project, settings, tags, renders, photo, out=out, jobs=jobs)
    ]
    return with_typed(
        project,
        settings,
        pairs,
        typed,
        are_named=bool(named or rooms),
        reference=reference,
        forget_expect=forget_expect,
        forget_ignore=forget_ignore,
    )


def project_pairs(
    project: Project,
    settings: Settings,
    tags: KnownTags,
    named: Sequence[Path],
    reference: Path | None,
    *,
    out: Path | None,
    jobs: int | None,
) -> list[Pair | Unusable]:
    """`named` are the renders that the user named; without any, all the project's."""
    renders, problems = _renders(project, named)
    if not renders and not problems:
        raise InputError.about(project.renders_folder, "no renders to validate; run /render first")
    if reference is None and not project.references():
        raise InputError.about(project.references_folder, "no reference photo; put the room's photo there")

    if reference is None:
        rooms = project_rooms.find_rooms(project, settings, renders, jobs)
    elif named:
        rooms = dict.fromkeys(renders, Found(reference, "named"))
        settings.remember_ties(dict.fromkeys(renders, reference), "named")
    elif len(project.references()) > 1:
        rooms = project_rooms.renders_of_room(project, settings, renders, reference, jobs)
    else:
        rooms = dict.fromkeys(
            renders, Found(reference, "assumed" if reference in project.references() else "matched")
        )
    project_rooms.remember(settings, rooms)

    if out:
        project.remember_out_folder(out)
    folder = out or settings.diff_folder
    pairs: list[Pair | Unusable] = [*problems]
    unplaced = [render for render, room in rooms.items() if room.is_unclear]
    sheet = (folder or project.renders_folder) / CONTACT_SHEET
    if unplaced:
        from validate_layout.run.likeness import write_contact_sheet

        write_contact_sheet(sheet, project.references(), unplaced)
    elif not named:
        with suppress(OSError):
            sheet.unlink()
    for render, room in rooms.items():
        if room.reference is None:
            pairs.append(
                Unusable(
                    render.stem, room.remark, render=render, contact_sheet=sheet if room.is_unclear else None
                )
            )
            continue
        inside = render.is_relative_to(project.renders_folder)
        pairs.append(
            Pair(
                render.stem,
                room.reference,
                render,
                folder or render.parent,
                label=render.relative_to(project.renders_folder).with_suffix("").as_posix() if inside else "",
                project=project,
                known_tags=tags.get(hash_if_readable(render), {}) if tags else {},
                remarks=(room.remark,) if room.remark else (),
            )
        )
    return [with_stored(settings, pair) if isinstance(pair, Pair) else pair for pair in pairs]


def _renders(project: Project, named: Sequence[Path]) -> tuple[list[Path], list[Unusable]]:
    renders, problems = [], []
    for given in without_our_files(named) if named else [None]:
        try:
            path = given and project.find_render(given)
        except InputError as error:
            problems.append(Unusable(Path(str(given)).stem, str(error), render=given))
            continue
        if path and not path.is_dir():
            renders.append(path)
        else:
            found = project.renders(path)
            renders += found.paths
            problems += unjudged(found)
    return list(dict.fromkeys(renders)), problems
