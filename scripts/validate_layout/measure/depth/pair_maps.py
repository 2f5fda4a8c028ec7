"""Reads a pair's two depth maps."""

from collections.abc import Container
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from validate_layout.common.errors import InputError
from validate_layout.common.files import content_hash
from validate_layout.measure.depth.file import DepthMap, Near, read_depth

Maps: TypeAlias = tuple[DepthMap, DepthMap]  # the reference's and the render's


def read_maps(
    paths: tuple[Path, Path], named: Container[Path | None], *, required: bool, near: Near | None
) -> tuple[Maps | None, list[str]]:
    """The maps and their warnings. A bad map is an error if the user named it, or requires depth."""
    maps = []
    for path in paths:
        try:
            maps.append(_read(path, content_hash(path)))
        except InputError as error:
            if required or path in named:
                raise
            return None, [f"no depth: {error}. Judged from pictures only."]

    warnings = []
    if near:
        # The two may be stored opposite ways round, so where one is in doubt, the option is for that one.
        in_doubt = any(depth.ambiguous for depth in maps)
        for index, (path, depth) in enumerate(zip(paths, maps, strict=True)):
            overruled = not in_doubt and path in named and depth.near != near
            if overruled:
                warnings.append(f"{path}: {depth.near} looks near, but --depth-near {near} was followed")
            if overruled or depth.ambiguous:
                maps[index] = read_depth(path, near)
    return (maps[0], maps[1]), [*warnings, *maps[0].warnings, *maps[1].warnings]


@lru_cache(maxsize=4)  # a room's map stays while its renders pass through
def _read(path: Path, content: str) -> DepthMap:
    return read_depth(path)
