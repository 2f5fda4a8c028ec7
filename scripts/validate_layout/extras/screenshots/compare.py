"""One pair, from its two files to its result and pictures."""

from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import picture_size, write_png
from validate_layout.extras.screenshots import artifacts
from validate_layout.extras.screenshots.areas import Area, Spec
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.captures import frame_warnings, read_capture, scene_of, size_mismatch
from validate_layout.extras.screenshots.change import packed
from validate_layout.extras.screenshots.emptiness import content_of
from validate_layout.extras.screenshots.metrics import measure, rounded
from validate_layout.extras.screenshots.overhang import with_overhang
from validate_layout.extras.screenshots.pairs import Pair
from validate_layout.extras.screenshots.regions import Region, find_differences
from validate_layout.extras.screenshots.results import SIDE_NAMES

ENLARGED_REGIONS = 6
_BYTES_PER_PIXEL = 30  # two RGBA pictures, six grey maps and the masks


@dataclass(frozen=True)
class Settings:
    out: Path
    images: bool = True
    overlap: bool = False
    threads: int = 1


def memory_needed(pair: Pair) -> int:
    try:
        width, height = picture_size(pair.candidate)
    except InputError:
        return 0  # the run itself reports it
    return width * height * _BYTES_PER_PIXEL


def picture_names(pair: Pair) -> list[str]:
    """Of all that comparing may write or remove."""
    prefixes = [pair.id, *(_crop_prefix(pair, number) for number in range(1, len(pair.crops) + 1))]
    names = [f"{prefix}-{ending}.png" for prefix in prefixes for ending in artifacts.ENDINGS.values()]
    return names + [_region_name(pair, index) for index in range(ENLARGED_REGIONS)]


def compare_pair(settings: Settings, pair: Pair) -> dict[str, Any]:
    """A result in upstream's shape, with our additions. An unequal pair has `error` and no metrics."""
    _keep_freed_memory()
    with ThreadPoolExecutor(settings.threads) as pool:
        current, candidate = pool.map(read_capture, (pair.reference, pair.candidate))
        result: dict[str, Any] = {
            "id": pair.id,
            "current": str(pair.reference),
            "candidate": str(pair.candidate),
        }
        old_frame, new_frame = Box.frame(current), Box.frame(candidate)
        frame = old_frame.within(new_frame)
        scenes = {"current": scene_of(current), "candidate": scene_of(candidate)}
        warnings = frame_warnings(pair.reference, pair.candidate)
        old, new = pool.map(content_of, (current, candidate))
        result["empty"] = {}
        for side, empty in (("current", old.beside(new)), ("candidate", new.beside(old))):
            result["empty"][side] = empty and empty.kind
            if empty:
                warnings.append(f"{pair.id}: the {SIDE_NAMES[side]} is {empty.text}")
        if old_frame != new_frame:
            cause, why = size_mismatch(old_frame, new_frame)
            sizes = {"current": _size(old_frame), "candidate": _size(new_frame)}
            result |= {"comparable": False, "cause": cause, "sizes": sizes}
            if not settings.overlap:
                way_out = "" if cause == "pixel_ratio" else ", or compare the common area with --overlap"
                return result | {
                    "error": f"{pair.candidate}: not comparable, {why}. Capture both alike{way_out}.",
                    "warnings": warnings,
                    "artifacts": _side_by_side_alone(settings, pair, current, candidate),
                }
            warnings.append(
                f"{pair.id}: the metrics cover only the top left {frame.width}x{frame.height} px; {why}"
            )
        result |= {"comparable": old_frame == new_frame, "dimensions": _size(frame)}
        result |= _Comparison(pair, settings, pool, current, candidate, warnings).run()
    result["sceneMetrics"] = {side: block for side, (block, _) in scenes.items() if block}
    result["flags"] = {side: list(flags) for side, (_, flags) in scenes.items()}
    result["suspicions"] = {side: list(flags.values()) for side, (_, flags) in scenes.items()}
    return result


def _side_by_side_alone(settings: Settings, pair: Pair, current: Pixels, candidate: Pixels) -> dict[str, str]:
    if not settings.images:
        return {}
    path = settings.out / f"{pair.id}-{artifacts.ENDINGS['sideBySide']}.png"
    artifacts.write_side_by_side(current, candidate, path)
    return {"sideBySide": str(path)}


