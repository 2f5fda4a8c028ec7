"""Gives each pair its two depth maps, before it goes to a worker. Only this process talks to fal.ai."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, cache
from validate_layout.common.files import resolved
from validate_layout.model.result import Unusable
from validate_layout.run.work import Pair
from validate_layout.store.project import Project, project_around

if TYPE_CHECKING:
    from validate_layout.run.depth.finder import DepthFiles, DepthFinder, DepthWanted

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
        self, account: Account, model: str | None, *, required: bool, project: Project | None = None
    ) -> None:
        self._account = account
        # Most runs have no key and no map, and need not load the finder.
        may_find = account.online or model or required or cache.folder().exists()
        self._finder = _finder(account, model) if may_find else None
        self._required = required
        self._slot = lru_cache(lambda reference: _slot(reference, project))

    def attach(self, pairs: Iterable[Pair | Unusable]) -> Iterator[Pair | Unusable]:
        """The pairs in order. Later pairs' maps are fetched while the caller works."""
        if self._finder is None:
            return map(self._with_named_maps, pairs)
        return (self._attached(pair, found) for pair, found in self._finder.find_ahead(pairs, self._wanted))

    def _with_named_maps(self, pair: Pair | Unusable) -> Pair | Unusable:
        if isinstance(pair, Unusable) or not (pair.reference_depth or pair.render_depth):
            return pair
        ((_, found),) = _finder(self._account, None).find_ahead([pair], self._wanted)
        return self._attached(pair, found)

    def _wanted(self, pair: Pair | Unusable) -> "DepthWanted | None":
        """Nothing is paid for where a file is missing."""
        from validate_layout.run.depth.finder import DepthWanted

        if isinstance(pair, Unusable) or _missing(pair):
            return None
        slot = self._slot(pair.reference)
        return DepthWanted(pair.reference, pair.render, pair.reference_depth, pair.render_depth, slot)

    def _attached(self, pair: Pair | Unusable, found: "DepthFiles") -> Pair | Unusable:
        if isinstance(pair, Unusable):
            return pair
        if found.reference and found.render:
            return replace(pair, maps=(found.reference, found.render), depth_warnings=found.warnings)
        if missing := _missing(pair):
            return Unusable(pair.id, missing, pair.reference, pair.render)
        if self._required:
            asides = [warning for warning in found.warnings if found.why_not not in warning]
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


def _finder(account: Account, model: str | None) -> "DepthFinder":
    from validate_layout.run.depth.finder import DepthFinder

    return DepthFinder(account, model)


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
