"""A layout's saved result. It holds what a review needs, and keeps the review while that is unchanged."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import astuple

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.extras.posters.model import AESTHETICS, Element, Layout

_REVIEW_FIELDS = (*AESTHETICS, "S_Mean", "review")
_OUR_HEADS = {"-result.json": '"kind": "poster', "summary.json": '"kind": "poster', "scores.csv": "id,Ali,"}

_Grade = Annotated[int, Meta(ge=1, le=10)] | Annotated[float, Meta(ge=1, le=10)] | None
_Pixels = Annotated[float, Meta(gt=-1e10, lt=1e10)]
_CanvasSide = Annotated[float, Meta(ge=1, lt=1e9)]


class Grades(Struct):
    S_DL: _Grade
    S_QL: _Grade
    S_TV: _Grade
    S_IO: _Grade


class _Review(Struct):
    judged_by: str
    model: str | None
    shown: Literal["poster", "mockup"]
    reasons: dict[str, str]


class _Reviewed(Grades):
    S_Mean: _Grade
    review: _Review
    fingerprint: str


class _Element(Struct):
    number: int
    category: str
    left: _Pixels
    top: _Pixels
    right: _Pixels
    bottom: _Pixels


class _Layout(Struct):
    width: _CanvasSide
    height: _CanvasSide
    elements: list[_Element]
    background: str | None = None
    poster: str | None = None


class _Saved(Struct):
    id: str
    source: str
    layout: _Layout
    hashes: dict[Literal["background", "poster"], str]
    fingerprint: str


def is_our_output(path: Path) -> bool:
    heads = [head for ending, head in _OUR_HEADS.items() if path.name.endswith(ending)]
    with suppress(InputError):
        return bool(heads) and heads[0] in files.read_text(path)[:100]
    return False


def save(result: dict[str, Any], layout: Layout, path: Path) -> None:
    """Writes the result, after giving it the path and any earlier review that still holds."""
    pictures = {name: file for name in ("background", "poster") if (file := getattr(layout, name))}
    shape = {
        "width": layout.width,
        "height": layout.height,
        "elements": [each._asdict() for each in layout.elements],
    }
    hashes = {name: files.content_hash(file) for name, file in pictures.items()}
    fingerprint = hashlib.sha256(json.dumps([shape, hashes]).encode()).hexdigest()
    with suppress(InputError):
        earlier = files.read_json(path)
        if files.convert(earlier, _Reviewed, path).fingerprint == fingerprint:
            result |= {name: earlier[name] for name in _REVIEW_FIELDS}
    result["result"] = str(path)
    shown = shape | {name: _relative(file, path.parent) for name, file in pictures.items()}
    files.write_json(path, result | {"layout": shown, "hashes": hashes, "fingerprint": fingerprint})


def load(path: Path) -> tuple[dict[str, Any], Layout]:
    result = files.read_json(path)
    saved = files.convert(result, _Saved, f"{path}: not as eval_posters.py saves it")
    shown, folder = saved.layout, path.resolve().parent
    pictures: dict[str, Any] = {name: folder / (getattr(shown, name) or "") for name in saved.hashes}
    elements = [Element(*astuple(each)) for each in shown.elements]
    return result, Layout(saved.id, saved.source, shown.width, shown.height, elements, **pictures)


def _relative(file: Path, folder: Path) -> str:
    try:
        return os.path.relpath(file.resolve(), folder.resolve())
    except ValueError:  # another drive
        return str(file.resolve())
