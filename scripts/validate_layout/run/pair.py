"""One pair, from its files to its saved result. This is what a worker runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from validate_layout.common.files import content_hash
from validate_layout.run.request import SCHEMA, Options, Outcome, Pair, Result
from validate_layout.store import results as saved
from validate_layout.verdict.ssim import threshold_of

_MAP_KEYS = ("reference_depth", "render_depth")
_KEYS_BY_KIND: dict[type, tuple[str, ...]] = {
    list: ("findings", "warnings", "evidence"),
    dict: ("framing",),
    str: ("recommendation",),
    float: ("layout_score", "ssim_score", "edge_iou", "pixels_changed_pct"),
}


def judge(options: Options, pair: Pair) -> Outcome:
    """Raises InputError for a pair that can't be judged. A reused result loads no picture library."""
    about = _about(pair, options)
    result_file = Path(about["result_file"])
    pictures = saved.picture_paths(pair.out, pair.name)

    earlier = saved.earlier_result(result_file)
    if earlier and not options.force and _still_holds(earlier, about, pair):
        complete = saved.has_pictures(earlier, pictures)
        if complete or not options.images:
            result = {**earlier, **about, **_files(earlier, pair, pictures, drawn=complete)}
            result["notes"] = about["notes"] or earlier.get("notes")
            result |= _warnings(earlier, pair)
            if result != earlier:
                saved.save_result(result)
            return Outcome(result, reused=True, remarks=pair.remarks)

    from validate_layout.check import examine

    figures = examine(pair, about["reference_sha256"], options, pictures if options.images else None)
    head = {key: about[key] for key in ("schema", "id", "reference", "render")}
    result = {**head, **figures, **_files(figures, pair, pictures, drawn=options.images), **about}
    result |= _warnings(figures, pair)
    if earlier and earlier.get(saved.DEPTH_PICTURE) and options.images and not result[saved.DEPTH_PICTURE]:
        pictures[saved.DEPTH_PICTURE].unlink(missing_ok=True)  # among new pictures, it would pass for new
    # Read again: a review may have been recorded while we worked.
    result = saved.with_earlier_review(result, saved.earlier_result(result_file))
    saved.save_result(result)
    return Outcome(result, remarks=pair.remarks)


def _still_holds(earlier: Result, about: Result, pair: Pair) -> bool:
    """Maps that could not be read last time are tried again, since now that may be an error."""
    is_same = earlier.get("fingerprint") == about["fingerprint"] and _is_whole(earlier)
    return is_same and ("depth" in earlier["evidence"]) == bool(pair.maps)


def _files(figures: Result, pair: Pair, pictures: Mapping[str, Path], *, drawn: bool) -> Result:
    paths = saved.pictures_of(figures, pictures) if drawn else {}
    if pair.maps and "depth" in figures["evidence"]:
        paths |= zip(_MAP_KEYS, pair.maps, strict=True)
    return {key: str(paths[key]) if key in paths else None for key in (*_MAP_KEYS, *pictures)}


def _warnings(figures: Result, pair: Pair) -> Result:
    """Why a map was not found is news of this run, and replaces what a saved result said of it."""
    outdated = figures.get("depth_warnings") or ()
    lasting = [warning for warning in figures["warnings"] if warning not in outdated]
    return {"warnings": [*lasting, *pair.depth_warnings], "depth_warnings": list(pair.depth_warnings)}


def _about(pair: Pair, options: Options) -> Result:
    """The part of a result that is known without decoding a picture."""
    hashes = {"reference_sha256": content_hash(pair.reference), "render_sha256": content_hash(pair.render)}
    settings: dict[str, Any] = {
        "gate": options.gate,
        "threshold": threshold_of(options),
        "threshold_given": options.threshold is not None,
        "keep_furniture": options.keep_furniture,
    }
    ignored = {content_hash(region) if isinstance(region, Path) else str(region) for region in pair.ignore}
    depth = {"maps": [*map(content_hash, pair.maps)], "near": options.depth_near} if pair.maps else {}
    return {
        "schema": SCHEMA,
        "id": pair.id,
        "reference": str(pair.reference),
        "render": str(pair.render),
        "result_file": str(saved.result_path(pair.out, pair.name)),
        "notes": str(pair.notes) if pair.notes else None,
        **settings,
        "ignore": [str(region) if isinstance(region, Path) else list(region) for region in pair.ignore],
        **hashes,
        "fingerprint": saved.fingerprint({**hashes, **settings, **depth, "ignore": sorted(ignored)}),
    }


def _is_whole(result: Result) -> bool:
    """Someone may have edited the file."""
    kinds_hold = all(
        isinstance(result.get(key), kind) for kind, keys in _KEYS_BY_KIND.items() for key in keys
    )
    return kinds_hold and all(isinstance(found, dict) and "text" in found for found in result["findings"])
