"""Gives layouts the pictures that the command line names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name
from validate_layout.extras.posters.model import Layout, Malformed

_ENDINGS = ("", "_mask")  # PKU's inpainted posters have the second
_SALIENCY_ENDINGS = (".saliency", "_saliency", "_mask_pred", "_pred", *_ENDINGS)


def picture_finder(
    background: Path | None, saliency: Sequence[Path], poster: Path | None
) -> Callable[[Layout], Layout | Malformed]:
    """Each path is one file for every layout, or a folder of pictures named after the layouts' ids."""
    single = {
        name: _finder(path, _ENDINGS)
        for name, path in (("background", background), ("poster", poster))
        if path
    }
    maps = [_finder(path, _SALIENCY_ENDINGS) for path in saliency]

    def with_pictures(layout: Layout) -> Layout | Malformed:
        try:
            found: dict[str, Any] = {name: find(layout.id) for name, find in single.items()}
            if maps:
                found["saliency"] = tuple(find(layout.id) for find in maps)
        except InputError as error:
            return Malformed(layout.id, f"{layout.source}: {error}")
        return replace(layout, **found) if found else layout

    return with_pictures


def _finder(path: Path, endings: Sequence[str]) -> Callable[[str], Path]:
    if not path.exists():
        raise InputError.about(path, "no such file or folder")
    if not path.is_dir():
        return lambda id: path
    by_stem = {each.stem: each for each in sorted(path.iterdir()) if is_picture_name(each)}

    def find(id: str) -> Path:
        for ending in endings:
            if id + ending in by_stem:
                return by_stem[id + ending]
        raise InputError(f"{path} has no picture named {id}")

    return find
