"""One pair through all its steps: align, measure, look, decide. It writes no file and prints nothing."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Literal

from msgspec.structs import asdict, replace
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError, describe
from validate_layout.common.pictures import read_photo
from validate_layout.common.sources import PictureInput, source_of
from validate_layout.measure import classic
from validate_layout.measure.ignore import ignore_mask, mask_warnings
from validate_layout.measure.pair import Study, is_blank, measure, study
from validate_layout.measure.reference import Reference, reference_at
from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.measurement import Framing, Measurement, verdict_of
from validate_layout.model.profile import DEFAULT_PROFILE, Profile
from validate_layout.model.question import question_of
from validate_layout.model.request import DepthRequest, Request, checked_near, regions_of, request_of
from validate_layout.model.result import Result
from validate_layout.verdict import measured_words
from validate_layout.verdict.decide import can_use_a_look, decide
from validate_layout.verdict.findings_picture import draw_findings
from validate_layout.verdict.ssim import interpret_ssim, rate_edges

if TYPE_CHECKING:
    from validate_layout.look.reviewers.eyes import Eyes, Reviewer
    from validate_layout.measure.depth.pair_maps import Maps


@dataclass(frozen=True)
class Measured:
    """A result that has no verdict yet, and what its pictures are drawn from."""

    result: Result
    reference: Study
    render: Study
    measurement: Measurement
    maps: "Maps | None"

    def draw(self, decided: Result) -> Pixels:
        return draw_findings(self.reference.shown, self.render.shown, decided, self.measurement.verified)


def check(
    photo: PictureInput,
    render: PictureInput,
    profile: str | Profile = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    ignore: Iterable["Sequence[float] | PictureInput"] = (),
    reviewer: "str | Reviewer | None" = None,
    *,
    reference_depth: "PictureInput | None" = None,
    render_depth: "PictureInput | None" = None,
    depth_near: Literal["high", "low"] | None = None,
    require_review: bool = False,
) -> Result:
    """Tell whether a render is still the room in the photo.

    A picture is a path, bytes, a binary file, a Pillow image or an RGB `uint8` array. `keep` adds aspects,
    such as "floor", to those of the profile. `ignore` lists boxes `(left, top, right, bottom)` in fractions
    of the photo, and masks. `reviewer` is a name such as "anthropic:MODEL", or a function
    `(pictures, prompt, schema) -> dict | str`; without one, nothing leaves this process.

    Raises `InputError`, a `ValueError`, for an input that can't be judged. Thread-safe.
    """
    question = question_of(profile, keep, require_review=require_review)
    depth = _depth_request(reference_depth, render_depth, checked_near(depth_near))
    pictures = source_of(photo, "the photo"), source_of(render, "the render")
    request = request_of(*pictures, question, regions_of(ignore), depth)
    eyes = None if reviewer is None else _eyes(reviewer)

    measured = measure_request(request)
    result = decide(measured.result)
    if eyes and can_use_a_look(result):
        result = _looked_at(result, request, eyes)
    return result.drawn_by(lambda: Image.fromarray(measured.draw(result)))


def measure_request(
    request: Request, on_classic: Callable[[classic.Comparison], None] | None = None
) -> Measured:
    """`on_classic` gets the classic comparison, in another thread, while the layout is being measured."""
    reference = reference_at(request.reference, request.reference_sha256)
    # The classic half and the layout half need nothing of each other, and mostly release the GIL.
    with ThreadPoolExecutor(1) as beside:
        reference_study = beside.submit(reference.study)
        render = read_photo(request.render)
        photos = reference.photo(), render
        ignored = ignore_mask(request.ignore)
        classic_half = beside.submit(_classic_numbers, reference, render.pixels, on_classic)
        render_study = study(render.pixels)
        maps, map_warnings = _maps(request, render_study)
        depth_half = beside.submit(_depth_ssim, maps, render.pixels)
        studies = reference_study.result(), render_study
        keep_furniture = "furniture" in request.question.keep
        measurement = measure(*studies, ignore=ignored, keep_furniture=keep_furniture, depth=maps)
        result = _result(request, measurement, *classic_half.result(), depth_half.result())

    warnings = [*photos[0].warnings, *render.warnings, *mask_warnings(request.ignore), *map_warnings]
    several = (
        Finding(
            "several_frames",
            severity=DOUBTFUL,
            text=f"The {name} has {picture.frames} frames or pages, and only the first was judged.",
        )
        for name, picture in zip(("photo", "render"), photos, strict=True)
        if picture.frames > 1
    )
    result = replace(
        result,
        findings=(*several, *result.findings),
        unedited=result.unedited and render.frames == 1,
        warnings=(*result.warnings, *dict.fromkeys(warnings)),
    )
    return Measured(result, *studies, measurement, maps)


def _result(
    request: Request,
    measurement: Measurement,
    ssim: float,
    edge_iou: float,
    changed: float,
    depth_ssim: float | None,
) -> Result:
    question, framing = request.question, measurement.framing
    left_out = (
        measured_words.warning(part, getattr(request, part.side).name) for part in measurement.left_out
    )
    first, second, third = (tuple(row) for row in measurement.homography.round(6).tolist())
    return Result(
        id=request.render.path.stem if request.render.path else "render",
        reference=str(request.reference.path) if request.reference.path else None,
        render=str(request.render.path) if request.render.path else None,
        findings=tuple(map(_worded, measurement.findings)),
        layout_verdict=verdict_of(measurement.score),
        layout_score=round(float(measurement.score), 4),
        framing=Framing(framing.kind, round(float(framing.scale), 3), round(float(framing.visible_share), 3)),
        alignment=(first, second, third),
        drift=measurement.drift and round(measurement.drift, 4),
        verified_share=measurement.verified_share and round(measurement.verified_share, 3),
        unedited=measurement.unedited,
        warnings=tuple(dict.fromkeys(left_out)),
        evidence=("image",) if depth_ssim is None else ("image", "depth"),
        basis="pictures only" if depth_ssim is None else "pictures and depth",
        ssim_score=round(ssim, 4),
        ssim_rating=interpret_ssim(ssim),
        ssim_verdict="PASS" if (ssim if depth_ssim is None else depth_ssim) >= question.threshold else "FAIL",
        depth_ssim=None if depth_ssim is None else round(depth_ssim, 4),
        edge_iou=round(edge_iou, 4),
        edge_rating=rate_edges(edge_iou),
        pixels_changed_pct=round(100 * changed, 1),
        profile=question.profile,
        keep=question.keep,
        keep_furniture="furniture" in question.keep,
        ignore=request.ignore_as_json,
        mask_sha256=question.ignored_masks,
        gate=question.gate,
        threshold=question.threshold,
        threshold_given=question.threshold_given,
        require_review=question.require_review,
        reference_sha256=request.reference_sha256,
        render_sha256=request.render_sha256,
    )


def _worded(finding: Finding) -> Finding:
    """With its sentence, and with plain, short numbers in place of NumPy's."""

    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        return round(float(value), 4) if isinstance(value, Real) and not isinstance(value, int) else value

    fields = {name: plain(value) for name, value in asdict(finding).items()}
    return replace(finding, **{**fields, "text": measured_words.sentence(finding)})


