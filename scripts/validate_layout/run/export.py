"""One pair, from its files to its result file, its pictures and its entry in the notes."""

import dataclasses
import datetime
import hashlib
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from validate_layout.case import Case, adopt
from validate_layout.common.errors import InputError
from validate_layout.common.files import resolved
from validate_layout.common.locks import locked
from validate_layout.common.sources import source_of
from validate_layout.model.depth_request import DepthRequest
from validate_layout.model.request import updated
from validate_layout.model.result import Result, Unusable
from validate_layout.present.notes_entry import entry_mark, entry_text, error_entry, verdict_in
from validate_layout.present.wishes import remarks_on_wishes
from validate_layout.run.work import Options, Outcome, Pair
from validate_layout.store import exports, file_names
from validate_layout.store.file_names import CLASSIC_PICTURES, DEPTH_PICTURE, FINDINGS_PICTURE, PICTURES
from validate_layout.store.notes import NotesFile
from validate_layout.store.project import Project
from validate_layout.store.store import Store

_WANTED = {"all": set(PICTURES), "findings": {FINDINGS_PICTURE}, "none": set()}
_AS_IT_IS = Options()


def case_of(pair: Pair, options: Options = _AS_IT_IS) -> Case:
    store = Store.on_disk(pair.project, (pair.render, pair.reference))
    if options.on_cluster:  # other machines see the output folder, and not our cache
        store = store.behind(pair.out / file_names.STATE_FOLDER)
    depth = None
    if pair.maps:
        first, second = pair.maps
        named = first == pair.reference_depth, second == pair.render_depth
        maps = source_of(first, ""), source_of(second, "")
        depth = DepthRequest(maps, named, options.require_depth, pair.depth_near)
    ignore = [source_of(region, "") if isinstance(region, Path) else region for region in pair.ignore]
    question = dataclasses.replace(pair.question, expect=updated(pair.question.expect, pair.expect))
    return Case(source_of(pair.reference, ""), source_of(pair.render, ""), question, store, ignore, depth)


def export(pair: Pair, options: Options = _AS_IT_IS, case: Case | None = None) -> Outcome:
    """Derives the result, and writes what differs from the files that are there. This is what a worker runs.

    Raises InputError for a pair that can't be judged.
    """
    case = case or case_of(pair, options)
    earlier = _earlier(pair, case)
    same = earlier if earlier and (earlier.reference_sha256, earlier.render_sha256) == case.hashes else None
    pair = _with_what_was_said(pair, earlier, case)
    paths = file_names.picture_paths(pair.out, pair.name)
    there = {key for key, path in paths.items() if same and getattr(same, key) and _is_whole(path)}
    wanted = there | _WANTED[options.images]
    if options.force or (same and same.fingerprint[:16] != case.measurement_id[:16]):
        there -= wanted if options.force else {DEPTH_PICTURE, FINDINGS_PICTURE}

    reused = case.is_measured and not options.force
    has_maps = bool(pair.maps) and (not reused or case.measurement.depth_ssim is not None)
    missing = wanted - there - ({FINDINGS_PICTURE} if has_maps else {FINDINGS_PICTURE, DEPTH_PICTURE})
    if missing or not reused:
        _measure(case, paths, missing)
    if case.measurement.depth_ssim is None:
        wanted.discard(DEPTH_PICTURE)
        _remove([paths[DEPTH_PICTURE]] if same and same.depth_picture else [])

    result = _in_place(case.result({name: tag for name, tag in pair.tags.items() if tag}), pair, case, same)
    result = replace(result, **{key: str(paths[key]) for key in wanted})
    if FINDINGS_PICTURE in wanted and not (
        same and FINDINGS_PICTURE in there and _drawn(same) == _drawn(result)
    ):
        from validate_layout.common.png import write_png

        write_png(paths[FINDINGS_PICTURE], case.findings_picture(result))
    if result != earlier:
        exports.save_result(result)  # last, so that a saved result always has its pictures
    return Outcome(
        result,
        pair,
        reused=reused and not missing,
        is_new=not (same and same.entry == result.entry),
        was=earlier.overall if earlier else None,
        remarks=(*pair.remarks, *_reminders(result, same), *remarks_on_wishes(result, earlier)),
        measurement=case.measurement if options.on_cluster else None,
    )


def is_at_hand(pair: Pair, options: Options) -> bool:
    """Whether it is measured and has its pictures. Then it is quicker to export than to start a worker."""
    paths = file_names.picture_paths(pair.out, pair.name)
    wanted = _WANTED[options.images] - (set() if pair.maps else {DEPTH_PICTURE})
    with suppress(InputError):
        is_drawn = all(_is_whole(paths[key]) for key in wanted)
        return is_drawn and not options.force and case_of(pair, options).is_measured
    return False


def again(outcome: Outcome, case: Case | None = None) -> Outcome:
    """The same outcome, with whatever has come into the store since."""
    assert outcome.pair
    now = export(outcome.pair, case=case)
    return dataclasses.replace(outcome, result=now.result, is_new=outcome.is_new or now.is_new)


