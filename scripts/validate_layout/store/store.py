"""The one store: measurements, looks and decisions, filed by the content of their pictures.

All else is derived from these. Looks and decisions are only ever added.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.model.decision import Decision
from validate_layout.model.look import Element, Look
from validate_layout.model.measurement import ALGORITHM_VERSION, Measurement
from validate_layout.model.naming import with_known_names
from validate_layout.model.packet_key import Key
from validate_layout.model.region import Region
from validate_layout.store import released
from validate_layout.store.project import Project, projects_around
from validate_layout.store.shelves import FolderShelf, MemoryShelf, Shelf

RECORD_SCHEMA = 2


class _Room(msgspec.Struct):
    elements: list[Element]
    schema: int = 1


class Store:
    def __init__(self, shelves: Sequence[Shelf] | None = None) -> None:
        """All shelves are read, and the first that can be written gets what is new. By default, in memory."""
        self._shelves = list(shelves or [MemoryShelf()])

    @classmethod
    def on_disk(cls, project: Project | None, pictures: Iterable[Path] = ()) -> "Store":
        """The project's, that of any project which a picture lies in, and the user's own."""
        projects = dict.fromkeys([*filter(None, [project]), *projects_around(pictures)])
        folders = [*(each.state_folder for each in projects), files.cache_folder()]
        return cls([FolderShelf(folder) for folder in folders])

    def behind(self, folder: Path) -> "Store":
        return Store([FolderShelf(folder), *self._shelves])

    def measurement(self, id: str) -> Measurement | None:
        for shelf in self._shelves:
            with suppress(InputError):  # it can always be made again
                if values := shelf.get(f"measurements/{id}.json"):
                    return files.convert(values, Measurement, id)
        return None

    def add_measurement(self, id: str, measurement: Measurement) -> None:
        with suppress(InputError):
            self._put(f"measurements/{id}.json", _as_json(measurement))

    def mask(self, content: str, read: Callable[[], tuple[Region, list[str]]]) -> tuple[Region, list[str]]:
        """What a mask frees, and any remarks on it. Kept, since reading it takes the picture libraries."""
        name = f"masks/{content}-{ALGORITHM_VERSION}.json"
        for shelf in self._shelves:
            with suppress(InputError):
                boxes, remarks = files.convert(shelf.get(name), tuple[list[Box], list[str]], name)
                return Region.of_boxes(boxes), remarks
        region, remarks = read()
        with suppress(InputError):
            self._put(name, [region.boxes, remarks])
        return region, remarks

    def records(self, measurement: Measurement) -> tuple[list[Look], list[Decision]]:
        """The pair's looks, and the decisions on the render's pixels beside any photo."""
        photo, file, pixels = (
            measurement.reference_sha256,
            measurement.render_sha256,
            measurement.render_pixels,
        )
        (by_file, damaged), (by_pixels, also_damaged) = (self._under(each, photo) for each in (file, pixels))
        found = by_pixels | by_file
        for name, error in (also_damaged | damaged).items():
            if name not in found:  # passing over it could turn a FAIL into a PASS
                remedy = "Restore that file or, if you can't, delete it and review the render again"
                raise InputError(f"a saved look or decision is damaged: {error}. {remedy}")
        for name, record in by_file.items():
            # Filed by its pixels too, a rejection outlasts an edit of the render's metadata.
            if isinstance(record, Decision) and name not in by_pixels:
                with suppress(InputError):
                    self._put_record(f"reviews/{_name_for(pixels)}/{name}", record)
        own = f"{_name_for(photo)}/"
        looks = [
            record for name, record in found.items() if isinstance(record, Look) and name.startswith(own)
        ]
        decisions = {record.id: record for record in found.values() if isinstance(record, Decision)}
        return looks, list(decisions.values())

    def add(self, hashes: tuple[str, str], record: Look | Decision) -> None:
        """`hashes` are the photo's and the render's. A record that is on file, and whole, stays as it is."""
        name = f"reviews/{_name_for(hashes[1])}/{_name_for(hashes[0])}/{_name_for(record.id)}.json"
        for shelf in self._shelves:
            with suppress(InputError):
                released.record_of(shelf.get(name), hashes[0], name)
                return
        self._put_record(name, record)

    def elements(self, photo: str) -> list[Element]:
        """The room's, as its looks have named them. Empty before its first look."""
        name = _room_name(photo)
        for shelf in self._shelves:
            with suppress(InputError):  # the next look names them anew
                if values := shelf.get(name):
                    return files.convert(values, _Room, name).elements
        return []

    def named(self, photo: str, look: Look) -> Look:
        """The look under the names that the room has already. What is new in it is remembered."""
        for shelf in self._shelves if look.elements else ():
            with suppress(OSError, InputError), shelf.locked("rooms"):
                seen, known = with_known_names(look.elements, self.elements(photo))
                shelf.put(_room_name(photo), _as_json(_Room(known)))
                return replace(look, elements=tuple(seen))
        return look

    def waiting_keys(self) -> list[Key]:
        """Of the packets that were handed out and have no answer yet."""
        names = dict.fromkeys(name for shelf in self._shelves for name in shelf.names_in("waiting"))
        return [key for name in names if (key := self._key(name))]

    def key(self, id: str) -> Key | None:
        return (self._key(f"waiting/{id}.json") or self._key(f"keys/{id}.json")) if id.isalnum() else None

    def add_key(self, key: Key) -> None:
        self._put(f"waiting/{key.id}.json", _as_json(key))

    def close_key(self, key: Key) -> None:
        """It is kept, so that the same answer can be given again without an error."""
        self._put(f"keys/{key.id}.json", _as_json(replace(key, folder="")))
        for shelf in self._shelves:
            shelf.remove(f"waiting/{key.id}.json")

    def paid_answer(self, name: str, fetch: Callable[[], bytes], again: bool) -> bytes:
        """On the last shelf, which all projects share."""
        return self._shelves[-1].once(f"answers/{name}.json", fetch, again)

    def _under(self, render: str, photo: str) -> tuple[dict[str, Look | Decision], dict[str, InputError]]:
        """The records, and what is wrong with any others, by their names from the photo's folder on."""
        whole, damaged = {}, {}
        for shelf in self._shelves:
            for folder in shelf.names_in(f"reviews/{_name_for(render)}"):
                its_photo = photo if folder.endswith(_name_for(photo)) else ""
                for name in (name for name in shelf.names_in(folder) if name.endswith(".json")):
                    short = name.split("/", 2)[2]
                    try:
                        whole[short] = released.record_of(shelf.get(name), its_photo, shelf.place_of(name))
                    except InputError as error:
                        damaged[short] = error
        return whole, damaged

    def _key(self, name: str) -> Key | None:
        for shelf in self._shelves:
            with suppress(InputError):  # a new packet can be made
                if values := shelf.get(name):
                    return released.key_of(values, name)
        return None

    def _put_record(self, name: str, record: Look | Decision) -> None:
        self._put(name, {"schema": RECORD_SCHEMA, **_as_json(record)})

    def _put(self, name: str, record: Any) -> None:
        for shelf in self._shelves[:-1]:
            with suppress(InputError):  # a read-only project
                return shelf.put(name, record)
        return self._shelves[-1].put(name, record)


def _as_json(value: msgspec.Struct) -> dict[str, Any]:
    """By way of text, which turns tuples into lists as a file would."""
    return json.loads(json.dumps(msgspec.to_builtins(value)))


def _room_name(photo: str) -> str:
    return f"rooms/{photo[:32]}.json"


def _name_for(text: str) -> str:
    """Safe as a file's name, whatever an edited result holds."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]
