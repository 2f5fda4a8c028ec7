"""Reads a pair's two depth maps."""

from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from validate_layout.common.errors import InputError
from validate_layout.measure.depth.file import read_depth
from validate_layout.measure.depth.values import DepthMap
from validate_layout.model.depth_request import DepthRequest
from validate_layout.model.measurement import Input, Remark

Maps: TypeAlias = tuple[DepthMap, DepthMap]  # the reference's and the render's
_INPUTS: tuple[Input, Input] = ("reference_depth", "render_depth")


def read_maps(wanted: DepthRequest, *, can_do_without: bool = False) -> tuple[Maps | None, list[Remark]]:
    """A bad map is an error if the user named it, or requires depth."""
    maps = []
    for about, source, is_named in zip(_INPUTS, wanted.maps, wanted.named, strict=True):
        try:
            maps.append(_read(source.path, source.sha256()) if source.path else read_depth(source))
        except InputError as error:
            if (wanted.required or is_named) and not can_do_without:
                raise
            cause = str(error).removeprefix(f"{source.path or source.name}: ")
            return None, [Remark(about, f"{cause}. Judged from pictures only.")]

    remarks, near = [], wanted.near
    # The two may be stored opposite ways round, so where one is in doubt, the option is for that one.
    in_doubt = any(depth.ambiguous for depth in maps)
    for index, (about, depth) in enumerate(zip(_INPUTS, maps, strict=True)):
        overruled = near and not in_doubt and wanted.named[index] and depth.near != near
        if overruled:
            remarks.append(Remark(about, f"{depth.near} looks near, but --depth-near {near} was followed"))
        if overruled or (near and depth.ambiguous):
            maps[index] = read_depth(wanted.maps[index], near)
        elif depth.ambiguous:
            guess = f"can't tell which end is near, so {depth.near} was assumed; set --depth-near high|low"
            remarks.append(Remark(about, guess))
    return (maps[0], maps[1]), remarks


@lru_cache(maxsize=4)  # a room's map stays while its renders pass through
def _read(path: Path, content: str) -> DepthMap:
    return read_depth(path)
