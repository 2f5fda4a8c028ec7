"""A project's settings file: each render's reference, each room's ignored regions, the diff folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal

from validate_layout.common.errors import InputError
from validate_layout.common.files import (
    absolute,
    content_hash,
    path_from_text,
    read_json,
    read_text,
    write_json,
)
from validate_layout.common.locks import locked
from validate_layout.common.regions import checked_box
from validate_layout.run.request import SCHEMA, Region


class Settings:
    """People edit this file, so a mistake in it is reported and keys that we don't know are kept."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._values = self._read()

    @property
    def diff_folder(self) -> Path | None:
        chosen = self._values.get("diff_folder")
        return self._path(chosen) if chosen else None

    def reference_of(self, render: Path) -> Path | None:
        """A match that we made holds while the render is the same picture; the user's word holds always."""
        entry = self._values.get("renders", {}).get(self._key(render))
        if not entry:
            return None
        try:
            if "sha256" in entry and entry["sha256"] != content_hash(render):
                return None
        except InputError:
            return None
        reference = self._path(entry["reference"])
        return reference if reference.is_file() else None

    def is_assumed(self, render: Path) -> bool:
        """Its reference was taken only because the project had no other."""
        return bool(self._values.get("renders", {}).get(self._key(render), {}).get("assumed"))

    def remember_references(
        self, references: Mapping[Path, Path], how: Literal["named", "matched", "assumed"]
    ) -> None:
        """`references` is by render."""
        entries = {}
        for render, reference in references.items():
            if how == "matched" and not self.is_assumed(render) and self.reference_of(render) == reference:
                continue  # the user may have named it
            entry: dict[str, Any] = {"reference": self._key(reference)}
            if how != "named":
                try:
                    entry["sha256"] = content_hash(render)
                except InputError:
                    continue  # its ERROR line follows
            entries[self._key(render)] = {**entry, "assumed": True} if how == "assumed" else entry
        if entries:
            with self._editing() as values:
                values.setdefault("renders", {}).update(entries)

    def ignored(self, reference: Path) -> tuple[Region, ...]:
        listed = self._values.get("rooms", {}).get(self._key(reference), {}).get("ignore", [])
        try:
            return tuple(self._path(item) if isinstance(item, str) else checked_box(item) for item in listed)
        except InputError as error:
            raise InputError.about(self.path, str(error)) from None

    def remember_ignored(self, reference: Path, regions: Sequence[Region], *, forget_earlier: bool) -> None:
        with self._editing() as values:
            room = values.setdefault("rooms", {}).setdefault(self._key(reference), {})
            kept = [] if forget_earlier else room.get("ignore", [])
            added = [
                self._key(item) if isinstance(item, Path) else list(item) for item in dict.fromkeys(regions)
            ]
            room["ignore"] = kept + [item for item in added if item not in kept]

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Any]]:
        with locked(self.path.resolve().parent):
            before = self._read()  # another run may have written since we read
            self._values = deepcopy(before)
            yield self._values
            if self._values != before:
                write_json(self.path.resolve(), {"schema": SCHEMA, **self._values})

    def _read(self) -> dict[str, Any]:
        if not self.path.exists() or not read_text(self.path).strip():
            return {}
        values = read_json(self.path)
        if problem := _problem(values):
            raise InputError.about(self.path, problem)
        return values

    def _key(self, path: Path) -> str:
        """Relative where it can be, so that the project can move."""
        for inner, outer in ((path, self.path.parent), (path.resolve(), self.path.parent.resolve())):
            if inner.is_relative_to(outer):
                return inner.relative_to(outer).as_posix()
        return path.as_posix()

    def _path(self, text: str) -> Path:
        path = path_from_text(text.replace("\\", "/").replace("\0", ""))
        return path.expanduser() if path.parts[:1] == ("~",) else absolute(self.path.parent / path)


def _problem(values: Any) -> str | None:
    if not isinstance(values, dict):
        return "must hold a JSON object"
    if values.get("schema", SCHEMA) not in (SCHEMA, str(SCHEMA)):
        return f'"schema" is not {SCHEMA}; was it written by a newer version of validate-layout?'
    if not isinstance(values.get("diff_folder") or "", str):
        return '"diff_folder" must be the path of a folder'
    renders, rooms = values.get("renders", {}), values.get("rooms", {})
    if not _is_table(renders) or not all(
        isinstance(entry.get("reference"), str) for entry in renders.values()
    ):
        return '"renders" must look like {"renders/a.png": {"reference": "references/room.jpg"}}'
    lists = [room.get("ignore", []) for room in rooms.values()] if _is_table(rooms) else [None]
    if not all(isinstance(items, list) and all(isinstance(i, str | list) for i in items) for items in lists):
        return '"rooms" must look like {"references/room.jpg": {"ignore": [[0.1, 0.2, 0.35, 0.6]]}}'
    return None


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(entry, dict) for entry in value.values())
