"""Results as they are printed and saved."""

import json
import os
from collections.abc import Callable, Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from validate_layout.common import files
from validate_layout.extras.screenshots.regions import OVERHANG_KINDS

Result = dict[str, Any]

PAIR_KIND = "screenshot-pair"
PAIRS_REPORT = "visual-parity-diff.json"
SCENES_REPORT = "scene-metrics.json"
SIDE_NAMES = {"current": "reference", "candidate": "candidate"}
_REGIONS_TOLD = 6
_COLOUR_WEIGHT = 0.6  # what the distance gives to an area whose luminance changed


def flat(result: Result) -> Result:
    """The `--json` line: `grayscale` and `contentProxies` are merged into their parent."""
    line: Result = {}
    for name, value in result.items():
        if name in ("grayscale", "contentProxies"):
            line |= value
        elif name == "crops":
            line[name] = [flat(crop) for crop in value]
        else:
            line[name] = flat(value) if name == "worldCrop" else value
    return line


def describe(result: Result) -> list[str]:
    lines = [result["summary"], *map(_crop_line, result["crops"]), *remarks(result)]
    regions = result["regions"][:_REGIONS_TOLD]
    if any(region["kind"] not in ("moved", "speck", "faint") for region in regions) or not result["shifts"]:
        lines += [
            f"{number}. {region['text']}" + (f" ({Path(region['crop']).name})" if "crop" in region else "")
            for number, region in enumerate(regions, start=1)
        ]
        if more := result["regionCount"] - len(regions):
            lines.append(f"And {more:,} more.")
    return [f"{result['id']}: {headline(result)}", *lines]


def headline(result: Result) -> str:
    """What matters most about a pair, in a few words."""
    if not result["changedPixels"]:
        return "; ".join([*empty_sides(result), f"{distance_text(result)}, no pixel differs"])
    return "; ".join([*empty_sides(result), *_other_size(result), distance_text(result)])


def empty_sides(result: Result) -> list[str]:
    kinds = result.get("empty", {})
    return [f"{SIDE_NAMES[side]} is {kind.replace('_', ' ')}" for side, kind in kinds.items() if kind]


def _other_size(result: Result) -> list[str]:
    if "sizes" not in result:
        return []
    old, new = (result["sizes"][side] for side in SIDE_NAMES)
    ways = [
        (new["height"] - old["height"], "longer", "shorter"),
        (new["width"] - old["width"], "wider", "narrower"),
    ]
    return [
        "candidate is " + " and ".join(f"{abs(by)} px {on if by > 0 else off}" for by, on, off in ways if by)
    ]


def remarks(result: Result) -> list[str]:
    """What was ignored, and each suspicion that only one side raises or that blames the capture."""
    lines = [
        f"Ignored {area['label'] or area['box']}, where {area['changedPixels']:,} pixels differ."
        for area in result["ignored"]
    ]
    flags = result["flags"]
    for side, other in (("current", "candidate"), ("candidate", "current")):
        # Between two plain pages, the coarse grid's flags come and go with the colour of a header.
        telling = "few_colors" not in flags[other] and not result["empty"][side]
        for flag, text in zip(flags[side], result["suspicions"][side], strict=True):
            if flag == "transparent" or (telling and flag not in flags[other]):
                lines.append(f"{SIDE_NAMES[side].capitalize()}: {text}")
    return lines


def rank(result: Result) -> tuple[bool, float, int]:
    """Sorts a pair with one empty side first, and then the most changed.

    The distance alone would put red turned green last, and a page that gained a footer too.
    """
    failed = result["empty"]["current"] != result["empty"]["candidate"]
    unseen = result["colorOnlyRatio"] + _overhang_share(result)
    return not failed, -result["parityDistance"] - _COLOUR_WEIGHT * unseen, -result["changedPixels"]


def _overhang_share(result: Result) -> float:
    extra = sum(each["pixels"] for each in result["regions"] if each["kind"] in OVERHANG_KINDS)
    return float(extra / (extra + result["dimensions"]["width"] * result["dimensions"]["height"]))


def distance_text(block: Result) -> str:
    text = f"distance {plain(block['parityDistance'])}"
    if "previousDistance" in block:
        before = block["previousDistance"]
        text += f" ({'no previous one' if before is None else f'was {plain(before)}'})"
    if _COLOUR_WEIGHT * block["colorOnlyRatio"] > block["parityDistance"]:
        text += f", but {plain(100 * block['colorOnlyRatio'])}% changed colour"
    return text


def plain(number: float) -> str:
    """Without an exponent."""
    return f"{number:.12f}".rstrip("0").rstrip(".")


