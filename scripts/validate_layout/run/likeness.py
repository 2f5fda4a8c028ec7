"""Finds which of a project's photos a render was made from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from PIL import Image

from validate_layout.common import console
from validate_layout.common.batch import Failure, run_batch
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_photo
from validate_layout.common.png import write_png
from validate_layout.measure.likeness import clear_best, is_blank, resemblance
from validate_layout.measure.study import Study, study
from validate_layout.present.contact_sheet import draw_contact_sheet, thumbnail

MOST_ON_A_SHEET = 24


@dataclass(frozen=True)
class Match:
    best: Path | None  # None where no reference clearly wins
    scores: dict[Path, float]  # best first
    is_blank: bool = False


def match_renders(
    renders: Sequence[Path], references: Sequence[Path], jobs: int | None
) -> Iterator[tuple[Path, Match | Failure]]:
    work = partial(_match, tuple(references))
    unreported = set(references)
    for render, match in run_batch(work, renders, jobs=jobs, threads_per_worker=3, unit="render"):
        if isinstance(match, Match):
            for reference in sorted(unreported - set(match.scores)):
                console.warn(f"{reference} is no usable picture, so no render was matched with it")
            unreported = set()
        yield render, match


def write_contact_sheet(path: Path, references: Sequence[Path], renders: Sequence[Path]) -> None:
    def thumbnails(paths: Sequence[Path]) -> dict[str, Image.Image]:
        found = {}
        for each in paths:
            with suppress(InputError):  # matching has said so
                found[each.name if each.name not in found else f"{each.parent.name}/{each.name}"] = thumbnail(
                    read_photo(each).pixels
                )
        return found

    write_png(path, draw_contact_sheet(thumbnails(references), thumbnails(renders[:MOST_ON_A_SHEET])))


def _match(references: tuple[Path, ...], render: Path) -> Match:
    seen = study(read_photo(render).pixels)
    there = (path for path in references if path.exists())
    studies = {path: room for path in there if (room := _studied(path, path.stat().st_mtime_ns))}
    scores = {path: resemblance(room, seen) for path, room in studies.items()}
    if not scores:
        raise InputError.about(references[0].parent, "none of the references is a usable picture")
    winner = clear_best(list(scores.values()))
    ranked = dict(sorted(scores.items(), key=lambda entry: -entry[1]))
    if winner is not None:
        return Match(list(scores)[winner], ranked)
    return Match(None, ranked, is_blank=is_blank(seen))


@lru_cache(maxsize=32)
def _studied(reference: Path, modified: int) -> Study | None:
    try:
        return study(read_photo(reference).pixels)
    except InputError:
        return None
