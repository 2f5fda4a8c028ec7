"""Reads folders of layers, and prepares them as the LayerD paper does where that is asked for."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name, natural_key
from validate_layout.common.pictures import read_stored
from validate_layout.extras.layers.layer import Layer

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
    pictures = [each for each in folder.iterdir() if is_picture_name(each) and not each.is_dir()]
    pngs = [each for each in pictures if each.suffix.lower() == ".png"]
    return sorted(pngs or pictures, key=lambda each: (natural_key(each.name), each.name))


def read_stacks(predicted: Path, truth: Path, preparation: Preparation) -> tuple[Stack, Stack]:
    ours, theirs = _read(predicted), _read(truth)
    our_size, size = (next(iter(each.values())).shape[1::-1] for each in (ours, theirs))
    sizes = f"its layers are {_told(our_size)}, and those of {truth} are {_told(size)}"
    if preparation.short_side:
        our_size, size = (_scaled(each, preparation.short_side) for each in (our_size, size))
        if any(abs(one - other) > max(1, other / 100) for one, other in zip(our_size, size, strict=True)):
            raise InputError.about(predicted, f"{sizes}: not the same shape")
    elif our_size != size:
        raise InputError.about(predicted, f"{sizes}; --short-side 512 scales both")
    return _prepare(predicted, ours, size, preparation), _prepare(truth, theirs, size, preparation)


def _read(folder: Path) -> dict[str, Pixels]:
    pictures = {path.name: read_stored(path) for path in layer_files(folder)}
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
