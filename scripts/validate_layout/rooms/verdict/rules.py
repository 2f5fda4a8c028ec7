"""What a changed room looks like. A rule holds as far as all its conditions do.

The conditions are chosen by reason; their numbers are fitted by `python -m evals.rooms.fit`.
Lengths are pixels at the working size, contrasts are grey levels, and the rest are shares.
"""

from dataclasses import dataclass

import numpy as np

from validate_layout.rooms.evidence.gather import Family
from validate_layout.shared.arrays import Floats


@dataclass(frozen=True)
class Rule:
    family: Family
    # cue: (the value at which the condition half holds, how gradually; negative when less is more)
    conditions: dict[str, tuple[float, float]]
    most: float = 1.0  # below DAMNING for a rule that must never fail a render alone

    def strength(self, cues: dict[str, Floats]) -> Floats:
        held = [logistic((cues[cue] - half) / width) for cue, (half, width) in self.conditions.items()]
        return np.minimum(np.prod(held, axis=0), self.most)


def logistic(value: Floats | float) -> Floats:
    return 0.5 + 0.5 * np.tanh(np.asarray(value) / 2)


RULES = {
    "window": Rule(
        "outlines",
        {
            "daylight": (0.34, 0.1),  # a picture on the wall is not lit from behind
            "outlined": (0.68, 0.04),  # a pool of light has no frame
            "size": (0.091, 0.013),  # lamps are smaller
            "folds": (0.28, -0.039),  # a sunlit curtain is all upright folds
            "daylight_there": (0.6, -0.058),
            "likeness": (0.42, -0.038),  # at night the light goes and the frame stays
            "more_detail": (0.34, 0.16),  # what hides a window has detail of its own
            "barest_edge": (0.29, 0.069),
        },
    ),
    "walled_up": Rule(
        "outlines",
        {
            "height": (0.21, 0.018),  # taller than most wall art
            "more_daylight": (0.072, 0.037),  # a view can be mostly trees, but some sky shows
            "folds": (0.26, -0.026),
            "more_detail": (0.67, 0.24),  # much to see here, plain wall there
            "barest_edge": (0.44, 0.068),
            "edges_kept": (0.35, -0.041),
        },
    ),
    "door": Rule(
        "outlines",
        {
            "height": (0.23, 0.02),
            "top": (0.46, -0.015),  # from above eye level
            "bottom": (0.57, 0.019),  # to well below it
            "outlined": (0.63, 0.028),
            "contrast": (24, 5.7),  # wall panelling is fainter
            "detail": (20, -1.6),  # shelves are busier
            "folds": (0.072, -0.02),
            "likeness": (0.55, -0.051),
            "contrast_there": (24, -2.2),  # one surface runs across its place
            "bare_edges": (0.43, 0.093),
        },
    ),
    "frame": Rule(
        "outlines",
        {
            "height": (0.19, 0.019),
            "faintest_edge": (0.95, 0.023),  # a complete frame
            "least_contrast": (26, 6.9),
            "folds": (0.14, -0.043),
            "more_detail": (1.1, -0.13),  # not simply something put before a bare wall
            "likeness": (0.59, -0.05),
            "edge_nearby": (0.83, -0.053),
            "barest_edge": (0.44, 0.19),
        },
        most=0.8,  # it may be a wardrobe
    ),
    "resized": Rule(
        "resizes",
        {
            "lit_or_tall": (0.16, 0.041),
            "outlined": (0.86, 0.01),
            "least_contrast": (16, 4.4),
            "top": (0.08, 0.014),  # outlines that reach the top of the picture are mostly whole walls
            "likeness": (0.72, -0.029),
            "near_edge_drawn": (0.82, 0.034),
            "near_edge_kept": (0.56, -0.056),  # a window bar or an inner frame is in both pictures
            "near_edge_step": (24, -2.8),
            "strip_detail": (17, -2.6),
            "strip_unlike_wall": (70, -10),  # wall fills the difference, not a curtain or a cupboard
        },
    ),
    "ceiling": Rule(
        "lines",
        {
            "length": (141, 12),
            "steepness": (0.94, -0.078),
            "middle": (0.37, -0.026),  # the back of a sofa is lower
            "boundaries_above": (0.24, -0.035),  # only ceiling lies above it
            "step": (14, 3.8),  # it parts two surfaces
            "more_step": (0.86, 0.2),  # which run on in the other picture
            "edge_nearby": (0.93, -0.049),
            "shared_edge_beside": (0.92, -0.044),  # a repainted casing runs along its window
        },
        most=0.86,  # it may be a new cornice, or paint that hides the old line
    ),
    "corner": Rule(
        "lines",
        {
            "length": (151, 8),
            "top": (0.35, -0.026),
            "boundaries_above_top": (1.6, -0.24),  # furniture has wall and a ceiling line above it
            "more_step": (1.1, 0.18),
            "edge_nearby": (0.91, -0.048),
            "twin": (0.32, 0.14),  # a new coat of paint can hide a corner, but can't draw it elsewhere
        },
    ),
}
