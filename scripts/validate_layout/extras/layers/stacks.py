"""Reads folders of layers, and prepares them as the LayerD paper does where that is asked for."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import natural_key
from validate_layout.common.folders import pictures_under
from validate_layout.common.pictures import frame_count, frames_warning, read_stored
from validate_layout.extras.layers.layer import Layer, starts_flattened

_TEXT_WORD = re.compile(r"(?<![a-z])text(element)?(?![a-z])")  # not "texture"


@dataclass(frozen=True)
class Preparation:
    short_side: int | None = None
    skip_transparent: bool = False
    text_apart: bool = False
    text_names: str | None = None  # a glob

    def is_text(self, name: str) -> bool:
        if self.text_names:
            return fnmatchcase(name.lower(), self.text_names.lower())
        return self.text_apart and bool(_TEXT_WORD.search(name.lower()))


@dataclass(frozen=True)
class Stack:
    layers: list[Layer]
    text: list[Layer]
    left_out: list[str]


def layer_files(folder: Path) -> list[Path]:
    """Back to front. Beside PNG files, a JPEG is taken for a preview."""
    return _layers_and_previews(folder)[0]


def _layers_and_previews(folder: Path) -> tuple[list[Path], list[Path]]:
    listing = pictures_under(folder, deep=False)
    if listing.problems:  # the stack would be scored with a layer missing
        raise InputError.about(*listing.problems[0])
    pngs = [each for each in listing.pictures if each.suffix.lower() == ".png"]
    layers = sorted(pngs or listing.pictures, key=lambda each: (natural_key(each.name), each.name))
    return layers, [each for each in listing.pictures if each not in layers]


def read_stacks(predicted: Path, truth: Path, preparation: Preparation) -> tuple[Stack, Stack, list[str]]:
    """Both stacks, and warnings."""
    warnings: list[str] = []
    ours, theirs = _read(predicted, warnings), _read(truth, warnings)
    our_size, size = (next(iter(each.values())).shape[1::-1] for each in (ours, theirs))
    sizes = f"its layers are {_told(our_size)}, and those of {truth} are {_told(size)}"
    if preparation.short_side:
        our_size, size = (_scaled(each, preparation.short_side) for each in (our_size, size))
        if any(abs(one - other) > max(1, other / 100) for one, other in zip(our_size, size, strict=True)):
            raise InputError.about(predicted, f"{sizes}: not the same shape")
    elif our_size != size:
        raise InputError.about(predicted, f"{sizes}; --short-side 512 scales both")
    if starts_flattened(list(ours.values()), list(theirs.values())):
        warnings.append(
            f"{predicted / next(iter(ours))}: looks like the flattened picture, which ComfyUI saves before "
            "the layers. It was scored as the back layer; if it is none, move it out of the folder"
        )
    return _prepare(predicted, ours, size, preparation), _prepare(truth, theirs, size, preparation), warnings


def _read(folder: Path, warnings: list[str]) -> dict[str, Pixels]:
    paths, previews = _layers_and_previews(folder)
    pictures = {path.name: read_stored(path) for path in paths}
    warnings += [f"{path}: left out, as only the PNG files beside it are layers" for path in previews]
    warnings += [frames_warning(path, frames) for path in paths if (frames := frame_count(path)) > 1]
    if not pictures:
        raise InputError.about(folder, "holds no layers")
    first = next(iter(pictures))
    for name, rgba in pictures.items():
        if rgba.shape != pictures[first].shape:
            sizes = f"{_told(rgba.shape[1::-1])}, but {first} is {_told(pictures[first].shape[1::-1])}"
            raise InputError.about(folder / name, f"is {sizes}; every layer must span the whole canvas")
    return pictures


def _prepare(
    folder: Path, pictures: dict[str, Pixels], size: tuple[int, ...], preparation: Preparation
) -> Stack:
    stack = Stack([], [], [])
    for name, rgba in pictures.items():
        if preparation.skip_transparent and rgba[..., 3].max() < 255:  # LayerD's test: nowhere opaque
            stack.left_out.append(name)
        else:
            (stack.text if preparation.is_text(name) else stack.layers).append(
                Layer([name], _resized(rgba, size))
            )
    if not stack.layers:
        raise InputError.about(folder, "no layer is left once the text and transparent ones are set aside")
    return stack


def _scaled(size: tuple[int, ...], short_side: int) -> tuple[int, ...]:
    return tuple(side * short_side // min(size) for side in size)


def _resized(rgba: Pixels, size: tuple[int, ...]) -> Pixels:
    """Hidden colour must neither bleed into visible pixels nor be cleared."""
    width, height = size
    if rgba.shape[:2] == (height, width):
        return rgba
    image = Image.fromarray(rgba)
    weighted, plain = (
        np.array(each.resize((width, height), Image.Resampling.BILINEAR))
        for each in (image, image.convert("RGB"))
    )
    np.copyto(weighted[..., :3], plain, where=weighted[..., 3:] == 0)
    return weighted


def _told(size: tuple[int, ...]) -> str:
    return "x".join(map(str, size))
