"""What undoes a packet's blinding. No reviewer sees it."""

from typing import Any

from msgspec import Struct

from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.model.question import Question
from validate_layout.model.result import SCHEMA, Matrix


class Key(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    id: str
    roles: dict[str, str]  # "A" and "B" -> "reference" or "render"
    hashes: dict[str, str]  # of the two pictures
    asked: Question | None = None
    view: Box = WHOLE_PICTURE  # the part of the reference that the packet shows
    alignment: Matrix | None = None  # None where each picture is shown as it is
    folder: str | None = None  # where the packet lies, from the key's own folder
    places: tuple[dict[str, Any], ...] = ()  # the enlarged places of a packet in the older form

    def label_of(self, role: str) -> str:
        return next(label for label, its_role in self.roles.items() if its_role == role)
