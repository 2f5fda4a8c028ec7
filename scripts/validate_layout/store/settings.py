"""A project's settings file. People edit it, so a mistake is reported and unknown keys are kept."""

import difflib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.files import hash_if_readable, resolved
from validate_layout.common.locks import locked
from validate_layout.model.profile import DEFAULT_PROFILE, aspects_named, profile_named
from validate_layout.model.question import Question, question_of
from validate_layout.model.result import SCHEMA


class Wished(Struct, kw_only=True):
    """The changes that are asked for, and those that are allowed. `store.wishes` reads and writes them."""

    expect: list[str] | str = field(default_factory=list)
    ignore: list[list[float | str] | str] = field(default_factory=list)


class Tie(Wished):
    """Which room a render is of, and what a client's page says of it."""

    reference: str | None = None
    heading: str | None = None
    caption: str | None = None
    sha256: str | None = None  # a tie that we made holds only for this content; the user's word holds always
    assumed: bool = False  # taken for want of a better one, and put to the test again


_USERS_KEYS = ("heading", "caption", *Wished.__struct_fields__)  # of a Tie, which we can't make again


class RoomSettings(Wished):
    heading: str | None = None


class Values(Struct):
    diff_folder: str | None = None
    title: str | None = None
    studio: str | None = None
    logo: str | None = None
    label: str | None = None  # what a staged picture says of itself
    label_link: str | None = None  # where its original can be seen
    label_font: str | None = None
    profile: str | None = None
    keep: list[str] | str | None = None
    fetch_depth: bool | None = None  # None until the user has been asked
    offline: bool = False
    renders: dict[str, Tie] = field(default_factory=dict)
    rooms: dict[str, RoomSettings] = field(default_factory=dict)
    pictures: dict[str, Wished] = field(default_factory=dict)  # by a render's hash
    hashes: dict[str, str] = field(default_factory=dict)  # by which a renamed file is known again


class Settings:
    def __init__(self, path: Path, *, writable: bool = True) -> None:
        """Unless `writable`, changes last for this run only."""
        self.path, self._writable = path, writable
        self._json = self._read()
        self.values = self._checked(self._json)
        self._by_content: tuple[Values, dict[str | None, Tie]] | None = None

    @property
    def diff_folder(self) -> Path | None:
        return self.path_of(self.values.diff_folder) if self.values.diff_folder else None

    @property
    def question(self) -> Question:
        """What the project's renders are held to, where no option says otherwise."""
        return question_of(*self.profile_and_keep())

    def profile_and_keep(
        self, profile: str | None = None, keep: Sequence[str] = (), usual: str = DEFAULT_PROFILE
    ) -> tuple[str, list[str]]:
        """With these options: a profile takes the place of the project's, and aspects add to its own."""
        return profile or self.values.profile or usual, [*keep, *aspects_named(self.values.keep or ())]

    def tie_of(self, render: Path) -> tuple[Path, Tie] | None:
        """The render's reference and how it was found, while that holds. It follows a renamed render."""
        tie = self.values.renders.get(self.key_of(render))
        if tie is None or not tie.reference or tie.sha256:
            content = hash_if_readable(render)
            tie = (
                tie
                if tie and tie.reference and tie.sha256 == content
                else self._ties_by_content().get(content)
            )
        reference = self.path_of(tie.reference) if tie and tie.reference else None
        return (reference, tie) if tie and reference and reference.is_file() else None

    def _ties_by_content(self) -> dict[str | None, Tie]:
        if self._by_content is None or self._by_content[0] is not self.values:
            ties: dict[str | None, Tie] = {
                content: replace(tie, sha256=content)
                for key, tie in self.values.renders.items()
                if tie.reference and (content := tie.sha256 or self.values.hashes.get(key))
            }
            self._by_content = self.values, ties
        return self._by_content[1]

    def remember_ties(
        self, references: Mapping[Path, Path], how: Literal["named", "matched", "assumed"]
    ) -> None:
        """`references` is by render."""
        ties: dict[str, Any] = {}
        hashes = {self.key_of(path): hash_if_readable(path) for path in set(references.values())}
        for render, reference in references.items():
            if content := hash_if_readable(render):  # else its ERROR line follows
                tie = ties[self.key_of(render)] = {"reference": self.key_of(reference)}
                if how == "named":
                    hashes[self.key_of(render)] = content
                else:
                    tie |= {"sha256": content} | ({"assumed": True} if how == "assumed" else {})
        if ties:
            with self.editing() as values:
                renders = values.setdefault("renders", {})
                renders |= {key: _merged(renders.get(key, {}), tie) for key, tie in ties.items()}
                values.setdefault("hashes", {}).update({key: value for key, value in hashes.items() if value})

    def follow_files(
        self, references: Sequence[Path], renders: Sequence[Path], known_hash: Callable[[Path], str | None]
    ) -> list[str]:
        """Put each key's file under its present name, however it was spelled. Returns warnings.

        `known_hash` tells what a file that is gone held, where `hashes` does not.
        """
        photos = _Finder(self, references, known_hash, content_first=True)
        pictures = _Finder(self, renders, known_hash, content_first=False)
        lost, followed = [], []
        with self.editing() as values:
            for table, finder in (("rooms", photos), ("renders", pictures)):
                entries: dict[str, Any] = {}
                for key, entry in values.get(table, {}).items():
                    is_ours = "sha256" in entry  # such a tie is made again for a renamed render
                    if entry.get("reference"):
                        found = photos.key_for(entry["reference"])
                        lost += [] if found or is_ours else [entry["reference"]]
                        followed += [found] if found else []
                        entry["reference"] = found or entry["reference"]
                    is_followed = not is_ours or any(name in entry for name in _USERS_KEYS)
                    found = finder.key_for(key) if is_followed else key
                    if found is None and (table == "rooms" or key not in self.values.hashes):
                        lost.append(key)
                    now = found or key
                    # Where two keys mean one file, the one that was typed or renamed is the newer word.
                    both = (entry, entries.get(now, {})) if now == key else (entries.get(now, {}), entry)
                    entries[now] = _merged(*both)
                    followed += [found] if found and is_followed else []
                if entries:
                    values[table] = entries
            for key in dict.fromkeys(followed):
                if content := hash_if_readable(self.path_of(key)):
                    values.setdefault("hashes", {})[key] = content
        unused = [f'"{key}" matches no file, so its settings are not used' for key in dict.fromkeys(lost)]
        return [f"{self.path}: {warning}" for warning in (*unused, *self._misspelled())]

    def _misspelled(self) -> Iterator[str]:
        """Other keys are the user's own, but one that is nearly ours would silently do nothing."""
        tables: list[tuple[dict[str, Any], type[Struct]]] = [(self._json, Values)]
        tables += [(entry, RoomSettings) for entry in self._json.get("rooms", {}).values()]
        tables += [(entry, Tie) for entry in self._json.get("renders", {}).values()]
        for key in sorted(self._json.keys() & Wished.__struct_fields__):
            yield f'"{key}" is not used here; put it under "rooms", with the path of a photo as its key'
        for table, form in tables:
            for key in table:
                meant = difflib.get_close_matches(key.lower(), form.__struct_fields__, n=1, cutoff=0.8)
                if meant and key not in form.__struct_fields__:
                    yield f'"{key}" is not used; did you mean "{meant[0]}"?'

    def key_of(self, path: Path) -> str:
        """Relative where it can be, so that the project can move."""
        folder = self.path.parent
        for way in (Path, resolved):
            if (inner := way(path)).is_relative_to(outer := way(folder)):
                return inner.relative_to(outer).as_posix()
        return path.as_posix()

    def path_of(self, text: str) -> Path:
        path = files.path_from_text(text.replace("\\", "/").replace("\0", ""))
        return path.expanduser() if path.parts[:1] == ("~",) else files.absolute(self.path.parent / path)

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        with locked(self.path.parent) if self._writable else nullcontext():
            before = self._read() if self._writable else self._json  # another run may have written since
            self.values, self._json = self._checked(before), deepcopy(before)
            yield self._json
            self.values = self._checked(self._json)
            if self._writable and self._json != before:
                files.write_json(resolved(self.path), {"schema": SCHEMA, **self._json})

    def _read(self) -> Any:
        return files.read_json(self.path) if self.path.exists() and files.read_text(self.path).strip() else {}

    def _checked(self, json: Any) -> Values:
        values = files.convert(json, Values, self.path)
        try:
            if json.get("schema", SCHEMA) not in (SCHEMA, str(SCHEMA)):
                raise InputError(
                    f'"schema" is not {SCHEMA}; was it written by a newer version of validate-layout?'
                )
            aspects_named(values.keep or ())
            if values.profile:
                profile_named(values.profile)
        except InputError as error:
            raise InputError.about(self.path, str(error)) from None
        return values


