"""Where a finding lies in each picture. Pictures, pages and masks all go by this."""

from msgspec.structs import replace

from validate_layout.common.boxes import WHOLE_PICTURE, Box, area
from validate_layout.model.finding import Finding
from validate_layout.model.frames import Aligned, carried, trusted_alignment
from validate_layout.model.measurement import Matrix, Measurement


def placed(finding: Finding, measurement: Measurement) -> Finding:
    """Without an alignment, a box goes only on the picture in which it was seen."""
    before, after = finding.reference_box, finding.render_box
    if finding.box == WHOLE_PICTURE:
        before, after = before or WHOLE_PICTURE, after or WHOLE_PICTURE
    elif alignment := trusted_alignment(measurement):
        before, after = before or finding.box, after or _in_view(finding.box, alignment)
    elif not (before or after):
        before = finding.box
    return replace(finding, reference_box=before, render_box=after)


def to_repaint(finding: Finding, pair: Aligned) -> tuple[Box | None, Box | None]:
    """In the render: where the photo has the thing, and where the render has it and should not.

    Both are None where it can't be mended in place. Only putting a thing back takes an alignment.
    """
    before, after, alignment = finding.reference_box, finding.render_box, trusted_alignment(pair)
    if WHOLE_PICTURE in (before, after):
        return None, None
    if finding.change == "added":
        return None, after
    if not (alignment and before):
        return (after if finding.what is not None else None), None  # a finish is put back where it is seen
    if finding.source == "measured" and finding.shift:  # its boxes are both of the old place
        (left, top, right, bottom), (across, down) = before, finding.shift
        after = _in_view((left + across, top + down, right + across, bottom + down), alignment)
    elif finding.source == "measured" or finding.change == "removed":
        after = None
    return _in_view(before, alignment), after


def _in_view(box: Box, alignment: Matrix) -> Box | None:
    there = carried(box, alignment)
    return there if area(there) else None