def _crop_line(crop: Result) -> str:
    bounds = "{width}x{height} px at x={x}, y={y}".format(**crop["bounds"])
    label = f'"{crop["label"]}", ' if "label" in crop else ""
    return f"Crop {label}{bounds}: {distance_text(crop)}"


class _EarlierCrop(Struct, rename="camel"):
    parity_distance: Annotated[float, Meta(ge=0, le=1)]
    bounds: Any = None


class Earlier(_EarlierCrop, kw_only=True):
    id: str | int
    crops: list[_EarlierCrop] | None = None
    world_crop: _EarlierCrop | None = None  # all that upstream has


def read_previous(path: Path) -> dict[str | int, Earlier]:
    """The results by id of an earlier report, ours or upstream's, or of the folder that holds it."""
    path = path / PAIRS_REPORT if path.is_dir() else path
    report = files.read_json(path)
    listed = report.get("results", [report]) if isinstance(report, dict) else None
    name = f"{path}: not a report of compared screenshots, such as {PAIRS_REPORT}"
    return {each.id: each for each in files.convert(listed, list[Earlier], name)}


def quote_previous(result: Result, earlier: Earlier | None) -> None:
    result["previousDistance"] = earlier and earlier.parity_distance
    crops = [*(earlier.crops or []), earlier.world_crop] if earlier else []
    for crop in result["crops"]:
        alike = (each.parity_distance for each in crops if each and each.bounds == crop["bounds"])
        crop["previousDistance"] = next(alike, None)


def result_name(id: str) -> str:
    return f"{id}-result.json"


def save_pair(result: Result, out: Path, target: str | None) -> Path:
    """The file that `review.py` takes. A review stays while both pictures and the target are the same."""
    path = out / result_name(result["id"])
    sides = {side: Path(result[side]) for side in ("current", "candidate")}
    saved = {
        "schema": 1,
        "kind": PAIR_KIND,
        **_with_paths(result, lambda name: relative(Path(name), out), lambda name: Path(name).name),
        "target": target,
        "hashes": {side: files.content_hash(picture) for side, picture in sides.items()},
    }
    try:
        earlier = files.read_json(path)
        if all(earlier[name] == saved[name] for name in ("hashes", "target")):
            json.dumps(earlier["review"], allow_nan=False)  # one that can't be saved again is dropped
            result["review"] = saved["review"] = earlier["review"]
    except (ValueError, KeyError, TypeError):
        pass
    files.write_json(path, saved)
    return path


def pairs_report(results: list[Result], out: Path, root: Path, additions: Mapping[str, Any]) -> Result:
    """As upstream writes it: sources from `root`, pictures from the parent of `out`."""
    folder = out.resolve().name
    ranked = [
        _with_paths(each, lambda name: relative(Path(name), root), lambda name: f"{folder}/{Path(name).name}")
        for each in sorted(
            results,
            key=lambda each: (-each["parityDistance"], -each["colorOnlyRatio"] - _overhang_share(each)),
        )
    ]
    note = "parityDistance says how far apart two pictures are, not which is right. It accepts nothing."
    head = _head("screenshot-parity-diff", note)
    worst = ranked[0]["id"] if ranked else None
    return head | {"pairCount": len(ranked), "worstPair": worst, "results": ranked, **additions}


def scenes_report(results: list[Result], root: Path, errors: list[Result]) -> Result:
    note = "Each picture on its own. Low values say where to look; a plain design has them honestly."
    listed = [each | {"image": relative(Path(each["image"]), root)} for each in results]
    head = _head("screenshot-scene-metrics", note)
    return head | {"imageCount": len(listed), "results": listed, "errors": errors}


def relative(path: Path, start: Path) -> str:
    try:
        return os.path.relpath(path.parent.resolve() / path.name, start.resolve())
    except ValueError:  # another drive
        return str(path.resolve())


def _head(kind: str, note: str) -> Result:
    now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {"schema": 1, "kind": kind, "generatedAt": now, "note": note}


def _with_paths(block: Result, source: Callable[[str], str], written: Callable[[str], str]) -> Result:
    """A copy whose paths, of sources and of files that we wrote, are rewritten."""
    copy = dict(block)
    for name, value in block.items():
        if name in ("current", "candidate"):
            copy[name] = source(value)
        elif name in ("crop", "result"):
            copy[name] = written(value)
        elif name == "artifacts":
            copy[name] = {key: written(path) for key, path in value.items()}
        elif name == "worldCrop":
            copy[name] = _with_paths(value, source, written)
        elif name in ("crops", "regions"):
            copy[name] = [_with_paths(each, source, written) for each in value]
    return copy
