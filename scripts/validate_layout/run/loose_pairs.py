"""Pairs from the files and folders that a user names."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute
from validate_layout.model.result import Unusable
from validate_layout.run.room_names import rooms_named
from validate_layout.run.work import Pair
from validate_layout.store.renders import Renders, renders_under, without_our_files

_MOST_NAMED = 20


def loose_pairs(reference: Path, named: Sequence[Path], out: Path | None) -> list[Pair | Unusable]:
    reference = absolute(reference)
    if reference.is_dir():
        return _paired_by_name(reference, named, out)
    pairs: dict[Path | None, Pair | Unusable] = {}
    for path in map(absolute, without_our_files(named)):
        renders = [path]
        if path.is_dir():
            found = renders_under(path)
            renders = [render for render in found.paths if render != reference]
            pairs |= {problem.render: problem for problem in unjudged(found)}
            if not renders and not found.problems:
                pairs[path] = Unusable(path.name, f"{path}: no renders in this folder", reference, path)
        for render in renders:
            pairs[render] = Pair(render.stem, reference, render, out or render.parent)
    return list(pairs.values())


def _paired_by_name(folder: Path, named: Sequence[Path], out: Path | None) -> list[Pair | Unusable]:
    """`after/kitchen.png` and `after/kitchen_dark.jpg` are of `before/kitchen.jpg`."""
    photos = renders_under(folder).paths
    if not photos:
        raise InputError.about(folder, "no photos in this folder")
    by_name, own = defaultdict(list), set(photos)
    for photo in photos:
        by_name[photo.relative_to(folder).with_suffix("").as_posix().casefold()].append(photo)
    pairs: list[Pair | Unusable] = []
    for path in map(absolute, without_our_files(named)):
        found, home = (renders_under(path), path) if path.is_dir() else (Renders([path], [], []), path.parent)
        pairs += unjudged(found)
        for render in (render for render in found.paths if render not in own):
            name = render.relative_to(home)
            rooms = by_name.get(name.with_suffix("").as_posix().casefold()) or rooms_named(name, photos)
            if len(rooms) == 1:
                pairs.append(Pair(render.stem, rooms[0], render, out or render.parent))
            else:
                which = (
                    " and ".join(str(room.relative_to(folder)) for room in rooms) or f"no photo in {folder}"
                )
                pairs.append(Unusable(render.stem, f"{render}: its name fits {which}", render=render))
    if not pairs:
        raise InputError.about(named[0], "no renders in this folder")
    return pairs


def unjudged(found: Renders) -> list[Unusable]:
    """Says which pictures were left out, and returns an error for each thing that could not be read."""
    for path, why in found.left_out[:_MOST_NAMED]:
        console.warn(f"{path}: not judged, since {why}; name it to have it judged")
    if len(found.left_out) > _MOST_NAMED:
        console.warn(f"and {len(found.left_out) - _MOST_NAMED} more like these")
    return [Unusable(path.stem, f"{path}: {cause}", render=path) for path, cause in found.problems]
