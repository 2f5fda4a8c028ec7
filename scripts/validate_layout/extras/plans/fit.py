"""Whether a brief can fit its lot at all."""

from collections.abc import Sequence

from validate_layout.extras.plans.model import EPSILON, ROOM_TYPES, Brief


def why_it_cannot_fit(brief: Brief) -> str | None:
    """A reason that rules out every plan. None doesn't promise that one exists."""
    x0, y0, x1, y1 = brief.envelope
    width, depth = max(0, x1 - x0), max(0, y1 - y0)
    widest = ROOM_TYPES["living"].min_side
    if min(width, depth) < widest - EPSILON:
        cause = (
            f"the setbacks leave {width:.3g} by {depth:.3g} m, and a living room needs {widest:g} m each way"
        )
    elif brief.min_floor_area > (allowed := brief.storey_capacity * brief.storeys) + EPSILON:
        cause = (
            f"its rooms need at least {brief.min_floor_area:g} m², "
            f"and the setbacks, open space and storeys allow {allowed:.1f} m²"
        )
    elif not _packs([dwelling.min_area for dwelling in brief.dwellings], brief):
        cause = (
            "each dwelling lies on one storey, and they can't be shared out "
            f"within the {brief.storey_capacity:.1f} m² that a storey may have"
        )
    else:
        return None
    return f"the brief can't fit its lot: {cause}"


def _packs(areas: Sequence[float], brief: Brief) -> bool:
    loads = {(brief.min_common_area,) * brief.storeys}
    for area in sorted(areas, reverse=True):
        loads = {
            tuple(sorted((*load[:storey], load[storey] + area, *load[storey + 1 :])))
            for load in loads
            for storey in range(brief.storeys)
            if load[storey] + area <= brief.storey_capacity + EPSILON
        }
    return bool(loads)
