"""The one way into measuring: two pictures in, a measurement out. It knows no question."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from validate_layout.common.arrays import Pixels
from validate_layout.common.pictures import pixels_sha256, read_photo
from validate_layout.common.sources import Source
from validate_layout.measure import classic
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.likeness import is_blank
from validate_layout.measure.reference import Reference, reference_at
from validate_layout.measure.study import Study, study
from validate_layout.model.depth_request import DepthRequest
from validate_layout.model.finding import DOUBTFUL, SIDES, Finding
from validate_layout.model.measurement import Measurement, Remark

if TYPE_CHECKING:
    from validate_layout.measure.depth.maps import Maps


@dataclass(frozen=True)
class Measured:
    """A measurement, and what its pictures are drawn from."""

    measurement: Measurement
    shown: tuple[Pixels, Pixels]  # small copies of the photo and the render
    maps: "Maps | None"


def measure(
    photo: Source,
    render: Source,
    hashes: tuple[str, str],
    depth: DepthRequest | None = None,
    on_classic: Callable[[classic.Comparison], None] | None = None,
) -> Measured:
    """`hashes` are the two files'. `on_classic` gets the classic comparison, in another thread."""
    reference = reference_at(photo, hashes[0])
    # The classic half and the layout half need nothing of each other, and mostly release the GIL.
    with ThreadPoolExecutor(1) as beside:
        reference_study = beside.submit(reference.study)
        after = read_photo(render)
        pictures = reference.photo(), after
        classic_half = beside.submit(_classic_numbers, reference, after.pixels, on_classic)
        render_study = study(after.pixels)
        maps, depth_remarks = _maps(depth, render_study)
        depth_half = beside.submit(_depth_ssim, maps, after.pixels)
        layout = measure_layout(reference_study.result(), render_study, maps)
        pixel_hashes = reference.pixels_sha256(), pixels_sha256(after.pixels)

    by_side = list(zip(SIDES, pictures, strict=True))
    several = [Finding("several_frames", severity=DOUBTFUL, side=s) for s, one in by_side if one.frames > 1]
    remarks = [Remark(side, text) for side, one in by_side for text in one.remarks]
    measurement = replace(
        layout,
        reference_sha256=hashes[0],
        render_sha256=hashes[1],
        reference_pixels=pixel_hashes[0],
        render_pixels=pixel_hashes[1],
        findings=(*several, *layout.findings),
        unedited=layout.unedited and after.frames == 1,
        depth_ssim=depth_half.result(),
        remarks=(*layout.remarks, *remarks, *depth_remarks),
        **classic_half.result(),
    )
    return Measured(measurement, (reference_study.result().shown, render_study.shown), maps)


def _classic_numbers(
    reference: Reference, render: Pixels, on_classic: Callable[[classic.Comparison], None] | None
) -> dict[str, float]:
    comparison = classic.compare(reference.layers((render.shape[1], render.shape[0])), classic.layers(render))
    if on_classic:
        on_classic(comparison)
    return {name: float(getattr(comparison, name)) for name in ("ssim", "edge_iou", "changed_share")}


def _maps(depth: DepthRequest | None, render: Study) -> tuple["Maps | None", list[Remark]]:
    """Here and below, modules are loaded only for a pair that needs them."""
    if depth is None:
        return None, []
    from validate_layout.measure.depth.maps import read_maps

    # A blank render has a blank map, and its verdict needs none.
    return read_maps(depth, can_do_without=is_blank(render))


def _depth_ssim(maps: "Maps | None", render: Pixels) -> float | None:
    if maps is None:
        return None
    from validate_layout.measure.depth.ssim import depth_ssim

    return float(depth_ssim(*maps, (render.shape[1], render.shape[0])))
