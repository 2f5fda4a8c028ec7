"""One pair, from its files to its saved result. This is what a worker runs."""

from pathlib import Path
from typing import Any

from validate_layout.rooms.gate import threshold_of
from validate_layout.rooms.output import saved
from validate_layout.rooms.request import SCHEMA, Options, Outcome, Pair, Result
from validate_layout.shared.files import content_hash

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
    named = {key: str(path) for key, path in pictures.items()}

    earlier = saved.earlier_result(result_file)
    if earlier and not options.force and earlier.get("fingerprint") == about["fingerprint"]:
        complete = saved.has_pictures(earlier, pictures)
        if _is_whole(earlier) and (complete or not options.images):
            result = {**earlier, **about, **(named if complete else dict.fromkeys(pictures))}
            result["notes"] = about["notes"] or earlier.get("notes")
            if result != earlier:
                saved.save_result(result)
            return Outcome(result, reused=True, remarks=pair.remarks)

    from validate_layout.rooms.examine import examine

    figures = examine(pair, about["reference_sha256"], options, pictures if options.images else None)
    head = {key: about[key] for key in ("schema", "id", "reference", "render")}
    result = {**head, **figures, **(named if options.images else dict.fromkeys(pictures)), **about}
    # Read again: a review may have been recorded while we worked.
    result = saved.with_earlier_review(result, saved.earlier_result(result_file))
    saved.save_result(result)
    return Outcome(result, remarks=pair.remarks)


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
        "fingerprint": saved.fingerprint({**hashes, **settings, "ignore": sorted(ignored)}),
    }


def _is_whole(result: Result) -> bool:
    """Someone may have edited the file."""
    kinds_hold = all(
        isinstance(result.get(key), kind) for kind, keys in _KEYS_BY_KIND.items() for key in keys
    )
    return kinds_hold and all(isinstance(found, dict) and "text" in found for found in result["findings"])
