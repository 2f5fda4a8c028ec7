"""Random decoration: what each material looks like, and the light."""

import colorsys
from dataclasses import dataclass, replace

import numpy as np

from evals.rooms import textures
from evals.rooms.scene import Rng
from validate_layout.common.arrays import Floats

FITTED = 0.0  # the period of a tile that is stretched over its solid once


@dataclass(frozen=True)
class Material:
    tile: Floats
    period: float = 1.5  # metres
    glows: bool = False


@dataclass(frozen=True)
class Style:
    materials: dict[str, Material]
    light: Floats  # RGB
    cornice: bool
    sun: float  # the strength of the sunlit patches; 0 when overcast
    night: bool = False


def _colour(rng: Rng, saturation: tuple[float, float], value: tuple[float, float]) -> Floats:
    hue = rng.uniform(0.04, 0.14) if rng.random() < 0.55 else rng.uniform(0.25, 0.65)
    return np.array(colorsys.hsv_to_rgb(hue, rng.uniform(*saturation), rng.uniform(*value)))


def _timber(rng: Rng) -> Floats:
    return np.array(
        colorsys.hsv_to_rgb(rng.uniform(0.06, 0.1), rng.uniform(0.3, 0.55), rng.uniform(0.35, 0.85))
    )


def _surface(rng: Rng, colour: Floats, patterns: str, period: float = 1.5) -> Material:
    brightness = textures.pattern(rng, str(rng.choice(patterns.split())))
    return Material(brightness.astype(np.float32)[..., None] * colour.astype(np.float32), period)


def random_floor(rng: Rng) -> Material:
    if rng.random() < 0.55:
        boards = _surface(rng, _timber(rng), "planks", rng.uniform(1.6, 2.4))
        return replace(boards, tile=boards.tile.swapaxes(0, 1)) if rng.random() < 0.4 else boards
    return _surface(
        rng, _colour(rng, (0, 0.2), (0.5, 0.9)), "tiles tiles chequer weave", rng.uniform(1.4, 2.6)
    )


def random_style(rng: Rng) -> Style:
    paint = (
        _colour(rng, (0, 0.15), (0.8, 0.96)) if rng.random() < 0.7 else _colour(rng, (0.1, 0.4), (0.4, 0.8))
    )
    white, dark, timber = (
        np.full(3, rng.uniform(0.9, 0.97)),
        np.full(3, rng.uniform(0.12, 0.25)),
        _timber(rng),
    )
    wall = _surface(rng, paint, "plain plain plain plain plain stripes wallpaper panelling", 2.6)
    feature = _surface(rng, _colour(rng, (0.1, 0.45), (0.45, 0.9)), "plain bricks slats wallpaper tiles")
    trim = [white, white, white, timber, dark][rng.integers(5)]
    materials = {
        "wall": wall,
        "feature": feature if rng.random() < 0.4 else wall,
        "beyond": _surface(rng, paint * rng.uniform(0.6, 0.95), "plain"),
        "ceiling": _surface(rng, white, "plain"),
        "floor": random_floor(rng),
        "trim": _surface(rng, trim, "plain"),
        "sash": _surface(rng, dark if rng.random() < 0.4 else trim, "plain"),
        "door": _surface(rng, timber if rng.random() < 0.5 else white * 0.95, "door door grain", FITTED),
        "glass": Material(textures.view(rng, night=False), FITTED, glows=True),
        "wood": _surface(rng, timber, "grain"),
        "front": _surface(rng, timber * 1.1 if rng.random() < 0.6 else white, "grain"),
        "metal": _surface(rng, dark, "plain"),
        "fabric": _surface(rng, _colour(rng, (0.03, 0.4), (0.35, 0.88)), "weave", 0.8),
        "accent": _surface(rng, _colour(rng, (0.25, 0.6), (0.4, 0.8)), "weave", 0.8),
        "cushion": _surface(rng, _colour(rng, (0.15, 0.6), (0.6, 0.95)), "weave stripes", 0.6),
        "linen": _surface(rng, white, "weave"),
        "curtain": _surface(rng, _colour(rng, (0.02, 0.35), (0.5, 0.95)), "folds"),
        "books": _surface(rng, _colour(rng, (0.2, 0.5), (0.5, 0.7)), "books"),
        "leaf": _surface(rng, np.array([0.24, 0.42, 0.2]), "grain"),
        "shade": replace(_surface(rng, np.array([1, 0.95, 0.84]), "plain"), glows=True),
        "art": Material(textures.painting(rng), FITTED),
        "rug": Material(textures.rug(rng)[..., None] * _colour(rng, (0.05, 0.35), (0.5, 0.9)), FITTED),
    }
    light = rng.uniform(0.93, 1.05) * (1 + rng.uniform(-0.03, 0.06) * np.array([1, 0, -1]))
    return Style(materials, light, cornice=rng.random() < 0.35, sun=rng.choice([0, rng.uniform(0.2, 0.45)]))


def with_materials(style: Style, **materials: Material) -> Style:
    return replace(style, materials={**style.materials, **materials})


def repainted(rng: Rng, style: Style) -> Style:
    """New colours on the same textures."""
    tints = {name: rng.uniform(0.8, 1.05) + rng.uniform(-0.07, 0.07, 3) for name in style.materials}
    tints["feature"] = tints["wall"]
    dyed = {name: replace(m, tile=m.tile * tints[name]) for name, m in style.materials.items() if not m.glows}
    return with_materials(style, **dyed)


def at_night(rng: Rng, style: Style) -> Style:
    dark = with_materials(style, glass=Material(textures.view(rng, night=True), FITTED, glows=True))
    return replace(dark, light=np.array([1, 0.84, 0.64]) * rng.uniform(0.55, 0.8), sun=0, night=True)


def in_clay(style: Style) -> Style:
    clay = Material(np.full((textures.SIDE, textures.SIDE, 3), 0.8, np.float32))
    materials = {**dict.fromkeys(style.materials, clay), "glass": Material(clay.tile * 1.22, glows=True)}
    return replace(style, materials=materials, light=np.ones(3), sun=0)


def tiled(rng: Rng, style: Style) -> Style:
    wall = _surface(rng, _colour(rng, (0, 0.3), (0.65, 0.95)), "tiles bricks", rng.uniform(1.0, 2.2))
    floor = _surface(rng, _colour(rng, (0, 0.2), (0.5, 0.9)), "tiles chequer", rng.uniform(1.4, 2.6))
    return with_materials(style, wall=wall, feature=wall, floor=floor)


def muted(rng: Rng, style: Style) -> Style:
    """Flat paint of little contrast, slab doors and burnt-out windows: the opposite of a busy room."""

    def paint(low: float, high: float) -> Material:
        return _surface(rng, _colour(rng, (0.02, 0.25), (low, high)), "plain")

    wall, joinery = paint(0.5, 0.9), paint(0.25, 0.9)
    coats = {"wall": wall, "feature": wall if rng.random() < 0.6 else paint(0.45, 0.85)}
    coats |= {"ceiling": paint(0.6, 0.92), "trim": joinery if rng.random() < 0.6 else wall, "sash": joinery}
    coats |= {"door": paint(0.25, 0.7), "beyond": paint(0.2, 0.5), "art": paint(0.35, 0.8)}
    glass = style.materials["glass"]
    coats["glass"] = glass if style.night else replace(glass, tile=glass.tile + 0.3)
    return replace(with_materials(style, **coats), cornice=False, sun=0)
