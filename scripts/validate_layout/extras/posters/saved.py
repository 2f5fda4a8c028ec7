"""A layout's saved result. It holds what a review needs, and keeps the review while that is unchanged."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.extras.posters.model import AESTHETICS, Element, Layout

REVIEW_FIELDS = (*AESTHETICS, "S_Mean", "review")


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
    try:
        earlier = files.read_json(path)
        if earlier["fingerprint"] == fingerprint:
            result |= {name: earlier[name] for name in REVIEW_FIELDS}
    except (InputError, KeyError, TypeError):
        pass
    result["result"] = str(path)
    shown = shape | {name: _relative(file, path.parent) for name, file in pictures.items()}
    files.write_json(path, result | {"layout": shown, "hashes": hashes, "fingerprint": fingerprint})


def load(path: Path) -> tuple[dict[str, Any], Layout]:
    result = files.read_json(path)
    try:
        shown = result["layout"]
        pictures = {name: path.resolve().parent / shown[name] for name in result["hashes"]}
        elements = [Element(**each) for each in shown["elements"]]
        layout = Layout(result["id"], result["source"], shown["width"], shown["height"], elements, **pictures)
        if result["fingerprint"]:
            return result, layout
    except (AttributeError, KeyError, TypeError):
        pass
    raise InputError.about(path, "is not a result that eval_posters.py saved with --out")


def _relative(file: Path, folder: Path) -> str:
    try:
        return os.path.relpath(file.resolve(), folder.resolve())
    except ValueError:  # another drive
        return str(file.resolve())
