"""Crops and ignored areas, as users write them."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.extras.screenshots.boxes import Box

EVERY_PAIR = "*"
_FIELDS = ("x", "y", "width", "height")


@dataclass(frozen=True)
class Area:
    label: str | None
    asked: Box  # may reach past the picture

    def clamped(self, frame: Box) -> Box:
        """As upstream clamps a crop: never empty, and moved rather than cut at the left and top."""
        x, y = min(max(self.asked.x0, 0), frame.x1 - 1), min(max(self.asked.y0, 0), frame.y1 - 1)
        return Box(x, y, x + max(self.asked.width, 1), y + max(self.asked.height, 1)).within(frame)


@dataclass(frozen=True)
class Spec:
    """One area as written. It becomes pixels once the picture's size is known."""

    origin: str  # names it in messages
    fields: Any

    def resolve(self, frame: Box) -> Area:
        if not isinstance(self.fields, dict):
            raise InputError.about(self.origin, "must be an object with x, y, width and height")
        unit = self.fields.get("unit") or "px"
        if unit not in ("px", "ratio"):
            raise InputError.about(self.origin, f'the unit must be "px" or "ratio", not {unit!r}')
        numbers = []
        for name, whole in zip(_FIELDS, (frame.x1, frame.y1) * 2, strict=True):
            if self.fields.get(name) is None:
                numbers.append(0 if name in ("x", "y") else whole)
            else:
                numbers.append(math.floor(self._number(name) * (whole if unit == "ratio" else 1) + 0.5))
        x, y, width, height = numbers
        label = self.fields.get("label")
        return Area(None if label is None else str(label), Box(x, y, x + width, y + height))

    def unknown_fields(self) -> list[str]:
        return sorted(set(self.fields) - {*_FIELDS, "unit", "label"})

    def _number(self, name: str) -> float:
        value = self.fields[name]
        try:
            if not isinstance(value, bool) and abs(float(value)) < 1e9:
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError.about(self.origin, f"{name} must be a number, not {value!r}")


def read_specs(path: Path, what: str) -> dict[str, list[Spec]]:
    """Areas by pair id. Each is checked when its pair runs, so that a bad one spoils no other."""
    by_id = files.read_json(path)
    if not isinstance(by_id, dict):
        raise InputError.about(path, f'must map ids to {what}s, as in {{"home": {{"x": 0, "width": 300}}}}')
    return {
        name: [
            Spec(f"{path}: {what} {number} of {name!r}", fields)
            for number, fields in enumerate(value if isinstance(value, list) else [value], start=1)
        ]
        for name, value in by_id.items()
        if value is not None
    }


def read_ignored(values: list[str]) -> dict[str, list[Spec]]:
    """Each value is `X0,Y0,X1,Y1` for every pair, or a file in the format of the crops."""
    specs: dict[str, list[Spec]] = {}
    for value in values:
        if "," not in value or Path(value).exists():
            found = read_specs(Path(value), "ignored area")
        else:
            found = {EVERY_PAIR: [_from_corners(value)]}
        for name, more in found.items():
            specs.setdefault(name, []).extend(more)
    return specs


def _from_corners(text: str) -> Spec:
    origin = f"--ignore {text}"
    try:
        box = Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        raise InputError.about(origin, "give a file, or four whole numbers X0,Y0,X1,Y1") from None
    if box.empty:
        raise InputError.about(origin, "X1,Y1 is the far corner, so it must exceed X0,Y0")
    return Spec(origin, dict(zip(_FIELDS, (box.x0, box.y0, box.width, box.height), strict=True)))
