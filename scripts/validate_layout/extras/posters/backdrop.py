"""The pictures behind a layout: its background, and a map of where the subject is."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.pictures import frame_count, frames_warning, read_stored
from validate_layout.extras.posters.content import working_size

_REDUCTION = 5
_BORDER_SHARE = 0.08  # a colour must fill this much of the border, since a subject may touch it too
_UNLIKE = (8, 30)  # distances in CIELAB: from barely another shade to plainly another colour


def read_background(path: Path) -> Pixels:
    """RGB. RALF drops alpha without compositing."""
    return np.ascontiguousarray(read_stored(path)[..., :3])


def frame_warnings(*paths: Path | None) -> list[str]:
    return [frames_warning(path, frames) for path in paths if path and (frames := frame_count(path)) > 1]


def working_pictures(background: Pixels | None, maps: tuple[Path, ...]) -> tuple[Pixels | None, Pixels]:
    """The background and its saliency at the working size. One of the two must be given."""
    small = None if background is None else working_size(background)
    if small is not None and not maps:
        return small, _classical_saliency(small)
    greys = [Image.fromarray(read_stored(path)).convert("L") for path in maps]
    alike = [np.asarray(grey.resize(greys[0].size, Image.Resampling.BICUBIC)) for grey in greys]
    return small, working_size(np.maximum.reduce(alike))


def _classical_saliency(rgb: Pixels) -> Pixels:
    """A stand-in for a learned map: the subject is what looks unlike the picture's border."""
    height, width = rgb.shape[:2]
    small = cv2.resize(rgb, (width // _REDUCTION, height // _REDUCTION), interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    border = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])[::2]
    squares = sum((lab[..., channel, None] - border[:, channel]) ** 2 for channel in range(3))
    rank = int(_BORDER_SHARE * len(border))
    distance = np.sqrt(np.partition(squares, rank, axis=-1)[..., rank])
    salient = np.interp(distance, _UNLIKE, (0, 255)).astype(np.uint8)
    return cv2.resize(cv2.medianBlur(salient, 3), (width, height), interpolation=cv2.INTER_LINEAR)
