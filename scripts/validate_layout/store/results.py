"""Saved results: reading and writing them, and the fingerprint by which one stands in for new work."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.regions import Region
from validate_layout.model.measurement import ALGORITHM_VERSION
from validate_layout.model.request import Request
from validate_layout.model.result import SCHEMA, Result
from validate_layout.store.file_names import PICTURES

_PATHS = ("reference", "render", "reference_depth", "render_depth", "notes", *PICTURES)


def fingerprint(request: Request) -> str:
    """Made of content and settings, and of no path: moving files changes nothing."""
    question, depth = request.question, request.depth
    inputs = [
        *(ALGORITHM_VERSION, SCHEMA, request.reference_sha256, request.render_sha256),
        *(question.profile, question.keep, question.gate, question.threshold, question.threshold_given),
        *(sorted(set(question.ignored_boxes)), sorted(set(question.ignored_masks))),
        depth and [*(source.sha256() for source in depth.maps), depth.near],
    ]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]


def load_result(path: Path) -> Result:
    """A saved result, with paths that hold even if its folder was moved or copied."""
    values = files.read_json(path)
    result = result_from_json(values, path)
    here = files.absolute(path)
    if result.result_file and (was_in := Path(result.result_file).parent) != here.parent:
        paths = {key: _followed(old, was_in, here.parent) for key in _PATHS if (old := getattr(result, key))}
        ignore = (_followed(r, was_in, here.parent) if isinstance(r, str) else r for r in result.ignore)
        result = replace(result, **paths, ignore=tuple(ignore))
    if "mask_sha256" not in values:  # version 0.1 named its masks by path alone
        masks = (region for region in ignored_regions(result) if isinstance(region, Path))
        result = replace(result, mask_sha256=tuple(files.hash_if_readable(mask) or "gone" for mask in masks))
    return replace(result, result_file=str(here))


def result_from_json(values: Any, name: str | Path) -> Result:
    if isinstance(values, dict) and values.get("overall") == "ERROR":
        raise InputError.about(name, f"holds an error, not a verdict ({values.get('error')})")
    if not isinstance(values, dict) or "overall" not in values:
        raise InputError.about(name, "not the result of a validation")
    if values.get("schema", SCHEMA) != SCHEMA:
        raise InputError.about(name, f'its "schema" is not the number {SCHEMA}; is it from a newer version?')
    try:
        json.dumps(values, allow_nan=False)
    except ValueError:
        raise InputError.about(name, "holds NaN or infinity, which no validation gives") from None
    # Two keys that version 0.1 did not have.
    older = {
        "keep": ["furniture"] if values.get("keep_furniture") else [],
        "looked": bool(values.get("review")),
    }
    return files.convert(older | values, Result, f"{name}: not a whole result")


def earlier_result(path: Path) -> Result | None:
    """None where there is nothing usable, since the work can always be done again."""
    with suppress(InputError):
        return load_result(path)
    return None


def save_result(result: Result) -> None:
    assert result.result_file
    files.write_json(Path(result.result_file), result.to_dict())


def unchanged_pictures(result: Result) -> tuple[Path, Path]:
    """The reference and the render, provided that they are still the ones that were measured."""
    if not (result.reference and result.render):
        raise InputError.about(result.result_file or result.id, "names no pictures; validate again")
    for path, content in ((result.reference, result.reference_sha256), (result.render, result.render_sha256)):
        if files.hash_if_readable(Path(path)) != content:
            raise InputError.about(path, "has changed or gone since it was measured; validate it again")
    return Path(result.reference), Path(result.render)


def ignored_regions(result: Result) -> tuple[Region, ...]:
    return tuple(Path(region) if isinstance(region, str) else region for region in result.ignore)


def _followed(path: str, old_folder: Path, new_folder: Path) -> str:
    try:
        moved = os.path.normpath(new_folder / os.path.relpath(path, old_folder))
    except ValueError:  # on another drive
        return path
    return moved if os.access(moved, os.F_OK) else path
