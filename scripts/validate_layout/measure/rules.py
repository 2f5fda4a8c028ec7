"""What a changed room looks like. A rule holds as far as all its conditions do.

The conditions are chosen by reason; their numbers are fitted by `python -m evals.rooms.fit`.
Lengths are pixels at the working size, contrasts are grey levels, and the rest are shares.
"""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.evidence.gather import Family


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
        "outlines",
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
        "outlines",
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
        "outlines",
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
    "resized": Rule(
        "resizes",
        {
            "lit_or_tall": (0.16, 0.043),
            "outlined": (0.85, 0.0094),
            "least_contrast": (18, 5.1),
            "top": (0.08, 0.015),  # outlines that reach the top of the picture are mostly whole walls
            "likeness": (0.71, -0.032),
            "near_edge_drawn": (0.77, 0.043),
            "near_edge_kept": (0.55, -0.064),  # a window bar or an inner frame is in both pictures
            "near_edge_step": (22, -2.8),
            "larger_is_darker": (0.45, -0.06),  # shelves beside a window do not widen it
            "strip_detail": (17, -2),
            "strip_unlike_wall": (70, -11),  # wall fills the difference, not a curtain or a cupboard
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
