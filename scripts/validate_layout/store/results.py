"""Saved results: their files, their fingerprints, and when one may stand in for new work."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.model.measurement import ALGORITHM_VERSION
from validate_layout.run.request import SCHEMA, Result

PREFIX = "diff_"
RESULT_PATTERN = f"{PREFIX}*_result.json"
PICTURES = {  # a result's key, and the end of the file's name
    "heatmap": "ssim_heatmap",
    "pixel_diff": "pixel",
    "side_by_side": "side_by_side",
    "overlay": "overlay",
    "edges": "edges",
    "findings_picture": "findings",
}
DEPTH_PICTURE = "depth_picture"  # made only where there are two maps
ROLES = ("reference", "render")
VERDICTS = ("PASS", "REVIEW", "FAIL")

_PATHS = ("reference", "render", "reference_depth", "render_depth", "notes", *PICTURES, DEPTH_PICTURE)
_HASHES = ("reference_sha256", "render_sha256")


def result_path(folder: Path, name: str) -> Path:
    return folder / f"{PREFIX}{name}_result.json"


def picture_paths(folder: Path, name: str) -> dict[str, Path]:
    endings = {**PICTURES, DEPTH_PICTURE: "depth"}
    return {key: folder / f"{PREFIX}{name}_{ending}.png" for key, ending in endings.items()}


def pictures_of(result: Result, paths: Mapping[str, Path]) -> dict[str, Path]:
    """Those of `paths` that a result with its evidence has."""
    return {key: path for key, path in paths.items() if key != DEPTH_PICTURE or "depth" in result["evidence"]}


def fingerprint(inputs: Mapping[str, Any]) -> str:
    """`inputs` holds content hashes and settings, and no path: moving files changes nothing."""
    text = json.dumps({**inputs, "algorithm": ALGORITHM_VERSION, "schema": SCHEMA}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def load_result(path: Path) -> Result:
    """A saved result, with paths that hold even if its folder was moved or copied."""
    result = checked(path, files.read_json(path))
    here = files.absolute(path)
    was_at = result.get("result_file")
    if isinstance(was_at, str) and Path(was_at).parent != here.parent:
        for key in _PATHS:
            if isinstance(result.get(key), str):
                result[key] = _followed(result[key], Path(was_at).parent, here.parent)
    return {**result, "result_file": str(here)}


def checked(path: Path, result: Any) -> Result:
    if isinstance(result, dict) and result.get("overall") == "ERROR":
        raise InputError.about(path, f"holds an error, not a verdict ({result.get('error')})")
    if not isinstance(result, dict) or result.get("overall") not in VERDICTS:
        raise InputError.about(path, "not the result of a validation")
    if result.get("schema", SCHEMA) != SCHEMA:
        raise InputError.about(path, f'its "schema" is not the number {SCHEMA}; is it from a newer version?')
    try:
        json.dumps(result, allow_nan=False)
    except ValueError:
        raise InputError.about(path, "holds NaN or infinity, which no validation gives") from None
    return result


def earlier_result(path: Path) -> Result | None:
    """None where there is nothing usable, since the work can always be done again."""
    try:
        return load_result(path)
    except InputError:
        return None


def save_result(result: Result) -> None:
    files.write_json(Path(result["result_file"]), result)


def has_pictures(result: Result, paths: Mapping[str, Path]) -> bool:
    """A picture on disk that the result doesn't name is left from an older render."""
    due = pictures_of(result, paths)
    return all(result.get(key) and path.is_file() and path.stat().st_size for key, path in due.items())


def changed_picture(result: Result) -> Path | None:
    for role in ROLES:
        path = Path(result.get(role) or "")
        if not path.is_file() or files.content_hash(path) != result.get(f"{role}_sha256"):
            return path
    return None


def with_earlier_review(result: Result, earlier: Result | None) -> Result:
    """Eyes judged the pictures and not our settings, so a review holds while both pictures do."""
    if earlier is None or any(earlier.get(key) != result[key] for key in _HASHES):
        return result
    review = earlier.get("review")
    if not isinstance(review, dict) or review.get("verdict") not in VERDICTS:
        return result
    advice: Result = {key: earlier[key] for key in ("recommendation", "prompt_hint") if key in earlier}
    return {**result, **advice, "overall": review["verdict"], "measured": result["overall"], "review": review}


def _followed(path: str, old_folder: Path, new_folder: Path) -> str:
    try:
        moved = os.path.normpath(new_folder / os.path.relpath(path, old_folder))
    except ValueError:  # on another drive
        return path
    return moved if Path(moved).exists() else path