class _Comparison:
    """Measures the common area of two pictures, while the pool writes the pictures of the result."""

    def __init__(
        self,
        pair: Pair,
        settings: Settings,
        pool: Executor,
        current: Pixels,
        candidate: Pixels,
        warnings: list[str],
    ) -> None:
        self.pair, self.settings, self.pool = pair, settings, pool
        self.whole = current, candidate
        self.frame = Box.frame(current).within(Box.frame(candidate))
        self.current, self.candidate = (np.ascontiguousarray(side[self.frame.at]) for side in self.whole)
        self.warnings = warnings
        self.area_errors: list[str] = []
        self.writing: list[Future[None]] = []

    def run(self) -> dict[str, Any]:
        scored, ignored = self._without_ignored()
        blanked = [Box(*area["box"]) for area in ignored]
        finding = self.pool.submit(find_differences, self.current, scored, blanked)
        result = self._score(scored, self.frame, self.pair.id)
        crops = self._crops(scored)
        found = with_overhang(finding.result(), *self.whole, blanked)
        result |= {
            "summary": found.summary(bool(ignored)),
            "changedPixels": found.changed_pixels,
            "alphaChangedPixels": found.alpha_pixels,
            "shifts": [
                {"box": list(each.box), "dx": each.dx, "dy": each.dy, "text": each.text}
                for each in found.shifts
            ],
            "regionCount": found.region_count,
            "regions": self._regions(found.regions),
            "ignored": ignored,
            "crops": crops,
            **({"worldCrop": crops[0]} if crops else {}),
            "areaErrors": self.area_errors,
            "warnings": self.warnings,
        }
        for picture in self.writing:
            picture.result()
        return result

    def _without_ignored(self) -> tuple[Pixels, list[dict[str, Any]]]:
        """The candidate with the reference's pixels in the ignored areas, and what that hid."""
        scored = self.candidate.copy() if self.pair.ignored else self.candidate
        ignored, both = [], Box.frame(self.whole[0]).joined(Box.frame(self.whole[1]))
        for spec in self.pair.ignored:
            if area := self._resolve(spec):
                box = area.asked.within(both)
                if box.empty:
                    self.warnings.append(f"{spec.origin} covers nothing of {self.pair.id}")
                    continue
                hidden = int(np.count_nonzero(packed(self.current)[box.at] != packed(scored)[box.at]))
                scored[box.at] = self.current[box.at]
                ignored.append({"label": area.label, "box": list(box), "changedPixels": hidden})
        return scored, ignored

    def _crops(self, scored: Pixels) -> list[dict[str, Any]]:
        crops = []
        for number, spec in enumerate(self.pair.crops, start=1):
            if area := self._resolve(spec):
                box = area.clamped(self.frame)
                if area.asked.within(self.frame).empty:
                    self.warnings.append(f"{spec.origin} covers nothing of the picture, so it became {box}")
                name = _crop_prefix(self.pair, number)
                bounds = {"x": box.x0, "y": box.y0, **_size(box)}
                label = {} if area.label is None else {"label": area.label}
                crops.append({**label, "bounds": bounds, **self._score(scored, box, name, as_crop=True)})
        return crops

    def _resolve(self, spec: Spec) -> Area | None:
        try:
            area = spec.resolve(self.frame)
        except InputError as error:
            self.area_errors.append(str(error))
            return None
        if unknown := spec.unknown_fields():
            self.warnings.append(f"{spec.origin} has fields that mean nothing here: {', '.join(unknown)}")
        return area

    def _score(self, scored: Pixels, box: Box, prefix: str, *, as_crop: bool = False) -> dict[str, Any]:
        written = {}

        def write(key: str, draw: artifacts.Drawing) -> None:
            if self.settings.images:
                path = self.settings.out / f"{prefix}-{artifacts.ENDINGS[key]}.png"
                self.writing.append(self.pool.submit(draw, path))
                written[key] = str(path)

        current = self.current[box.at]
        shown = (current, self.candidate[box.at]) if as_crop else self.whole
        write("sideBySide", partial(artifacts.write_side_by_side, *shown))
        measured = measure(current, scored[box.at], as_crop=as_crop)
        for key, drawing in artifacts.map_drawings(measured.maps).items():
            write(key, drawing)
        return {
            "parityDistance": rounded(measured.distance),
            "colorOnlyRatio": rounded(measured.colour_only),
            "grayscale": {name: rounded(value) for name, value in measured.grayscale.items()},
            "contentProxies": {name: rounded(value) for name, value in measured.content_proxies.items()},
            "artifacts": written,
        }

    def _regions(self, regions: list[Region]) -> list[dict[str, Any]]:
        records = [each.as_record() for each in regions]
        for index in range(ENLARGED_REGIONS if self.settings.images else 0):
            path = self.settings.out / _region_name(self.pair, index)
            if index < len(regions):
                self.writing.append(self.pool.submit(self._write_crop, path, regions[index]))
                records[index]["crop"] = str(path)
            elif path.is_file():
                path.unlink()  # an earlier run's crop would show a difference that is gone
        return records

    def _write_crop(self, path: Path, region: Region) -> None:
        write_png(path, artifacts.enlarged_crop(*self.whole, region))


def _crop_prefix(pair: Pair, number: int) -> str:
    return f"{pair.id}-world-crop" + (f"-{number}" if number > 1 else "")


def _region_name(pair: Pair, index: int) -> str:
    return f"{pair.id}-region-{index + 1}.png"


def _keep_freed_memory() -> None:
    """Once glibc has seen a block this large freed, it reuses smaller ones instead of mapping each anew.

    That saves a third of a run's page faults. The block is never touched, so elsewhere it costs nothing.
    """
    np.empty(30 << 20, np.uint8)


def _size(box: Box) -> dict[str, int]:
    return {"width": box.width, "height": box.height}
