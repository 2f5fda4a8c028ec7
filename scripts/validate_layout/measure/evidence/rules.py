"""The rules for an opening that is gone or new.

A rule holds as far as all its conditions do.
The conditions are chosen by reason; their numbers are fitted by `python -m evals.rooms.fit`.
Lengths are pixels at the working size, contrasts are grey levels, and the rest are shares.
"""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.model.finding import Shape


@dataclass(frozen=True)
class Rule:
    shape: Shape
    # cue: (the value at which the condition half holds, how gradually; negative when less is more)
    conditions: dict[str, tuple[float, float]]
    most: float = 1.0  # below DAMNING for a rule that must never fail a render alone

    def strength(self, cues: dict[str, Floats]) -> Floats:
        held = [_logistic((cues[cue] - half) / width) for cue, (half, width) in self.conditions.items()]
        return np.minimum(np.prod(held, axis=0), self.most)


def _logistic(value: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(value / 2)


RULES = {
    "window": Rule(
        "bright_opening",
        {
            "daylight": (0.394, 0.11),  # a picture on the wall is not lit from behind
            "outlined": (0.479, 0.11),  # a pool of light has no frame
            "size": (0.0976, 0.012),  # lamps are smaller
            "daylight_there": (0.234, -0.037),
            "likeness": (0.377, -0.058),  # at night the light goes and the frame stays
            "barest_edge": (0.2, 0.065),
        },
    ),
    "walled_up": Rule(
        "bright_opening",
        {
            "height": (0.186, 0.028),  # taller than most wall art
            "more_daylight": (0.211, 0.065),  # a view can be mostly trees, but some sky shows
            "more_detail": (-0.881, 0.24),  # what hides a window has detail of its own
            "edges_kept": (0.19, -0.062),
        },
    ),
    "door": Rule(
        "tall_outline",
        {
            "top": (0.451, -0.013),  # from above eye level
            "bottom": (0.579, 0.011),  # to well below it
            "contrast": (23.6, 5.7),  # wall panelling is fainter
            "detail": (18.5, -2.3),  # shelves are busier
            "folds": (0.0882, -0.021),
            "likeness": (0.551, -0.04),
            "bare_edges": (0.438, 0.047),
        },
        most=0.8,  # it may be a wardrobe
    ),
}
