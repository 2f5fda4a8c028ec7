"""One pair, from its files to its saved result. This is what a worker runs."""

import dataclasses
import datetime
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from validate_layout.common.errors import InputError
from validate_layout.common.sources import source_of
from validate_layout.model.request import DepthRequest, Request, request_of
from validate_layout.model.result import Result
from validate_layout.run.settle import keep_history, settled
from validate_layout.run.work import Options, Outcome, Pair
from validate_layout.store import file_names, results
from validate_layout.store.file_names import DEPTH_PICTURE, FINDINGS_PICTURE, PICTURES
from validate_layout.store.reviews import Reviews
from validate_layout.verdict.decide import decide


def validate_pair(options: Options, pair: Pair) -> Outcome:
    """Raises InputError for a pair that can't be judged. A reused result loads no picture library."""
    request = _request(pair, options)
    result_file = file_names.result_path(pair.out, pair.name)
    paths = file_names.picture_paths(pair.out, pair.name)
    wanted = {"all": list(PICTURES), "findings": [FINDINGS_PICTURE], "none": []}[options.images]
    earlier = results.earlier_result(result_file)
    fingerprint = results.fingerprint(request)
    pair = _with_what_was_said(pair, earlier, request)

    if earlier and not options.force and _still_holds(earlier, fingerprint, pair):
        there = {key: path for key, path in paths.items() if getattr(earlier, key) and _is_whole(path)}
        if all(key in there or (key == DEPTH_PICTURE and not pair.maps) for key in wanted):
            result = _in_place(earlier, pair, request, there)
            result = settled(result, force_save=result != earlier)
            return Outcome(result, reused=True, remarks=(*pair.remarks, *_reminders(result, earlier)))

    beside_render = results.earlier_result(file_names.result_path(pair.render.parent, pair.name))
    for other in {r.result_file: r for r in (earlier, beside_render) if r}.values():
        keep_history(other)
    if earlier:
        _remove(pair.out, pair.name, with_result=earlier.render_sha256 != request.render_sha256)
    if (
        beside_render
        and beside_render.render == str(pair.render)
        and beside_render.render_sha256 != request.render_sha256
    ):
        with suppress(InputError):  # a read-only project
            _remove(pair.render.parent, pair.name, with_result=True)
    result = _measured(pair, request, fingerprint, {key: paths[key] for key in wanted})
    return Outcome(result, remarks=(*pair.remarks, *_reminders(result, earlier)))


def _reminders(result: Result, earlier: Result | None) -> Iterator[str]:
    """Why a render that was turned down before may pass now."""
    if result.overall == "FAIL":
        return
    was_stricter = earlier and earlier.render_sha256 == result.render_sha256 and earlier.overall != "PASS"
    if (
        earlier
        and was_stricter
        and (dropped := [aspect for aspect in earlier.keep if aspect not in result.keep])
    ):
        yield (
            f"{result.label}: was {earlier.overall} when these had to stay too: {', '.join(dropped)}. "
            "Give --profile or --keep again, or put them in the project's settings."
        )
    is_decided = result.review and result.review.is_decision
    if not is_decided and (rejection := Reviews(result).rejection_with_another_photo()):
        yield f"{result.label}: the user rejected this render beside another photo: {rejection.reason}"


def _measured(pair: Pair, request: Request, fingerprint: str, paths: dict[str, Path]) -> Result:
    from validate_layout.check import measure_request
    from validate_layout.common.png import write_png
    from validate_layout.present.diff_pictures import write_diff_pictures

    measured = measure_request(
        request, partial(write_diff_pictures, paths=paths) if "heatmap" in paths else None
    )
    if measured.maps is None:
        paths.pop(DEPTH_PICTURE, None)
    elif DEPTH_PICTURE in paths:
        from validate_layout.present.depth_picture import draw_depth

        write_png(paths[DEPTH_PICTURE], draw_depth(*measured.maps, measured.measurement))
    result = replace(_in_place(measured.result, pair, request, paths), fingerprint=fingerprint)
    result = replace(result, date=datetime.date.today().isoformat())
    result = decide(result, Reviews(result).all())
    if FINDINGS_PICTURE in paths:
        write_png(paths[FINDINGS_PICTURE], measured.draw(result))
    results.save_result(result)  # last, so that a saved result always has its pictures
    return result


def _request(pair: Pair, options: Options) -> Request:
    depth = None
    if pair.maps:
        first, second = pair.maps
        named = first == pair.reference_depth, second == pair.render_depth
        maps = source_of(first, ""), source_of(second, "")
        depth = DepthRequest(maps, named, options.require_depth, options.depth_near)
    ignore = [source_of(region, "") if isinstance(region, Path) else region for region in pair.ignore]
    return request_of(
        source_of(pair.reference, ""), source_of(pair.render, ""), options.question, ignore, depth
    )


def _with_what_was_said(pair: Pair, earlier: Result | None, request: Request) -> Pair:
    """A render's tags and origin outlast a run that gives none, but not a new picture under its name."""
    if (
        earlier
        and earlier.notes
        and not pair.notes
        and pair.render.is_relative_to(Path(earlier.notes).parent)
    ):
        pair = dataclasses.replace(pair, notes=Path(earlier.notes))  # a project's render, as a loose file
    if earlier is None or earlier.render_sha256 != request.render_sha256:
        return dataclasses.replace(pair, tags=pair.known_tags | pair.tags)
    return dataclasses.replace(
        pair, tags=earlier.tags | pair.tags, made_from=pair.made_from or earlier.made_from
    )


def _still_holds(earlier: Result, fingerprint: str, pair: Pair) -> bool:
    """Maps that could not be read last time are tried again, since now that may be an error."""
    is_same = earlier.fingerprint == fingerprint and earlier.layout_verdict is not None
    return is_same and ("depth" in earlier.evidence) == bool(pair.maps)


def _in_place(result: Result, pair: Pair, request: Request, pictures: Mapping[str, Path]) -> Result:
    """With this run's names and paths, none of which is part of the fingerprint."""
    maps = pair.maps if pair.maps and "depth" in result.evidence else (None, None)
    # Why a map was not found is news of this run, and replaces what a saved result said of it.
    lasting = [warning for warning in result.warnings if warning not in result.depth_warnings]
    return replace(
        result,
        id=pair.id,
        label=pair.label or pair.id,
        reference=str(pair.reference),
        render=str(pair.render),
        tags={name: value for name, value in pair.tags.items() if value},
        made_from=pair.made_from,
        ignore=request.ignore_as_json,
        require_review=request.question.require_review,
        reference_depth=maps[0] and str(maps[0]),
        render_depth=maps[1] and str(maps[1]),
        warnings=(*pair.depth_warnings, *lasting),
        depth_warnings=pair.depth_warnings,
        result_file=str(file_names.result_path(pair.out, pair.name)),
        notes=pair.notes and str(pair.notes),
        **{key: str(pictures[key]) if key in pictures else None for key in PICTURES},
    )


def _remove(folder: Path, name: str, *, with_result: bool) -> None:
    """Left there, an earlier run's pictures would pass for this one's, even if this one ends in an error."""
    pictures = [*file_names.picture_paths(folder, name).values(), *file_names.mask_paths(folder, name)]
    for path in [*pictures, *[file_names.result_path(folder, name)] * with_result]:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError.about(path, f"can't be replaced ({error.strerror})") from None


def _is_whole(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size > 0
    return False
