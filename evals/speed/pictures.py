"""The bundled sample room at any size, for benchmarks."""

from pathlib import Path

import cv2
import numpy as np

from evals.speed.harness import ROOT

_GRAIN = 2.5  # grey levels; an enlarged picture without it would compress far better than a real one


def write_sample(name: str, size: tuple[int, int], path: Path, seed: int = 0) -> Path:
    picture = cv2.resize(cv2.imread(str(ROOT / "samples" / name)), size, interpolation=cv2.INTER_CUBIC)
    grain = np.empty(picture.shape[:2], np.int8)
    cv2.setRNGSeed(seed)
    cv2.randn(grain, 0, _GRAIN)
    cv2.imwrite(str(path), cv2.add(picture, cv2.merge([grain] * 3), dtype=cv2.CV_8U))
    return path


def room_and_renders(folder: Path, size: tuple[int, int], count: int, suffix: str = ".png") -> list[Path]:
    """The reference, a JPEG, and then `count` renders that all differ."""
    folder.mkdir(parents=True, exist_ok=True)
    kinds = ("restyled.jpg", "window_gone.jpg")
    renders = [write_sample(kinds[n % 2], size, folder / f"render_{n}{suffix}", n + 1) for n in range(count)]
    return [write_sample("room.jpg", size, folder / "room.jpg"), *renders]
