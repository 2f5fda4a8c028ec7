"""Turns a depth picture drawn with a colour map back into values."""

from functools import cache

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels

# Distances in 8-bit RGB. JPEG at quality 50 leaves a typical pixel about 4 from its map.
TYPICAL_MISS = 9.0
HOLE_MISS = 60.0
LEAST_SPAN = 48  # of a map's 256 colours: a narrow range of tints lies near some map by chance

_IN_OPENCV = ("inferno", "magma", "plasma", "viridis", "cividis", "turbo", "jet", "hot", "parula", "bone")
# ColorBrewer's eleven-class schemes, which Matplotlib interpolates linearly.
_BREWER = {
    "Spectral": "9e0142 d53e4f f46d43 fdae61 fee08b ffffbf e6f598 abdda4 66c2a5 3288bd 5e4fa2",
    "RdYlBu": "a50026 d73027 f46d43 fdae61 fee090 ffffbf e0f3f8 abd9e9 74add1 4575b4 313695",
}


@cache
def colour_maps() -> dict[str, Floats]:
    """256 RGB colours each, from the low end to the high end."""
    ramp, t = np.arange(256, dtype=np.uint8)[None], np.linspace(0, 1, 256)
    codes = {name: getattr(cv2, f"COLORMAP_{name.upper()}") for name in _IN_OPENCV}
    codes["OpenCV's rainbow"] = cv2.COLORMAP_RAINBOW
    maps = {name: cv2.applyColorMap(ramp, code)[0, :, ::-1] for name, code in codes.items()}
    for name, anchors in _BREWER.items():
        channels = np.frombuffer(bytes.fromhex(anchors), np.uint8).reshape(-1, 3).T
        maps[name] = np.column_stack([np.interp(t, np.linspace(0, 1, 11), c) for c in channels])
    maps["rainbow"] = 255 * np.column_stack([abs(2 * t - 0.5), np.sin(np.pi * t), np.cos(np.pi * t / 2)])
    maps["Matplotlib's jet"] = 255 * np.column_stack(
        [
            np.interp(t, (0.35, 0.66, 0.89, 1), (0, 1, 1, 0.5)),
            np.interp(t, (0.125, 0.375, 0.64, 0.91), (0, 1, 1, 0)),
            np.interp(t, (0, 0.11, 0.34, 0.65), (0.5, 1, 1, 0)),
        ]
    )
    # Scripts that mix OpenCV with other libraries often save red and blue the wrong way round.
    maps |= {f"{name}, red and blue swapped": maps[name][:, ::-1] for name in maps if "jet" not in name}
    return {name: colours.clip(0, 255).astype(np.float32) for name, colours in maps.items()}


def from_colours(pixels: Pixels) -> tuple[Floats, str] | None:
    """The values, NaN where a colour is off the map, and the map's name. None when no map fits."""
    sample = cv2.resize(pixels, (32, 32), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    coloured = sample[np.ptp(sample, axis=1) > 8]  # holes are drawn black, white or grey
    if len(coloured) < len(sample) / 5:
        return None
    fits = {name: _nearest(coloured, colours) for name, colours in colour_maps().items()}
    name = min(fits, key=lambda name: fits[name][1].mean())
    places, misses = fits[name]
    if np.percentile(misses, 70) > TYPICAL_MISS or np.ptp(places) < LEAST_SPAN:
        return None
    packed = cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA).view(np.uint32).ravel()
    distinct = np.unique(packed)
    places, misses = _nearest(distinct.view(np.uint8).reshape(-1, 4)[:, :3], colour_maps()[name])
    values = np.where(misses < HOLE_MISS, places, np.nan).astype(np.float32)
    return values[np.searchsorted(distinct, packed)].reshape(pixels.shape[:2]), name


def _nearest(colours: Pixels, palette: Floats) -> tuple[Floats, Floats]:
    """Each colour's place in the palette, and how far it is from there."""
    lengths = (palette**2).sum(axis=1)
    chunks = np.array_split(colours.astype(np.float32), len(colours) // 8192 + 1)
    places = np.concatenate([(lengths - 2 * chunk @ palette.T).argmin(axis=1) for chunk in chunks])
    return places, np.linalg.norm(colours - palette[places], axis=1)
