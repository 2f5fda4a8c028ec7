"""Means over briefs with percentile bootstrap intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np

RESAMPLES = 2000


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def by_brief(values: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    """Seeds are averaged first, so that each brief counts once."""
    groups = defaultdict(list)
    for brief, value in values:
        if value is not None:
            groups[brief].append(value)
    return {brief: fmean(group) for brief, group in groups.items()}


def estimate(means: Mapping[str, float]) -> Estimate | None:
    if not means:
        return None
    values = np.array([means[brief] for brief in sorted(means)])
    resampled = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    return Estimate(float(values.mean()), *np.percentile(resampled, (2.5, 97.5)).tolist())


def paired_difference(first: Mapping[str, float], second: Mapping[str, float]) -> Estimate | None:
    return estimate({brief: first[brief] - second[brief] for brief in first.keys() & second.keys()})
