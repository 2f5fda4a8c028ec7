"""A threshold with a soft edge, so that a small change in a picture makes a small change in its score."""

from typing import Any

import numpy as np


def ramp(value: Any, zero: float, one: float) -> Any:
    """0 at `zero` and beyond, 1 at `one` and beyond, linear between; for a number or an array."""
    return np.clip((value - zero) / (one - zero), 0, 1)
