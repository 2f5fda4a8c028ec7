"""Briefs and plans as JSON. Whatever is wrong with one is said in a line that names the field."""

import difflib
import reprlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.extras.plans.model import MAX_ROOMS, MAX_STOREYS, ROOM_TYPES, Brief, Dwelling, Room
from validate_layout.extras.plans.room_names import type_named

SCHEMA = 1
_BRIEF_OPTIONS = ("setbacks", "min_open_space")
_TEXT_FIELDS = ("id", "dwelling", "type")

_T = TypeVar("_T")
_Name = Annotated[str, Meta(min_length=1)] | int
_Length = Annotated[float, Meta(ge=0.001, le=10_000)]
_Setback = Annotated[float, Meta(ge=0, le=10_000)]
_Position = Annotated[float, Meta(ge=-10_000, le=10_000)]


class _Lot(Struct):
    width: _Length
    depth: _Length


class _Setbacks(Struct, forbid_unknown_fields=True):
    front: _Setback = Brief.front
    side: _Setback = Brief.side
    rear: _Setback = Brief.rear


class _Dwelling(Struct):
    id: _Name
    bedrooms: Annotated[int, Meta(ge=1, le=MAX_ROOMS)]


class _Brief(Struct):
    lot: _Lot
    storeys: Annotated[int, Meta(ge=1, le=MAX_STOREYS)]
    dwellings: Annotated[list[_Dwelling], Meta(min_length=1)]
    id: _Name = "brief"
    type: Literal["adu_pair", "courtyard"] | None = None
    setbacks: _Setbacks = field(default_factory=_Setbacks)
    min_open_space: Annotated[float, Meta(ge=0, le=1)] = Brief.min_open_space


class _Room(Struct):
    id: _Name
    type: str
    storey: Annotated[int, Meta(ge=-MAX_ROOMS, le=MAX_ROOMS)]
    x: _Position
    y: _Position
    width: _Length
    depth: _Length
    dwelling: _Name | None = None


class _Plan(Struct):
    rooms: Annotated[list[_Room], Meta(max_length=MAX_ROOMS)]


def parse_brief(value: Any, source: str = "brief") -> Brief:
    if isinstance(value, dict) and "rooms" in value and "lot" not in value:
        raise InputError.about(source, "this is a plan; give the brief first, then the plan")
    given = _read(value, _Brief, source)
    for key in value:  # an optional field with a slip in its name would silently get its default
        if key not in _BRIEF_OPTIONS and (
            meant := difflib.get_close_matches(key.lower(), _BRIEF_OPTIONS, 1, 0.75)
        ):
            raise InputError.about(source, f'unknown field {reprlib.repr(key)}; did you mean "{meant[0]}"?')
    dwellings = tuple(Dwelling(str(each.id), each.bedrooms) for each in given.dwellings)
    _refuse_repeats(dwellings, "dwellings", source)
    needed = sum(len(each.room_types) for each in dwellings) + (given.storeys if given.storeys > 1 else 0)
    if needed > MAX_ROOMS:
        raise InputError.about(source, f"the brief needs {needed} rooms, and the limit is {MAX_ROOMS}")
    sizes = asdict(given.lot) | asdict(given.setbacks) | {"min_open_space": given.min_open_space}
    return Brief(str(given.id), storeys=given.storeys, dwellings=dwellings, type=given.type, **sizes)


def parse_plan(value: Any, brief: Brief, source: str = "plan") -> list[Room]:
    rooms = [_room(each, brief, source) for each in _read(value, _Plan, source).rooms]
    _refuse_repeats(rooms, "rooms", source)
    return rooms


def plan_record(brief: Brief, rooms: Sequence[Room]) -> dict[str, Any]:
    return {"schema": SCHEMA, "brief": brief.id, "rooms": list(map(_room_record, rooms))}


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


def _room_record(room: Room) -> dict[str, Any]:
    record = room._asdict()
    record["type"] = record.pop("written_type") or room.type
    return record


def _read(value: Any, form: type[_T], source: str) -> _T:
    value = _tidied(value)
    if isinstance(value, dict) and value.get("schema", SCHEMA) != SCHEMA:
        raise InputError.about(source, f"schema {reprlib.repr(value['schema'])} is not known to this version")
    return files.convert(value, form, source, strict=False)


def _tidied(value: Any) -> Any:
    """As models write plans: null for a field that is left out, and numbers in quotes."""
    if isinstance(value, dict):
        given = {key: each for key, each in value.items() if each is not None}
        return {key: each if key in _TEXT_FIELDS else _tidied(each) for key, each in given.items()}
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    return list(map(_tidied, value)) if isinstance(value, list) else value


def _room(given: _Room, brief: Brief, source: str) -> Room:
    dwelling = None if given.dwelling is None else str(given.dwelling)
    kind, known = type_named(given.type, dwelling is not None), [each.id for each in brief.dwellings]
    if kind is None:
        cause = f"unknown type {reprlib.repr(given.type)}; use one of {', '.join(ROOM_TYPES)}"
    elif kind == "common" and dwelling is not None:
        cause = 'a common room belongs to no dwelling; set "dwelling" to null'
    elif kind != "common" and dwelling not in known:
        fault = '"dwelling" is missing' if dwelling is None else f"unknown dwelling {reprlib.repr(dwelling)}"
        cause = f"{fault}; use one of {', '.join(known)}"
    else:
        read: dict[str, Any] = {"id": str(given.id), "dwelling": dwelling, "type": kind}
        return Room(**asdict(given) | read, written_type=None if given.type == kind else given.type)
    raise InputError.about(source, f"room {reprlib.repr(given.id)}: {cause}")


def _refuse_repeats(things: Sequence[Room | Dwelling], what: str, source: str) -> None:
    for id, count in Counter(each.id for each in things).items():
        if count > 1:
            raise InputError.about(source, f"{count} {what} have the id {reprlib.repr(id)}")
