"""Result files. Each is an export, and is read only for which pictures it is of and what was asked."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.model.result import SCHEMA, Result
from validate_layout.store import released
from validate_layout.store.file_names import PICTURES
from validate_layout.store.project import project_around

_PATHS = ("reference", "render", "reference_depth", "render_depth", "notes", *PICTURES)


def load_result(path: Path) -> Result:
    """With paths that hold even if its folder was moved or copied."""
    result, here = result_from_json(files.read_json(path), path), files.absolute(path)
    if result.result_file and (was_in := Path(result.result_file).parent) != here.parent:
        home, new_home = Path(result.notes).parent if result.notes else None, project_around(here)

        def followed(old: str) -> str:
            # A copy of a project never leads back into the project that it was copied from.
            if home and new_home and Path(old).is_relative_to(home):
                return str(new_home.folder / Path(old).relative_to(home))
            return files.followed(old, was_in, here.parent)

        paths = {key: followed(old) for key in _PATHS if (old := getattr(result, key))}
        ignore = (followed(region) if isinstance(region, str) else region for region in result.ignore)
        result = replace(result, **paths, ignore=tuple(ignore))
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
    return files.convert(released.result_values(values, name), Result, f"{name}: not a whole result")


def earlier_result(path: Path) -> Result | None:
    """None where there is nothing usable, since it can always be made again."""
    with suppress(InputError):
        return load_result(path) if os.access(path, os.F_OK) else None
    return None


def save_result(result: Result) -> None:
    assert result.result_file
    files.write_json(Path(result.result_file), result.to_dict())
