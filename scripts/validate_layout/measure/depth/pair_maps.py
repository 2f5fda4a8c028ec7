"""Reads a pair's two depth maps."""

from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from validate_layout.common.errors import InputError
from validate_layout.measure.depth.file import read_depth
from validate_layout.measure.depth.values import DepthMap
from validate_layout.model.request import DepthRequest

Maps: TypeAlias = tuple[DepthMap, DepthMap]  # the reference's and the render's


def read_maps(wanted: DepthRequest) -> tuple[Maps | None, list[str]]:
    """The maps and their warnings. A bad map is an error if the user named it, or requires depth."""
    maps = []
    for source, is_named in zip(wanted.maps, wanted.named, strict=True):
        try:
            maps.append(_read(source.path, source.sha256()) if source.path else read_depth(source))
        except InputError as error:
            if wanted.required or is_named:
                raise
            return None, [f"no depth: {error}. Judged from pictures only."]

    warnings = []
    if near := wanted.near:
        # The two may be stored opposite ways round, so where one is in doubt, the option is for that one.
        in_doubt = any(depth.ambiguous for depth in maps)
        for index, (source, depth) in enumerate(zip(wanted.maps, maps, strict=True)):
            overruled = not in_doubt and wanted.named[index] and depth.near != near
            if overruled:
                warnings.append(
                    f"{source.name}: {depth.near} looks near, but --depth-near {near} was followed"
                )
            if overruled or depth.ambiguous:
                maps[index] = read_depth(source, near)
    return (maps[0], maps[1]), [*warnings, *maps[0].warnings, *maps[1].warnings]


@lru_cache(maxsize=4)  # a room's map stays while its renders pass through
def _read(path: Path, content: str) -> DepthMap:
    return read_depth(path)
