"""The changes that a project's settings ask for or allow: in a whole room, or in one picture."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.model.ignore import Ignored, checked_box
from validate_layout.model.request import Request, requests_of, updated
from validate_layout.store.settings import Settings, Wished


@dataclass(frozen=True)
class Wishes:
    expect: tuple[Request, ...] = ()  # these changes must be there
    ignore: tuple[Ignored, ...] = ()  # here anything may change

    def then(self, newer: "Wishes") -> "Wishes":
        ignore = tuple(dict.fromkeys([*self.ignore, *newer.ignore]))
        return Wishes(updated(self.expect, newer.expect), ignore)

    def __bool__(self) -> bool:
        return bool(self.expect or self.ignore)


def of_room(settings: Settings, photo: Path) -> Wishes:
    return _read(settings, settings.values.rooms.get(settings.key_of(photo)))


def of_render(settings: Settings, render: Path, content: str = "") -> Wishes:
    """Its own: those that the user wrote under its name, and those that we keep by its content."""
    values = settings.values
    by_content = (
        values.pictures.get(content or files.hash_if_readable(render) or "") if values.pictures else None
    )
    return _read(settings, values.renders.get(settings.key_of(render))).then(_read(settings, by_content))


def set_for_room(settings: Settings, photo: Path, wishes: Wishes) -> None:
    with settings.editing() as values:
        _write(settings, values, "rooms", settings.key_of(photo), wishes)


def set_for_render(settings: Settings, render: Path, wishes: Wishes) -> None:
    """They follow the picture under any name, and never pass to another picture that takes its name."""
    content, name = files.content_hash(render), settings.key_of(render)
    with settings.editing() as values:
        _write(settings, values, "renders", name, Wishes())
        _write(settings, values, "pictures", content, wishes)
        if wishes:
            values["pictures"][content]["name"] = name  # for the reader alone
        else:
            values.get("pictures", {}).pop(content, None)


def _read(settings: Settings, entry: Wished | None) -> Wishes:
    if entry is None:
        return Wishes()
    try:
        ignore = (
            _mask(settings, item) if isinstance(item, str) else checked_box(item) for item in entry.ignore
        )
        return Wishes(requests_of(entry.expect), tuple(ignore))
    except InputError as error:
        raise InputError.about(settings.path, str(error)) from None


def _write(settings: Settings, values: dict[str, Any], table: str, key: str, wishes: Wishes) -> None:
    ignore = [
        settings.key_of(item) if isinstance(item, Path) else item if isinstance(item, str) else list(item)
        for item in wishes.ignore
    ]
    for name, listed in (("expect", list(map(str, wishes.expect))), ("ignore", ignore)):
        if listed:
            values.setdefault(table, {}).setdefault(key, {})[name] = listed
        else:
            values.get(table, {}).get(key, {}).pop(name, None)


def _mask(settings: Settings, text: str) -> Path | str:
    """Text that is no file is an element's name."""
    path = settings.path_of(text)
    return path if files.is_picture_name(text) or os.access(path, os.F_OK) else text
