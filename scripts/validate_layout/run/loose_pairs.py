"""Pairs from the files and folders that a user names."""

from collections.abc import Sequence
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.files import absolute
from validate_layout.model.result import Unusable
from validate_layout.run.work import Pair
from validate_layout.store.renders import Renders, renders_under, without_our_files

_MOST_NAMED = 20


def loose_pairs(reference: Path, named: Sequence[Path], out: Path | None) -> list[Pair | Unusable]:
    reference = absolute(reference)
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


def unjudged(found: Renders) -> list[Unusable]:
    """Says which pictures were left out, and returns an error for each thing that could not be read."""
    for path, why in found.left_out[:_MOST_NAMED]:
        console.warn(f"{path}: not judged, since {why}; name it to have it judged")
    if len(found.left_out) > _MOST_NAMED:
        console.warn(f"and {len(found.left_out) - _MOST_NAMED} more like these")
    return [Unusable(path.stem, f"{path}: {cause}", render=path) for path, cause in found.problems]