class _Finder:
    """Finds the file that a key means among some pictures."""

    def __init__(
        self,
        settings: Settings,
        paths: Sequence[Path],
        known_hash: Callable[[Path], str | None],
        *,
        content_first: bool,
    ) -> None:
        """With `content_first`, a file is followed even when another has taken its name."""
        self._content_first = content_first
        self._settings, self._paths, self._known_hash = settings, paths, known_hash
        self._present = set(paths)
        self._found: dict[str, str | None] = {}

    def key_for(self, key: str) -> str | None:
        if key not in self._found:
            path = self._find(key)
            self._found[key] = self._settings.key_of(path) if path else None
        return self._found[key]

    def _find(self, key: str) -> Path | None:
        path = self._settings.path_of(key)
        if path in self._present:
            content = self._settings.values.hashes.get(key) if self._content_first else None
            return self._holding(content, first=path) or path
        spelled = "/" + Path(key.replace("\\", "/")).as_posix().casefold().lstrip("/")
        alike = [
            p
            for p in self._paths
            if any(n.as_posix().casefold().endswith(spelled) for n in (p, p.with_suffix("")))
        ]
        if len(alike) == 1:
            return alike[0]
        if os.access(path, os.F_OK):
            return path
        return self._holding(self._settings.values.hashes.get(key) or self._known_hash(path), first=path)

    def _holding(self, content: str | None, first: Path) -> Path | None:
        return (
            next((p for p in (first, *self._paths) if hash_if_readable(p) == content), None)
            if content
            else None
        )


def _merged(entry: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """`other`'s tie replaces the whole of `entry`'s. Captions and wishes are never lost."""
    tie = ("reference", "sha256", "assumed") if other.get("reference") else ()
    merged = {key: value for key, value in entry.items() if key not in tie} | other
    for name in Wished.__struct_fields__:
        if entry.get(name) and other.get(name):
            kept, more = ([each] if isinstance(each, str) else each for each in (entry[name], other[name]))
            merged[name] = kept + [item for item in more if item not in kept]
        elif entry.get(name):
            merged[name] = entry[name]
    return merged
