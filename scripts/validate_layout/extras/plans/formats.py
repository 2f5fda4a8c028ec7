"""Briefs and plans as JSON. Whatever is wrong with one is said in a line that names the field."""

import difflib
import json
import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.extras.plans.model import (
    BRIEF_TYPES,
    MAX_ROOMS,
    MAX_STOREYS,
    ROOM_TYPES,
    Brief,
    Dwelling,
    Room,
)

SCHEMA = 1
MIN_LENGTH = 0.001
MAX_LENGTH = 10_000.0
BRIEF_OPTIONS = ("setbacks", "min_open_space")


class _Fields:
    """One JSON object, read field by field."""

    def __init__(self, value: Any, source: str, name: str) -> None:
        self.source, self.name = source, name
        if not isinstance(value, dict):
            raise InputError.about(source, f"{name} must be a JSON object, not {_shown(value)}")
        self.values: dict[str, Any] = value

    def error(self, cause: str) -> InputError:
        return InputError.about(self.source, f"{self.name}: {cause}")

    def get(self, key: str, default: Any = None) -> Any:
        value = default if self.values.get(key) is None else self.values[key]
        if value is None:
            raise self.error(f'"{key}" is missing')
        return value

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        value = given = self.get(key, default)
        if isinstance(value, str):
            try:
                value = float(value)
            except ValueError:
                value = None
        if type(value) not in (int, float) or (isinstance(value, float) and not math.isfinite(value)):
            raise self.error(f'"{key}" must be a finite number, not {_shown(given)}')
        if not low <= value <= high:
            kind = "positive, " if low > 0 >= value else ""
            raise self.error(f'"{key}" must be {kind}from {low:g} to {high:g}, not {_shown(given)}')
        return float(value)

    def length(self, key: str) -> float:
        return self.number(key, MIN_LENGTH, MAX_LENGTH)

    def whole(self, key: str, low: int, high: int) -> int:
        value = self.number(key, low, high)
        if not value.is_integer():
            raise self.error(f'"{key}" must be a whole number, not {value:g}')
        return int(value)

    def label(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        if type(value) not in (str, int) or value == "":
            raise self.error(f'"{key}" must be a name, not {_shown(value)}')
        return str(value)

    def choice(self, key: str, known: Collection[str]) -> str:
        value = self.label(key)
        if value not in known:
            raise self.error(f"unknown {key} {_shown(value)}; use one of {', '.join(known)}")
        return value

    def items(self, key: str) -> list[Any]:
        value = self.get(key)
        if not isinstance(value, list):
            raise self.error(f'"{key}" must be a list, not {_shown(value)}')
        return value

    def refuse_misspelt(self, options: Collection[str]) -> None:
        """An optional field with a slip in its name would silently get its default."""
        for key in self.values:
            if key not in options and (meant := difflib.get_close_matches(key.lower(), options, 1, 0.75)):
                raise self.error(f'unknown field {_shown(key)}; did you mean "{meant[0]}"?')

    def refuse_repeats(self, what: str, ids: Sequence[str]) -> None:
        for name, count in Counter(ids).items():
            if count > 1:
                raise self.error(f"{count} {what} have the id {_shown(name)}")

    def refuse_newer(self) -> None:
        if self.get("schema", SCHEMA) not in (SCHEMA, str(SCHEMA)):
            raise self.error(f"schema {_shown(self.values['schema'])} is not known to this version")


def parse_brief(value: Any, source: str = "brief") -> Brief:
    fields = _Fields(value, source, "the brief")
    if "rooms" in fields.values and "lot" not in fields.values:
        raise InputError.about(source, "this is a plan; give the brief first, then the plan")
    fields.refuse_newer()
    fields.refuse_misspelt(BRIEF_OPTIONS)
    lot = _Fields(fields.get("lot"), source, "lot")
    setbacks = _Fields(fields.get("setbacks", {}), source, "setbacks")
    if unknown := sorted(setbacks.values.keys() - {"front", "side", "rear"}):
        raise setbacks.error(f"unknown field {_shown(unknown[0])}; use front, side and rear")

    dwellings = []
    for number, item in enumerate(fields.items("dwellings"), 1):
        dwelling = _Fields(item, source, f"dwelling {number}")
        dwellings.append(Dwelling(dwelling.label("id"), dwelling.whole("bedrooms", 1, MAX_ROOMS)))
    if not dwellings:
        raise fields.error("it needs at least one dwelling")
    fields.refuse_repeats("dwellings", [dwelling.id for dwelling in dwellings])

    storeys = fields.whole("storeys", 1, MAX_STOREYS)
    needed = sum(len(dwelling.room_types) for dwelling in dwellings) + (storeys if storeys > 1 else 0)
    if needed > MAX_ROOMS:
        raise fields.error(f"it needs {needed} rooms, and the limit is {MAX_ROOMS}")
    return Brief(
        id=fields.label("id", "brief"),
        width=lot.length("width"),
        depth=lot.length("depth"),
        storeys=storeys,
        dwellings=tuple(dwellings),
        front=setbacks.number("front", 0, MAX_LENGTH, Brief.front),
        side=setbacks.number("side", 0, MAX_LENGTH, Brief.side),
        rear=setbacks.number("rear", 0, MAX_LENGTH, Brief.rear),
        min_open_space=fields.number("min_open_space", 0, 1, Brief.min_open_space),
        type=None if fields.values.get("type") is None else fields.choice("type", BRIEF_TYPES),
    )


def parse_plan(value: Any, brief: Brief, source: str = "plan") -> list[Room]:
    fields = _Fields(value, source, "the plan")
    fields.refuse_newer()
    items = fields.items("rooms")
    if len(items) > MAX_ROOMS:
        raise fields.error(f"it has {len(items)} rooms, and the limit is {MAX_ROOMS}")
    rooms = [_parse_room(_Fields(item, source, f"room {n}"), brief) for n, item in enumerate(items, 1)]
    fields.refuse_repeats("rooms", [room.id for room in rooms])
    return rooms


def plan_record(brief: Brief, rooms: Sequence[Room]) -> dict[str, Any]:
    return {"schema": SCHEMA, "brief": brief.id, "rooms": [room._asdict() for room in rooms]}


def brief_record(brief: Brief) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "id": brief.id,
        "type": brief.type,
        "lot": {"width": brief.width, "depth": brief.depth},
        "storeys": brief.storeys,
        "setbacks": {"front": brief.front, "side": brief.side, "rear": brief.rear},
        "min_open_space": brief.min_open_space,
        "dwellings": [{"id": dwelling.id, "bedrooms": dwelling.bedrooms} for dwelling in brief.dwellings],
    }


def _parse_room(fields: _Fields, brief: Brief) -> Room:
    name = fields.label("id")
    fields.name = f"room {_shown(name)}"
    kind = fields.choice("type", ROOM_TYPES)
    if kind == "common" and fields.values.get("dwelling") is not None:
        raise fields.error('a common room belongs to no dwelling; set "dwelling" to null')
    return Room(
        id=name,
        dwelling=None if kind == "common" else fields.choice("dwelling", [d.id for d in brief.dwellings]),
        type=kind,
        storey=fields.whole("storey", -MAX_ROOMS, MAX_ROOMS),
        x=fields.number("x", -MAX_LENGTH, MAX_LENGTH),
        y=fields.number("y", -MAX_LENGTH, MAX_LENGTH),
        width=fields.length("width"),
        depth=fields.length("depth"),
    )


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:57] + "..."
