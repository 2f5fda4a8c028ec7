"""A side job's folder for a reviewer who knows nothing, and the key that undoes its blinding.

    packet = make_packet(result_path, [Picture("old", ...), Picture("new", ...)], prompt, places=...)
    answer = read_answer(answer_path)
    key = open_key(result_path, answer, answer_path)   # refuses if a picture has changed
    key.roles["A"]                                     # "old" or "new"

The folder holds `A`, `B` (as many as there are pictures), `places-N` and `prompt.md`.
In the prompt, `$packet` becomes the packet's id, which the answer should repeat under `"packet"`,
`$files` a list of the picture files, and `$places` the number of places.
"""

import os
import random
import string
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.files import resolved
from validate_layout.extras.shared.references import reference_page


@dataclass(frozen=True)
class Picture:
    role: str  # known to the key alone
    path: Path  # the file that must not change before the answer is recorded
    pixels: Pixels


@dataclass(frozen=True)
class Place:
    role: str  # why it was chosen, such as "control"; known to the key alone
    boxes: tuple[Box, ...]  # one for each picture, in fractions of that picture


@dataclass(frozen=True)
class Key:
    id: str
    roles: dict[str, str]  # label -> role
    places: list[dict[str, Any]]  # `role` and `box` (on the first picture given) of places 1, 2, ...
    hashes: dict[str, str]  # path, from the result's folder -> content hash


@dataclass(frozen=True)
class Packet:
    folder: Path
    pictures: tuple[Path, ...]  # in the order that the prompt lists them
    key: Key

    @property
    def prompt(self) -> Path:
        return self.folder / "prompt.md"

    @property
    def answer(self) -> Path:
        return self.folder / "answer.json"

    @property
    def task(self) -> str:
        """All that a reviewer may be told."""
        return (
            f"Read {self.prompt} and do what it says. Its pictures are in the same folder; "
            f"open nothing outside it. Save your answer as {self.answer}."
        )


def make_packet(
    result_path: Path,
    pictures: Sequence[Picture],
    prompt: str,
    *,
    places: Sequence[Place] = (),
) -> Packet:
    """Write a packet to a new temporary folder, and its key beside the result."""
    from validate_layout.extras.shared import packet_sheets

    folder, chance = Path(tempfile.mkdtemp(prefix="look-")), random.Random()
    order = dict(
        zip(string.ascii_uppercase, chance.sample(range(len(pictures)), len(pictures)), strict=False)
    )
    shuffled = chance.sample(list(places), len(places))

    sheets = {label: pictures[index].pixels for label, index in order.items()}
    rows = [
        {label: (pictures[index].pixels, place.boxes[index]) for label, index in order.items()}
        for place in shuffled
    ]
    for number, sheet in enumerate(packet_sheets.place_sheets(rows), start=1):
        sheets[f"places-{number}"] = sheet
    written = tuple(packet_sheets.save(folder, name, pixels) for name, pixels in sheets.items())

    key = Key(
        id=f"{chance.getrandbits(32):08x}",
        roles={label: pictures[index].role for label, index in order.items()},
        places=[{"role": place.role, "box": list(map(float, place.boxes[0]))} for place in shuffled],
        hashes={_from_result(result_path, each.path): files.content_hash(each.path) for each in pictures},
    )
    packet = Packet(folder, written, key)
    names = ", ".join(path.name for path in written)
    text = string.Template(prompt).safe_substitute(packet=key.id, files=names, places=len(shuffled))
    files.write_text(packet.prompt, text)
    files.write_json(_key_path(result_path, key.id), {"schema": 1, **asdict(key)})
    return packet


def prompt_from_page(name: str, heading: str) -> str:
    """The text under one `## heading` of a page in `references/`, up to the next such heading."""
    _, found, rest = reference_page(name).partition(f"\n## {heading}\n")
    if not found:
        raise InputError.about(f"references/{name}", f"has no section '{heading}'; install the skill again")
    return rest.split("\n## ")[0].strip() + "\n"


def open_key(result_path: Path, answer: Mapping[str, Any], answer_path: Path) -> Key:
    """The key of the packet that was answered, provided that its pictures are still the same."""
    prefix = _key_path(result_path, "").name
    made = {
        path.name.removeprefix(prefix): path
        for path in result_path.parent.iterdir()
        if path.name.startswith(prefix)
    }
    if not made:
        raise InputError.about(result_path, "has no review packet; make one with `review.py packet`")
    named = str(answer.get("packet") or "").strip()
    if not named and len(made) > 1:
        raise InputError.about(answer_path, 'does not say which "packet" it answers')
    if named and named not in made:
        raise InputError.about(answer_path, f"answers packet {named}, which was not made from {result_path}")
    path = made[named or next(iter(made))]
    stored = files.read_json(path)
    try:
        key = Key(stored["id"], dict(stored["roles"]), list(stored["places"]), dict(stored["hashes"]))
    except (KeyError, TypeError, ValueError):
        raise InputError.about(path, "is damaged; make a new packet") from None
    for name, expected in key.hashes.items():
        require_unchanged(resolved(resolved(result_path).parent / name), expected)
    return key


def require_unchanged(picture: Path, expected_hash: str) -> None:
    if files.content_hash(picture) != expected_hash:
        raise InputError.about(picture, "has changed since it was measured; measure and review it again")


def _key_path(result_path: Path, packet_id: str) -> Path:
    return result_path.with_name(f"{result_path.stem}.key-{packet_id}")


def _from_result(result_path: Path, picture: Path) -> str:
    """Relative where it can be, so that a project may move while a review is open."""
    try:
        return os.path.relpath(resolved(picture), resolved(result_path).parent)
    except ValueError:  # another drive
        return str(resolved(picture))