def _classic_numbers(
    reference: Reference, render: Pixels, on_classic: Callable[[classic.Comparison], None] | None
) -> tuple[float, float, float]:
    comparison = classic.compare(reference.layers((render.shape[1], render.shape[0])), classic.layers(render))
    if on_classic:
        on_classic(comparison)
    return comparison.ssim, comparison.edge_iou, comparison.changed_share


def _depth_request(
    reference: "PictureInput | None", render: "PictureInput | None", near: Literal["high", "low"] | None
) -> DepthRequest | None:
    if reference is None and render is None:
        return None
    if reference is None or render is None:
        raise InputError("depth needs a map of each picture: pass both reference_depth and render_depth")
    return DepthRequest(
        (source_of(reference, "reference_depth"), source_of(render, "render_depth")), near=near
    )


def _maps(request: Request, render: Study) -> tuple["Maps | None", list[str]]:
    """Here and below, modules are loaded only for a pair that needs them."""
    if request.depth is None:
        return None, []
    from validate_layout.measure.depth.pair_maps import read_maps

    try:
        return read_maps(request.depth)
    except InputError as error:
        if not is_blank(render):
            raise
        return None, [str(error)]  # a blank render has a blank map, and its verdict needs none


def _depth_ssim(maps: "Maps | None", render: Pixels) -> float | None:
    if maps is None:
        return None
    from validate_layout.measure.depth.ssim import depth_ssim

    return float(depth_ssim(*maps, (render.shape[1], render.shape[0])))


def _eyes(reviewer: "str | Reviewer") -> "Eyes":
    from validate_layout.common.fal import Account
    from validate_layout.look.reviewers import eyes_of

    return eyes_of(reviewer, Account(tell=lambda _: None))


def _looked_at(result: Result, request: Request, eyes: "Eyes") -> Result:
    from validate_layout.look.ask import ask

    photo = reference_at(request.reference, request.reference_sha256).photo()
    try:
        review = ask(
            eyes, photo.pixels, read_photo(request.render).pixels, result, ignore_mask(request.ignore)
        )
    except Exception as error:  # a caller's function may raise anything
        warning = f"no review, so the measured verdict stands: {describe(error)}"
        return replace(result, warnings=(*result.warnings, warning))
    return decide(result, [review.stamped()])
