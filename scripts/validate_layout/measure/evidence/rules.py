"""What a changed room looks like. A rule holds as far as all its conditions do.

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
        held = [logistic((cues[cue] - half) / width) for cue, (half, width) in self.conditions.items()]
        return np.minimum(np.prod(held, axis=0), self.most)


def logistic(value: Floats | float) -> Floats:
    return 0.5 + 0.5 * np.tanh(np.asarray(value) / 2)


# The log-odds of a changed room: an offset, and the weights of the share of lines kept, the logarithm
# of the length of new uprights, and the worst patch of lost detail.
OVERALL = (-1.75, -3.94, 0.65, 1.67)

RULES = {
    "window": Rule(
        "bright_opening",
        {
            "daylight": (0.37, 0.11),  # a picture on the wall is not lit from behind
            "outlined": (0.7, 0.031),  # a pool of light has no frame
            "size": (0.091, 0.012),  # lamps are smaller
            "folds": (0.29, -0.042),  # a sunlit curtain is all upright folds
            "daylight_there": (0.63, -0.052),
            "likeness": (0.45, -0.036),  # at night the light goes and the frame stays
            "more_detail": (0.29, 0.17),  # what hides a window has detail of its own
            "barest_edge": (0.34, 0.065),
        },
    ),
    "walled_up": Rule(
        "bright_opening",
        {
            "height": (0.21, 0.018),  # taller than most wall art
            "more_daylight": (0.07, 0.034),  # a view can be mostly trees, but some sky shows
            "folds": (0.27, -0.03),
            "more_detail": (0.66, 0.25),  # much to see here, plain wall there
            "barest_edge": (0.41, 0.063),
            "edges_kept": (0.3, -0.029),
        },
    ),
    "door": Rule(
        "tall_outline",
        {
            "height": (0.23, 0.02),
            "top": (0.46, -0.015),  # from above eye level
            "bottom": (0.57, 0.019),  # to well below it
            "outlined": (0.63, 0.029),
            "contrast": (23, 5.7),  # wall panelling is fainter
            "detail": (20, -1.6),  # shelves are busier
            "folds": (0.074, -0.02),
            "likeness": (0.51, -0.038),
            "contrast_there": (24, -2.2),  # one surface runs across its place
            "bare_edges": (0.42, 0.091),
        },
    ),
    "frame": Rule(
        "frame",
        {
            "height": (0.2, 0.019),
            "faintest_edge": (0.95, 0.024),  # a complete frame
            "least_contrast": (26, 6.9),
            "folds": (0.14, -0.041),
            "more_detail": (1.1, -0.15),  # not simply something put before a bare wall
            "likeness": (0.58, -0.054),
            "edge_nearby": (0.83, -0.051),
            "barest_edge": (0.42, 0.19),
        },
        most=0.8,  # it may be a wardrobe
    ),
}
