"""Measuring alone, with nothing ignored, as the benchmarks use it."""

from validate_layout.model.measurement import Measurement
from validate_layout.model.region import Region
from validate_layout.verdict.measured import Opinion, measured_opinion


def opinion_of(measurement: Measurement) -> Opinion:
    return measured_opinion(measurement, Region(), keep_furniture=False)
