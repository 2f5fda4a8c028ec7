"""Gives each render the NAME of its `diff_NAME_*` files, so that none overwrites another's."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from validate_layout.common.files import path_from_text, remove_abandoned_parts
from validate_layout.model.result import Result
from validate_layout.store.exports import earlier_result
from validate_layout.store.file_names import PREFIX, result_path

_LONGEST_BYTES = 180  # with prefix, suffixes and ending, still under the usual limit of 255
_HASHED = re.compile(rf"{PREFIX}((.+)_[0-9a-f]{{8}}(?:_\d+)?)_result\.json", re.DOTALL)


def safe_name(text: str) -> str:
    """An id as part of a file name on any system."""
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", text)
    encoded = name.encode(errors="replace")
    if len(encoded) > _LONGEST_BYTES:
        name = f"{encoded[: _LONGEST_BYTES - 9].decode(errors='ignore')}_{_short_hash(name)}"
    return str(path_from_text(name))


class Names:
    """The names of one run in one folder. Those of earlier runs are known from their saved results."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._taken: set[str] = set()
        self._repeats: dict[str, count[int]] = defaultdict(lambda: count(2))
        self._hashed: dict[tuple[str, str], list[str]] = defaultdict(list)  # by id and render
        remove_abandoned_parts(folder)  # a killed run may have filled the disk with them
        # A name's hash is of paths, which change when a project moves, so such names are looked up.
        with suppress(OSError):
            for path in sorted(folder.iterdir()):
                if (found := _HASHED.fullmatch(path.name)) and (result := earlier_result(path)):
                    self._hashed[found[2], os.path.realpath(result.render or "")].append(found[1])

    def claim(self, id: str, reference: Path, render: Path) -> str:
        """The id; if that is another render's, with the file's extension; then with a hash of the paths."""
        plain = safe_name(id)
        unique = f"{plain}_{_short_hash(f'{reference} {render}')}"
        choices = [plain, f"{plain}_{safe_name(render.suffix[1:9])}", unique]
        choices += self._hashed.get((plain, os.path.realpath(render)), [])
        saved = {
            name: earlier_result(result_path(self._folder, name)) for name in choices if self._is_open(name)
        }
        own = {name: result for name, result in saved.items() if result and _is(result.render, render)}
        own_first = sorted(own, key=lambda name: not _is(own[name].reference, reference))
        free = (name for name, result in saved.items() if not _is_in_use(result))
        numbered = filter(self._is_open, (f"{unique}_{number}" for number in self._repeats[unique]))
        name = next(chain(own_first, free, numbered))
        self._taken.add(_key(name))
        return name

    def _is_open(self, name: str) -> bool:
        return _key(name) not in self._taken


def _key(name: str) -> str:
    """macOS and Windows take `A` and `a` for one name."""
    return unicodedata.normalize("NFC", name).casefold()


def _is(saved_path: str | None, path: Path) -> bool:
    try:
        return saved_path is not None and (saved_path == str(path) or path.samefile(saved_path))
    except (OSError, ValueError):
        return False


def _is_in_use(result: Result | None) -> bool:
    return result is not None and os.access(result.render or "", os.F_OK)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
