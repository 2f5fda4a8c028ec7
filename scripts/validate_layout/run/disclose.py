"""`--disclose`: a folder that holds a labelled copy of each render that passed, and of no other."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.outputs import guard_outputs
from validate_layout.model.result import Result
from validate_layout.present.report.disclosure import Label, as_jpeg, labelled
from validate_layout.present.report.pictures import measured_picture
from validate_layout.present.report.rooms import how_to_settle, why_held_back
from validate_layout.present.words import label_of
from validate_layout.run.pages import letterhead_of
from validate_layout.run.saved import derived, saved_beside, saved_results
from validate_layout.store.file_names import DISCLOSED_ENDING, ORIGINAL_ENDING, name_in
from validate_layout.store.names import safe_name
from validate_layout.store.project import Project

# The JPEG comment by which we know our own files. Version 0.2 wrote no digests.
_COMMENT = "Labelled by validate-layout. {} {}"
_OUR_COMMENT = re.compile(rb"Labelled by validate-layout\.(?: (\w{16}) (\w{16}))?")
_HEAD_BYTES = 1 << 17  # the comment follows the XMP, which is 64 KB at most


class _Source(NamedTuple):
    """What a copy was made from, as digests, since it is published. Several projects may share a folder."""

    home: str  # the project, or the folder of a loose render's result
    pair: str


@dataclass
class Copies:
    written: list[Path] = field(default_factory=list)  # each has its original beside it
    held_back: list[tuple[Result, str]] = field(default_factory=list)  # each with the reason
    removed: list[Path] = field(default_factory=list)
    unknown: list[Path] = field(default_factory=list)  # by version 0.2, of no render that is known here
    problems: list[InputError] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        return [
            *(f"no labelled copy of {label_of(result)}, since {why}" for result, why in self.held_back),
            *how_to_settle(result for result, _ in self.held_back),
            *(f"removed {path}, which is of no render that passes now" for path in self.removed),
            *(f"{path} is from version 0.2, and may be of an unchecked render" for path in self.unknown),
        ]


def write_copies(folder: Path, results: Sequence[Result], project: Project | None) -> Copies:
    """Copies of renders that are not among `results` stay for as long as those renders pass."""
    label, copies = letterhead_of(project).label, Copies()
    renders = {result.render for result in results}
    saved = saved_results(project) if project else saved_beside(results)
    known = [*results, *derived((each for each in saved if each.render not in renders), project)]
    inputs = {Path(path) for result in known for path in (result.reference, result.render) if path}
    sources = {result.result_file: _source(result, project) for result in known}
    homes = {source.home for source in sources.values()} | ({_digest(project.name)} if project else set())
    pairs = {source.pair for source in sources.values()}
    there = dict(_ours_in(folder))
    foreign = [p for p, s in there.items() if s.home and s.home not in homes and s.pair not in pairs]
    named = _named(folder, known, foreign)
    asked = {result.result_file for result in results}
    standing = {*foreign, *inputs}
    for path, result in named.items():
        if why := why_held_back(result):
            copies.held_back += [(result, why)] if result.result_file in asked else []
        elif result.result_file in asked:
            try:
                _write(path, result, label, sources[result.result_file], inputs, there)
                copies.written.append(path)
                standing |= {path, original_of(path)}
            except InputError as error:
                copies.problems.append(error)
        elif path in there and there[path].pair == sources[result.result_file].pair:
            standing |= {path, original_of(path)}
    for path, source in there.items():
        # By the file and not its name, which a disk may spell in another case.
        if any(_is_same(path, other) for other in standing if other.name.casefold() == path.name.casefold()):
            continue
        if source.home or path in named:
            _remove(path, copies)
        else:
            copies.unknown.append(path)
    return copies


def original_of(copy: Path) -> Path:
    return copy.with_name(copy.name.removesuffix(DISCLOSED_ENDING) + ORIGINAL_ENDING)


def _write(
    path: Path, result: Result, label: Label, source: _Source, inputs: set[Path], ours: Mapping[Path, _Source]
) -> None:
    for target in filter(os.path.lexists, (path, original_of(path))):
        guard_outputs({"--disclose": target}, inputs)
        if target not in ours and _source_in(target) is None:
            raise InputError.about(target, "--disclose would replace this file, which is no copy of ours")
    comment, render = _COMMENT.format(*source).encode(), measured_picture(result, "render")
    try:
        copy = as_jpeg(labelled(render, label), comment, label.xmp)
    except InputError as error:
        raise InputError(f"no labelled copy of {label_of(result)}: {error}") from None
    files.write_bytes(original_of(path), as_jpeg(measured_picture(result, "reference"), comment))
    files.write_bytes(path, copy)


def _remove(path: Path, copies: Copies) -> None:
    try:
        path.unlink(missing_ok=True)
        copies.removed.append(path)
    except OSError as error:
        copies.problems.append(InputError.about(path, f"is stale, and can't be removed ({error.strerror})"))


def _named(folder: Path, results: Sequence[Result], foreign: Sequence[Path]) -> dict[Path, Result]:
    """After the result's file, whose name stays the same from run to run, and the render's subfolder."""
    taken = {path.name.casefold() for path in foreign}
    named = {}
    for result in sorted(results, key=lambda result: result.result_file or ""):
        own = name_in(Path(result.result_file or ""))
        subfolders = PurePosixPath(result.label).parts[:-1] if result.label != result.id else ()
        stem = safe_name("-".join([*subfolders, own]))
        names = (f"{each}{DISCLOSED_ENDING}" for each in chain([stem], (f"{stem}-{i}" for i in count(2))))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        named[folder / name] = result
    return named


def _source(result: Result, project: Project | None) -> _Source:
    home = project.name if project else str(Path(result.result_file or "").parent)
    return _Source(_digest(home), _digest(result.reference_sha256 + result.render_sha256))


def _ours_in(folder: Path) -> Iterator[tuple[Path, _Source]]:
    for ending in (DISCLOSED_ENDING, ORIGINAL_ENDING):
        for path in sorted(folder.glob(f"*{ending}")):
            if source := _source_in(path):
                yield path, source


def _source_in(path: Path) -> _Source | None:
    """None for a file that is not ours."""
    with suppress(InputError), files.open_to_read(path) as file:
        if found := _OUR_COMMENT.search(file.read(_HEAD_BYTES)):
            return _Source(*(digest.decode() for digest in found.groups(b"")))
    return None


def _is_same(path: Path, other: Path) -> bool:
    with suppress(OSError):
        return path.samefile(other)
    return False


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
