"""`--disclose`: a labelled copy of each render that a client's page would show."""

import os
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path, PurePosixPath

from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.common.outputs import guard_outputs
from validate_layout.model.result import Result
from validate_layout.present.report.disclosure import COMMENT, labelled_jpeg
from validate_layout.present.report.pictures import measured_picture
from validate_layout.present.report.rooms import is_proposal
from validate_layout.present.words import label_of
from validate_layout.store.file_names import DISCLOSED_ENDING, name_in
from validate_layout.store.names import safe_name

_HEAD_BYTES = 256


def write_copies(folder: Path, results: Sequence[Result]) -> tuple[int, list[InputError]]:
    """How many were written, and why any other was not."""
    inputs = {Path(path) for result in results for path in (result.reference, result.render) if path}
    written, problems = 0, []
    for result, path in _named(folder, sorted(results, key=lambda result: result.result_file or "")):
        if not is_proposal(result):
            why = "it failed" if result.overall == "FAIL" else "it is only the photo again"
            left = f"; {path} is from an earlier run" if _is_our_copy(path) else ""
            console.warn(f"no labelled copy of {label_of(result)}, since {why}{left}")
            continue
        try:
            if os.path.lexists(path):
                guard_outputs({"--disclose": path}, inputs)
                if not _is_our_copy(path):
                    raise InputError.about(
                        path, "--disclose would replace this file, which is no copy of ours"
                    )
            files.write_bytes(path, labelled_jpeg(measured_picture(result, "render")))
            written += 1
        except InputError as error:
            problems.append(error)
    return written, problems


def _named(folder: Path, results: Sequence[Result]) -> list[tuple[Result, Path]]:
    """After the result's file, whose name stays the same from run to run, and the render's subfolder."""
    taken: set[str] = set()
    named = []
    for result in results:
        own = name_in(Path(result.result_file or ""))
        subfolders = PurePosixPath(result.label).parts[:-1] if result.label != result.id else ()
        stem = safe_name("-".join([*subfolders, own]))
        name = next(n for n in chain([stem], (f"{stem}-{i}" for i in count(2))) if n.casefold() not in taken)
        taken.add(name.casefold())
        named.append((result, folder / f"{name}{DISCLOSED_ENDING}"))
    return named


def _is_our_copy(path: Path) -> bool:
    if not (os.access(path, os.R_OK) and path.is_file()):
        return False
    with files.open_to_read(path) as file:
        return COMMENT in file.read(_HEAD_BYTES)
