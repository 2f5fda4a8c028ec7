"""Gives each pair the NAME of its `diff_NAME_*` files, so that none overwrites another's."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from pathlib import Path

from validate_layout.common.files import path_from_text, remove_abandoned_parts
from validate_layout.run.request import Pair, Result
from validate_layout.store.results import earlier_result, result_path

_LONGEST_BYTES = 180  # with prefix, suffixes and ending, still under the usual limit of 255


def safe_name(text: str) -> str:
    """An id as part of a file name on any system."""
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", text)
    encoded = name.encode(errors="replace")
    if len(encoded) > _LONGEST_BYTES:
        name = f"{encoded[: _LONGEST_BYTES - 9].decode(errors='ignore')}_{_short_hash(name)}"
    return str(path_from_text(name))


class Names:
    """The names of one run. Those of earlier runs are known from their saved results."""

    def __init__(self) -> None:
        self._taken: dict[Path, set[str]] = {}
        self._repeats: Counter[str] = Counter()

    def claim(self, pair: Pair) -> str:
        """The id; if that is another render's, with the file's extension; then with a hash of the paths."""
        folder = pair.out.resolve()
        if folder not in self._taken:
            remove_abandoned_parts(folder)  # a killed run may have filled the disk with them
        taken = self._taken.setdefault(folder, set())
        plain = safe_name(pair.id)
        unique = f"{plain}_{_short_hash(f'{pair.reference} {pair.render}')}"
        choices = [plain, f"{plain}_{safe_name(pair.render.suffix[1:9])}", unique]
        saved = {
            name: earlier_result(result_path(pair.out, name)) for name in choices if _key(name) not in taken
        }
        own = [name for name, result in saved.items() if result and _is(result.get("render"), pair.render)]
        own.sort(key=lambda name: not _is((saved[name] or {}).get("reference"), pair.reference))
        free = [name for name, result in saved.items() if not _is_in_use(result)]
        if own or free:
            name = (own or free)[0]
        else:
            self._repeats[unique] += 1
            name = f"{unique}_{self._repeats[unique] + 1}"
        taken.add(_key(name))
        return name

    def folders(self) -> list[Path]:
        return list(self._taken)


def _key(name: str) -> str:
    """macOS and Windows take `A` and `a` for one name."""
    return unicodedata.normalize("NFC", name).casefold()


def _is(saved_path: object, path: Path) -> bool:
    try:
        return isinstance(saved_path, str) and (saved_path == str(path) or path.samefile(saved_path))
    except (OSError, ValueError):
        return False


def _is_in_use(result: Result | None) -> bool:
    return result is not None and os.access(str(result.get("render")), os.F_OK)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
