"""Layouts whose scores are known by construction, and random ones for benchmarks.

python -m evals.posters.fixtures FOLDER
"""

import argparse
import math
import random
from pathlib import Path
from typing import Any

import numpy as np

from validate_layout.common.files import write_json
from validate_layout.common.png import write_png

Part = tuple[str, float, float, float, float]
WIDTH, HEIGHT = 240, 350  # the metrics' working size, so that nothing is resampled
PICTURES = {"background": "background.png", "saliency": "saliency.png"}


def layout(*parts: Part, **fields: Any) -> dict[str, Any]:
    names = ("category", "left", "top", "width", "height")
    elements = [dict(zip(names, part, strict=True)) for part in parts]
    return {"width": WIDTH, "height": HEIGHT, "elements": elements, **fields}


# Each has a layout, the scores that it must get, and the kinds of its findings.
KNOWN: dict[str, tuple[dict[str, Any], dict[str, float | None], list[str]]] = {
    "tidy": (
        layout(
            ("underlay", 20, 20, 200, 60), ("text", 30, 30, 180, 40), ("logo", 90, 100, 60, 30), **PICTURES
        ),
        {"Ali": 0, "Ove": 0, "Und_l": 1, "Und_s": 1, "Read": 0, "Occ": 0, "Val": 1},
        [],
    ),
    "half_overlapping": (
        layout(("text", 0, 0, 100, 20), ("text", 50, 0, 100, 20)),
        {"Ove": 1 / 3, "Und_l": None, "Und_s": None, "Read": None, "Occ": None},
        ["overlap"],
    ),
    "text_sticks_out": (
        layout(("underlay", 20, 20, 100, 40), ("text", 45, 20, 100, 20)),
        {"Ove": None, "Und_l": 0.75, "Und_s": 0},
        ["sticks_out"],
    ),
    "flush_with_its_underlay": (
        layout(("underlay", 0.1, 0.7, 100.2, 40.1), ("text", 30.2, 0.7, 70.1, 40.1)),
        {"Und_l": 1, "Und_s": 1},
        [],
    ),
    "idle_underlay": (
        layout(("underlay", 20, 20, 100, 40), ("text", 20, 100, 100, 20)),
        {"Und_l": 0, "Und_s": 0},
        ["empty_underlay"],
    ),
    "a_tenth_apart": (
        layout(("text", 24, 10, 100, 20), ("text", 48, 200, 100, 20)),
        {"Ali": -math.log10(0.9)},
        ["misaligned"],
    ),
    "on_the_subject": (
        layout(("text", 100, 250, 40, 20), **PICTURES),  # two of its 40 columns lie on the one edge
        {"Ali": 0, "Ove": None, "Occ": 0.5, "Read": 2 / 40 * 2 * math.sqrt(2) / 3},
        ["occlusion"],
    ),
    "only_a_speck": (
        layout(("text", 10, 10, 12, 7), **PICTURES),  # exactly a thousandth
        {"Ali": None, "Ove": None, "Und_l": None, "Und_s": None, "Read": None, "Occ": None, "Val": 0},
        ["too_small"],
    ),
    "past_the_edge": (
        layout(("text", -30, 10, 100, 20), ("text", 0, 200, 200, 20)),
        {"Ali": 0},
        ["off_canvas"],
    ),
}


def write_known(folder: Path) -> None:
    """The subject is the dark lower right corner. Its tip is 3/(2√2) times as steep as its sides."""
    subject = np.zeros((HEIGHT, WIDTH), np.uint8)
    subject[200:, 120:] = 255
    write_png(folder / PICTURES["saliency"], subject)
    write_png(folder / PICTURES["background"], 255 - subject)
    for name, (record, _, _) in KNOWN.items():
        write_json(folder / f"{name}.json", record)


def random_layout(chance: random.Random) -> dict[str, Any]:
    """Three to ten elements, thrown anywhere: more faults to tell than any designer makes."""
    parts: list[Part] = []
    for _ in range(chance.randint(3, 10)):
        category = chance.choice(["text", "text", "text", "logo", "underlay"])
        width, height = chance.randint(60, 400), chance.randint(20, 120)
        parts.append(
            (category, chance.randint(0, 513 - width), chance.randint(0, 750 - height), width, height)
        )
    return layout(*parts) | {"width": 513, "height": 750}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_known(parser.parse_args().folder)
