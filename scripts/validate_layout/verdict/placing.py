"""Where a finding lies in each picture. Pictures, pages and masks all go by this."""

from msgspec.structs import replace

from validate_layout.common.boxes import WHOLE_PICTURE, area
from validate_layout.model.finding import Finding
from validate_layout.model.frames import carried, trusted_alignment
from validate_layout.model.measurement import Measurement


def placed(finding: Finding, measurement: Measurement) -> Finding:
    """Without an alignment, a box goes only on the picture in which it was seen."""
    before, after = finding.reference_box, finding.render_box
    if finding.box == WHOLE_PICTURE:
        before, after = before or WHOLE_PICTURE, after or WHOLE_PICTURE
    elif alignment := trusted_alignment(measurement):
        there = carried(finding.box, alignment)
        before, after = before or finding.box, after or (there if area(there) else None)
    elif not (before or after):
        before = finding.box
    return replace(finding, reference_box=before, render_box=after)
