"""Reads the pictures behind a layout."""

from pathlib import Path

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.pictures import read_stored
from validate_layout.extras.posters.content import working_size
from validate_layout.extras.posters.saliency import classical_saliency


def read_background(path: Path) -> Pixels:
    """RGB. The reference drops alpha without compositing."""
    return np.ascontiguousarray(read_stored(path)[..., :3])


def working_pictures(background: Pixels | None, maps: tuple[Path, ...]) -> tuple[Pixels | None, Pixels]:
    """The background and its saliency at the working size. One of the two must be given."""
    small = None if background is None else working_size(background)
    if small is not None and not maps:
        return small, classical_saliency(small)
    greys = [Image.fromarray(read_stored(path)).convert("L") for path in maps]
    alike = [np.asarray(grey.resize(greys[0].size, Image.Resampling.BICUBIC)) for grey in greys]
    return small, working_size(np.maximum.reduce(alike))
