"""Reads a render's room off its path: `kitchen_dark.jpg` and `kitchen/v1.jpg` are of `kitchen.jpg`."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

# Words in a photo's name that say nothing of which room it is.
_FILLERS = {
    "before",
    "original",
    "orig",
    "photo",
    "ref",
    "reference",
    "empty",
    "source",
    "room",
    "img",
    "image",
}


def rooms_named(render: Path, references: Sequence[Path]) -> list[Path]:
    """The photos whose names stand in `render`, a path from the renders' folder. The fullest name wins."""
    stem = re.sub(r" ?\(\d+\)$", "", render.stem)  # a browser numbers downloads so: `bedroom (2)`
    parts = [_words(part) for part in (*render.parent.parts, stem)]
    covered = {reference: _covered(_words(reference.stem), parts) for reference in references}
    # `master_bedroom_v1` names `master_bedroom.jpg`, and `bedroom.jpg` only as a part of that.
    return [
        photo
        for photo, words in covered.items()
        if words and not any(words < other for other in covered.values())
    ]


def _covered(name: list[str], parts: list[list[str]]) -> set[tuple[int, int]]:
    """Which words of which parts spell the name, with or without its fillers and gaps."""
    telling = [word for word in name if word not in _FILLERS]
    is_letter = len("".join(telling)) == 1 and telling[0].isalpha()  # `room_a.jpg` is not every `a_warm_look`
    spellings = {"".join(name), "".join(telling)} if telling else set()
    is_number = "".join(telling).isdigit()  # `2.jpg` is not the room of every `v2`
    return {
        (index, position)
        for index, words in enumerate(parts)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if "".join(words[start:end]) in spellings
        and not (is_number and start > 0 and words[start].isdigit())
        and not (is_letter and words[start:end] == telling and len(words) > 1)
        for position in range(start, end)
    }


def _words(text: str) -> list[str]:
    plain = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())
