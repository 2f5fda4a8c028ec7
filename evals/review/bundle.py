"""Draws the pairs that `review.py test` ships with: python -m evals.review.bundle

Each was checked by eye. Its answer must be plain, so that a reviewer who misses it is at fault.
"""

import json

from PIL import Image

from evals.rooms.cases import SIZE, make_case
from evals.rooms.draw import draw
from evals.rooms.samples import sample_rooms
from validate_layout.common.arrays import Pixels
from validate_layout.common.files import write_text
from validate_layout.run.trial.labelled import BUNDLED

# Changed and kept rooms take turns, so that a reviewer with one answer for all soon shows.
SAMPLES = {"window_gone": "changed", "restyled": "kept"}
SEEDS = {
    "window_added": 2,
    "refurnished": 2,
    "window_resized": 1,
    "curtained": 2,
    "door_removed": 3,
    "cropped": 3,
}
DRAWN_AT = (SIZE[0] * 2, SIZE[1] * 2)  # and then halved, for smooth edges


def saved(name: str, pixels: Pixels) -> str:
    Image.fromarray(pixels).reduce(2).save(BUNDLED.with_name(f"{name}.jpg"), quality=70, optimize=True)
    return f"{name}.jpg"


def main() -> None:
    BUNDLED.parent.mkdir(exist_ok=True)
    sample = {name: saved(name, draw(room, DRAWN_AT).pixels) for name, room in sample_rooms().items()}
    rows = [
        {"reference": sample["room"], "render": sample[name], "shell": shell, "of": "room"}
        for name, shell in SAMPLES.items()
    ]
    for kind, seed in SEEDS.items():
        case = make_case(seed, kind, DRAWN_AT)
        photo, render = saved(f"before_{kind}", case.reference.pixels), saved(kind, case.render.pixels)
        rows.append({"reference": photo, "render": render, "shell": case.shell})
    write_text(BUNDLED, "".join(f"{json.dumps(row)}\n" for row in rows))


if __name__ == "__main__":
    main()
