"""The form of a reviewer's answer, and its words in terms of the photo and the render."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from validate_layout.common.boxes import Box, clipped
from validate_layout.common.errors import InputError
from validate_layout.model.look import Kind, Shell
from validate_layout.model.packet_key import Key

Form = TypeVar("Form")
Words = Annotated[str, Meta(pattern=r"\w")]

_CHOICES = (
    "kind",
    "state",
    "aspect",
    "shell",
    "differs",
    "only_in",
    "covered",
    "blocked_in",
    "box_in",
    "finding",
)
_SYNONYMS = {
    "doorway": "opening",
    "stairs": "stair",
    "staircase": "stair",
    "none": None,
    "": None,
}
_NAMES = {"reference": "the photo", "render": "the render"}
# "A" is also a word: at the start of a sentence it is a label only before a verb or "and".
_LABEL = re.compile(
    r"(?:\b(?i:picture|image) )?(?:\[([AB])\]|\b(B)\b|(?<=[a-z,;] )(A)\b(?!-)"
    r"|\b(A)(?='s| (?:and|has|is|shows|lacks|keeps)\b))"
)


class Sides(Struct):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def box(self) -> Box:
        (left, right), (top, bottom) = sorted((self.left, self.right)), sorted((self.top, self.bottom))
        return clipped((left / 100, top / 100, right / 100, bottom / 100))


class ListedElement(Struct, kw_only=True):
    kind: Kind
    name: Words
    state: Literal["both", "only in A", "only in B", "hidden in A", "hidden in B", "out of view", "replaced"]
    A: Sides | None = None
    B: Sides | None = None
    covered: list[Literal["left", "top", "right", "bottom"]] | None = None
    differs: Literal["larger in A", "larger in B", "moved", "bent in A", "bent in B"] | None = None
    name_in_B: str | None = None
    blocked_in: Literal["A", "B"] | None = None


class ListedChange(Struct):
    aspect: Literal[
        "floor", "walls", "ceiling", "cabinets", "fixtures", "view", "damage", "furniture", "artifact"
    ]
    what: Words
    box_in: Literal["A", "B"] | None = None
    box: Sides | None = None
    only_in: Literal["A", "B"] | None = None
    moved: bool | None = None


class Answer(Struct, kw_only=True):
    packet: str = ""
    elements: list[ListedElement]
    changes: list[ListedChange]
    shell: Shell
    reason: Words


class ListedPlace(Struct):
    place: int
    A: Words
    B: Words
    finding: Literal[
        "same", "only in A", "only in B", "hidden in A", "hidden in B", "replaced",
        "wider in A", "wider in B", "taller in A", "taller in B", "moved", "unsure"
    ]  # fmt: skip


class SecondAnswer(Struct, kw_only=True):
    packet: str = ""
    mark: str
    places: list[ListedPlace]
    reason: Words


def form_for(key: Key) -> type[Answer] | type[SecondAnswer]:
    return SecondAnswer if key.focus else Answer


def answer_schema(form: type[Struct] = Answer) -> dict[str, Any]:
    """JSON Schema in the subset that every provider's strict mode takes: an optional key is a null one.

    Bounds and patterns are left to `checked`.
    """
    definitions = msgspec.json.schema(form)["$defs"]

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return strict(definitions[node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return {"anyOf": [*map(strict, node["anyOf"])]}
        if "enum" in node:
            return {"type": "string", "enum": node["enum"]}
        if "items" in node:
            return {"type": "array", "items": strict(node["items"])}
        if "properties" in node:
            keys = {key: strict(value) for key, value in node["properties"].items()}
            return {"type": "object", "properties": keys, "required": [*keys], "additionalProperties": False}
        return {"type": node["type"]}

    return strict(definitions[form.__name__])


def checked(answer: Mapping[str, Any], form: type[Form]) -> Form:
    """Raises InputError with what the reviewer must put right."""
    try:
        return msgspec.convert(_tidied(dict(answer)), form, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"not in the form asked for: {str(error).replace('$.', '')}") from None
    except RecursionError:
        raise InputError("not in the form asked for: nested too deeply") from None


def unblinded(text: str, key: Key) -> str:
    """`[A] has a door` becomes `the photo has a door`."""

    def name(match: re.Match[str]) -> str:
        words = _NAMES[key.roles[next(filter(None, match.groups()))]]
        return words.capitalize() if match.string[: match.start()].endswith(". ") else words

    return _LABEL.sub(name, " ".join(text.split())).encode(errors="replace").decode()


def with_roles(choice: str, key: Key) -> Any:
    """`only in A` becomes `only in reference`."""
    return re.sub(r"\b[AB]$", lambda label: key.roles[label[0]], choice)


def _tidied(value: Any, name: str = "") -> Any:
    """Models write a choice in any case and spelling: `Only_in_[a].` is `only in A`."""
    if isinstance(value, dict):
        return {key: _tidied(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item, name) for item in value]
    if name in ("packet", "mark"):
        return str(value or "").strip()
    if name not in _CHOICES or not isinstance(value, str):
        return value
    words = " ".join(re.sub(r"[\W_]", " ", value).lower().split())
    return _SYNONYMS.get(words, re.sub(r"\b[ab]$", lambda label: label[0].upper(), words))
