"""Reads labelled pairs: JSON Lines with `reference`, `render` and `shell` (kept, changed or unsure)."""

import json
from dataclasses import dataclass
from pathlib import Path

from validate_layout.common.boxes import Box, area, shared_area
from validate_layout.common.errors import InputError
from validate_layout.common.files import read_text


@dataclass(frozen=True)
class LabelledPair:
    id: str
    reference: Path
    render: Path
    changed: bool
    changes: tuple[Box, ...]
    source: str  # pairs of one source may share rooms
    kind: str


def read_labelled(path: Path) -> list[LabelledPair]:
    """Leaves out the pairs labelled `unsure`."""
    pairs = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            row = json.loads(line) if line.strip() else None
            if row is None or row["shell"] == "unsure":
                continue
            changed = {"kept": False, "changed": True}[row["shell"]]
            reference, render = path.parent / row["reference"], path.parent / row["render"]
            changes = tuple(tuple(change["box"]) for change in row.get("changes", []) if change.get("box"))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError.about(path, f"line {number} is no labelled pair ({error!r})") from None
        name, source = row.get("id", render.stem), row.get("source", reference.name)
        pairs.append(LabelledPair(name, reference, render, changed, changes, source, row.get("kind", "")))
    return pairs


def is_on(finding: Box, change: Box) -> bool:
    """An IoU of 0.4, or half of the finding inside the change and covering a tenth of it."""
    shared = shared_area(finding, change)
    union = area(finding) + area(change) - shared
    return shared > 0 and (shared >= 0.4 * union or shared >= max(0.5 * area(finding), 0.1 * area(change)))
