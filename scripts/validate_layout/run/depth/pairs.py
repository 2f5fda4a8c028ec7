"""Gives each pair its two depth maps, before it goes to a worker. Only this process talks to fal.ai."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import FAL, HOW_TO_SET_KEY, Account, cache
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.common.files import resolved
from validate_layout.model.result import Unusable
from validate_layout.run.depth.finder import DepthFiles, DepthFinder, DepthWanted
from validate_layout.run.work import Pair
from validate_layout.store.project import Project, project_around, projects_around, with_a_say

_FOR_CLUSTER = ".depth"


def with_named_depth(
    pairs: Sequence[Pair | Unusable], reference_depth: Path | None, render_depth: Path | None
) -> list[Pair | Unusable]:
    """Applies --reference-depth and --render-depth, where a pairs file has named no map."""
    named = [files.absolute(path) if path else None for path in (reference_depth, render_depth)]
    for path in filter(None, named):
        files.open_to_read(path).close()
    # A folder of renders may hold the maps too.
    pairs = [pair for pair in pairs if pair.render is None or pair.render not in named] or pairs
    usable = [pair for pair in pairs if isinstance(pair, Pair)]
    if reference_depth and len(rooms := dict.fromkeys(pair.reference for pair in usable)) > 1:
        names = ", ".join(room.name for room in rooms)
        raise InputError(f"--reference-depth is for one room, but these renders are of {names}")
    if render_depth and len({pair.render for pair in usable}) > 1:
        raise InputError(
            "--render-depth is for one render; for several, use --pairs with a render_depth column"
        )
    return [
        replace(
            pair, reference_depth=pair.reference_depth or named[0], render_depth=pair.render_depth or named[1]
        )
        if isinstance(pair, Pair)
        else pair
        for pair in pairs
    ]


class PairDepth:
    def __init__(
        self, account: Account, model: str | None = None, *, fetch: bool = False, required: bool = False
    ) -> None:
        """A key alone is no consent to send pictures. That takes one of these options, or a setting."""
        self._account, self._required = account, required
        self._is_asked_for = fetch or required or bool(model)
        self._fetching, self._at_hand = DepthFinder(account, model), DepthFinder(Account(offline=True), model)
        self._slot = lru_cache(_slot)
        self._settings = lru_cache(lambda project: project.settings().values)

    def attach(self, pairs: Iterable[Pair | Unusable]) -> Iterator[Pair | Unusable]:
        """The pairs in order. Later pairs' maps are fetched while the caller works."""
        if not self._account.online:
            return map(self._with_maps, pairs)
        return (pair for _, pair in work_ahead(self._with_maps, pairs))

    def _with_maps(self, pair: Pair | Unusable) -> Pair | Unusable:
        if isinstance(pair, Unusable):
            return pair
        if missing := _missing(pair):  # nothing is paid for
            return Unusable(pair.id, missing, pair.reference, pair.render)
        try:
            projects = [*filter(None, [pair.project]), *projects_around([pair.reference, pair.render])]
            settings = [self._settings(project) for project in projects]
            is_wanted = self._is_asked_for or (bool(settings) and all(each.fetch_depth for each in settings))
            offline = self._offline_project(pair) if is_wanted else None
        except InputError as error:
            return Unusable(pair.id, str(error), pair.reference, pair.render)
        may_fetch = is_wanted and not (offline or self._account.offline)
        if may_fetch and self._account.online:
            self._account.expect(FAL)
        slot = self._slot(pair.reference, pair.project)
        wanted = DepthWanted(pair.reference, pair.render, pair.reference_depth, pair.render_depth, slot)
        found = (self._fetching if may_fetch else self._at_hand).find(wanted)
        if may_fetch and not (self._account.online or found.render):
            found = replace(found, warnings=(*found.warnings, f"no depth was fetched; {HOW_TO_SET_KEY}."))
        elif offline and self._is_asked_for and not found.render:
            why = f'no depth was fetched: {offline.settings_file} has "offline": true'
            found = replace(found, warnings=(*found.warnings, f"{why}."), why_not=why)
        return self._attached(pair, found)

    def _offline_project(self, pair: Pair) -> Project | None:
        projects = with_a_say(pair.project, [pair.reference, pair.render])
        return next((project for project in projects if self._settings(project).offline), None)

    def _attached(self, pair: Pair, found: DepthFiles) -> Pair | Unusable:
        if found.reference and found.render:
            return replace(pair, maps=(found.reference, found.render), depth_warnings=found.warnings)
        if self._required:
            asides = [
                warning
                for warning in found.warnings
                if found.why_not not in warning and HOW_TO_SET_KEY not in warning
            ]
            return Unusable(pair.id, ". ".join([found.why_not, *asides]), pair.reference, pair.render)
        return replace(pair, depth_warnings=found.warnings)


def on_shared_storage(pair: Pair | Unusable) -> Pair | Unusable:
    """Other machines see the output folder, and not our cache."""
    if isinstance(pair, Unusable) or pair.maps is None:
        return pair

    def shared(path: Path) -> Path:
        if not path.is_relative_to(cache.folder()):
            return path
        copy = pair.out / _FOR_CLUSTER / path.name
        files.write_bytes(copy, files.read_bytes(path))
        return copy

    try:
        return replace(pair, maps=(shared(pair.maps[0]), shared(pair.maps[1])))
    except InputError as error:
        return Unusable(pair.id, str(error), pair.reference, pair.render)


def _missing(pair: Pair) -> str:
    try:
        for path in filter(None, (pair.reference, pair.render, pair.reference_depth, pair.render_depth)):
            files.open_to_read(path).close()
    except InputError as error:
        return str(error)
    return ""


def _slot(reference: Path, project: Project | None) -> Path | None:
    """A project's photo has its map there, also when it is named as a loose file."""
    home = project or project_around(reference)
    if home and resolved(reference.parent) == resolved(home.references_folder):
        return home.depth_map(reference) or home.depth_map_place(reference)
    if project is None:
        return None
    # Maps are filed by stem, so a photo from elsewhere must not take the map of the project's own.
    has_namesake = any(other.stem == reference.stem for other in project.references())
    return None if has_namesake else project.depth_map_place(reference)