def noted(outcome: Outcome, notes: NotesFile | None = None, *, look_follows: bool = False) -> Outcome:
    """Enters the verdict in the project's notes, if there are any.

    Where a `look_follows`, waiting for it gets no entry, unless the notes would go on saying PASS.
    """
    if not (outcome.pair and outcome.pair.notes):
        return outcome
    notes = notes or NotesFile(outcome.pair.notes)
    # Derived once more under the notes' lock, so that the last entry is right even with two runs.
    with locked(resolved(notes.path).parent):
        outcome = again(outcome)
        result = outcome.result
        assert isinstance(result, Result)
        if not (look_follows and result.waiting_for and outcome.was != "PASS"):
            notes.append(result.entry, entry_text(result, notes.path.parent))
    return outcome


def note_error(unusable: Unusable, notes: NotesFile) -> None:
    """A render's last entry must not stand for what is there now."""
    if unusable.render and notes.path.exists():
        notes.append(*error_entry(unusable, notes.path.parent), only_after_one=True)


def _earlier(pair: Pair, case: Case) -> Result | None:
    """What was exported under this name. Files of other pictures are removed: they would pass for these."""
    folders = dict.fromkeys([pair.out, pair.render.parent])
    found = {folder: exports.earlier_result(file_names.result_path(folder, pair.name)) for folder in folders}
    for folder, result in found.items():
        if result is None or (folder != pair.out and result.render != str(pair.render)):
            continue
        adopt(case.store, result)
        is_of_another_render = result.render_sha256 != case.hashes[1]
        if is_of_another_render or (folder == pair.out and result.reference_sha256 != case.hashes[0]):
            from validate_layout.run.mask_files import remove_masks

            stale = file_names.picture_paths(folder, pair.name).values()
            with suppress(*() if folder == pair.out else (InputError,)):  # a read-only project
                remove_masks(file_names.mask_paths(folder, pair.name))
                _remove([*stale, *[file_names.result_path(folder, pair.name)] * is_of_another_render])
    return found[pair.out]


def _with_what_was_said(pair: Pair, earlier: Result | None, case: Case) -> Pair:
    """A render's tags and origin outlast a run that gives none, but not a new picture under its name."""
    home = Path(earlier.notes).parent if earlier and earlier.notes else None
    if home and not pair.project and pair.render.is_relative_to(home):
        pair = dataclasses.replace(pair, project=Project(home))  # a project's render, as a loose file
    if earlier is None or earlier.render_sha256 != case.hashes[1]:
        return dataclasses.replace(pair, tags=pair.known_tags | pair.tags)
    return dataclasses.replace(
        pair, tags=earlier.tags | pair.tags, made_from=pair.made_from or earlier.made_from
    )


def _measure(case: Case, paths: dict[str, Path], missing: Collection[str]) -> None:
    """The classic pictures and the depth picture are drawn from what only measuring has in hand."""
    from validate_layout.common.png import write_png
    from validate_layout.present.diff_pictures import write_diff_pictures

    is_classic_missing = any(key in missing for key in CLASSIC_PICTURES)
    measurement = case.measure(partial(write_diff_pictures, paths=paths) if is_classic_missing else None)
    if DEPTH_PICTURE in missing and case.measured and case.measured.maps:
        from validate_layout.present.depth_picture import draw_depth

        result = case.result()
        findings = result.measured_findings or result.findings
        write_png(paths[DEPTH_PICTURE], draw_depth(*case.measured.maps, measurement, findings))


def _in_place(result: Result, pair: Pair, case: Case, same: Result | None) -> Result:
    """With this run's names and paths."""
    maps = pair.maps if pair.maps and "depth" in result.evidence else (None, None)
    asked = (result.profile, result.scope, result.gate, result.threshold, result.threshold_given)
    return replace(
        result,
        id=pair.id,
        label=pair.label or pair.id,
        made_from=pair.made_from,
        date=same.date if same and same.date else datetime.date.today().isoformat(),
        fingerprint=case.measurement_id[:16] + _digest(asked)[:16],
        reference_depth=maps[0] and str(maps[0]),
        render_depth=maps[1] and str(maps[1]),
        warnings=(*pair.depth_warnings, *result.warnings),
        depth_warnings=pair.depth_warnings,
        result_file=str(file_names.result_path(pair.out, pair.name)),
        notes=pair.notes and str(pair.notes),
        entry=same.entry if same and verdict_in(same) == verdict_in(result) else entry_mark(result),
    )


def _drawn(result: Result) -> object:
    return result.overall, result.looked, result.is_decided, result.findings, result.layout_score


def _reminders(result: Result, earlier: Result | None) -> list[str]:
    """Why a render that was turned down before may pass now."""
    dropped = [aspect for aspect in earlier.keep if aspect not in result.keep] if earlier else []
    if not (earlier and dropped) or earlier.overall in ("PASS", result.overall) or result.overall == "FAIL":
        return []
    return [
        f"{result.label}: was {earlier.overall} when these had to stay too: {', '.join(dropped)}. "
        "Give --profile or --keep again, or put them in the project's settings."
    ]


def _remove(paths: Collection[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError.about(path, f"can't be replaced ({error.strerror})") from None


def _is_whole(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size > 0
    return False


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
