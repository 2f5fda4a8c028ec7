"""Things that may have changed, each with the numbers that the verdict's rules read."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats, Mask


@dataclass(frozen=True)
class Suspects:
    """One row a suspect. In the cues, "here" is the picture that has it and "there" is the other."""

    shapes: Floats  # corners or end points, in pixels
    counterparts: Floats  # what stands for it in the other picture; its own shape where nothing does
    in_render: Mask
    cues: dict[str, Floats]

    def where(self, chosen: Mask) -> "Suspects":
        cues = {name: values[chosen] for name, values in self.cues.items()}
        return Suspects(self.shapes[chosen], self.counterparts[chosen], self.in_render[chosen], cues)


def together(one: Suspects, other: Suspects) -> Suspects:
    return Suspects(
        np.concatenate([one.shapes, other.shapes]),
        np.concatenate([one.counterparts, other.counterparts]),
        np.concatenate([one.in_render, other.in_render]),
        {name: np.concatenate([values, other.cues[name]]) for name, values in one.cues.items()},
    )
