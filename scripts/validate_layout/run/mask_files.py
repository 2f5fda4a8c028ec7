"""A mask as its two files. One that the user has edited is never overwritten or deleted."""

import hashlib
import io
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from validate_layout.common import files
from validate_layout.common.decoder import load, opened
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_stored
from validate_layout.model.remedy import clear_on_black
from validate_layout.store.file_names import PREFIX

_STAMP = "validate-layout pixels"  # a text in the PNG: the hash of its pixels as we wrote them


def write_masks(mask: Image.Image, paths: tuple[Path, Path]) -> tuple[Image.Image, list[str]]:
    """Returns the mask that the files now hold, which is the user's where one was edited, and any warning."""
    made = dict(zip(paths, (mask, clear_on_black(mask)), strict=True))
    edited = [path for path, image in made.items() if _is_edited(path, image)]
    if edited:
        mask = _read(edited[0], mask.size, is_clear_on_black=edited[0] == paths[1])
    for path, image in zip(paths, (mask, clear_on_black(mask)), strict=True):
        if path not in edited:
            (stamp := PngInfo()).add_text(_STAMP, _digest(image))
            image.save(data := io.BytesIO(), "PNG", pnginfo=stamp)
            files.write_bytes(path, data.getvalue())
    warning = "was edited, so it is kept and used; delete it for a new mask"
    return mask, [f"{path}: {warning}" for path in edited[:1]]


def remove_masks(paths: Iterable[Path]) -> None:
    """Those that no longer fit. An edited one is set aside as `diff_old_NAME_mask.png`."""
    for path in filter(Path.is_file, paths):
        try:
            if _is_edited(path):
                starts = (f"{PREFIX}old{number if number > 1 else ''}_" for number in count(1))
                names = (path.with_name(start + path.name.removeprefix(PREFIX)) for start in starts)
                path.rename(next(name for name in names if not name.exists()))
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError.about(path, f"can't be replaced ({error.strerror})") from None


def _is_edited(path: Path, made_now: Image.Image | None = None) -> bool:
    if not (path.is_file() and path.stat().st_size):
        return False
    with suppress(InputError), opened(path) as image:
        load(image)
        return _digest(image) not in (image.info.get(_STAMP), made_now and _digest(made_now))
    return True


def _read(path: Path, size: tuple[int, int], *, is_clear_on_black: bool) -> Image.Image:
    pixels = read_stored(path)
    is_clear = pixels[..., 3] < 128
    painted = is_clear if is_clear_on_black else (pixels[..., :3].mean(axis=2) >= 128) & ~is_clear
    if painted.shape[::-1] != size or not painted.any():
        fault = (
            f"is not {size[0]}x{size[1]} as its picture is" if painted.any() else "leaves nothing to paint"
        )
        raise InputError.about(path, f"was edited, and {fault}; put that right, or delete it for a new mask")
    return Image.fromarray(painted).convert("L")


def _digest(image: Image.Image) -> str:
    return hashlib.sha256(repr(image.size).encode() + np.asarray(image).tobytes()).hexdigest()[:32]
