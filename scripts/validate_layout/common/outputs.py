"""Keeps a command from writing over what it reads, or over a file of the user's."""

import os
import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from validate_layout.common.errors import InputError
from validate_layout.common.files import open_to_read

# How our own files begin, for the options with which the user names the very file.
_OUR_HEADS = {
    "--csv": ("table", re.compile(rb"\xef\xbb\xbfid,overall,layout_score,")),
    "--report": (
        "report",
        re.compile(
            rb'<meta name="generator" content="validate-layout'
            rb"|content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
            rb"script-src 'unsafe-inline'\">\s+<title>"
        ),
    ),
}
_HEAD_BYTES = 1024


def guard_outputs(outputs: Mapping[str, Path | None], inputs: Iterable[Path | None]) -> None:
    """Call it before any work. The keys are option names, and the paths need not exist yet.

    No output may be an input or another output. `--csv` and `--report` may moreover replace only an
    empty file, or one that the same option wrote. Other keys are for files that we name ourselves.
    """
    wanted = {option: path for option, path in outputs.items() if path is not None}
    if not wanted:
        return
    taken: dict[Hashable, str] = {}
    for option, path in wanted.items():
        for identity in _identities(path):
            if taken.setdefault(identity, option) != option:
                raise InputError.about(path, f"both {taken[identity]} and {option} would write it")
    for given in filter(None, set(inputs)):
        for identity in _identities(given) & taken.keys():
            cause = f"{taken[identity]} would replace a file that this run uses; choose another name"
            raise InputError.about(wanted[taken[identity]], cause)
    for option, path in wanted.items():
        if option in _OUR_HEADS:
            _check_is_ours(option, path)


def guard_folders(folders: Mapping[str, Path | None]) -> None:
    """The keys are option names, and the folders need not exist yet."""
    for option, folder in folders.items():
        if folder and folder.exists() and not folder.is_dir():
            raise InputError.about(folder, f"is a file, and {option} takes a folder")


def _identities(path: Path) -> set[Hashable]:
    """Two paths that share one are the same file, or would be on a disk that ignores case."""
    found: set[Hashable] = set()
    with suppress(OSError, ValueError):
        found.add(os.path.realpath(path).casefold())
        status = path.stat()
        if status.st_ino:  # some network disks number no files
            found.add((status.st_dev, status.st_ino))
    return found


def _check_is_ours(option: str, path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise InputError.about(path, f"{option} needs the name of a file, and this is a folder or a device")
    kind, our_head = _OUR_HEADS[option]
    with open_to_read(path) as file:
        head = file.read(_HEAD_BYTES)
    if head and not our_head.search(head):
        cause = f"{option} would replace this file, which is no {kind} of ours; choose another name"
        raise InputError.about(path, cause)
