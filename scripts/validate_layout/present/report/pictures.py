"""A saved result's two pictures, read again and lined up for a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, Box, area
from validate_layout.common.errors import InputError
from validate_layout.common.files import content_hash
from validate_layout.common.pictures import read_photo
from validate_layout.common.report.album import WIDEST, Album, Picture, fitted
from validate_layout.common.report.viewer import Mark, Overlay, Side, Viewer, edge_view
from validate_layout.measure.align.transform import from_box, project, pulled_back
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.frames import LEAST_SHARED, shared_view, trusted_alignment
from validate_layout.model.result import Result
from validate_layout.present.report.disclosure import Label, labelled

THUMBNAIL = (440, 330)
UNSEEN_DRIFT = 0.002  # of the picture's side: a pixel or two on a screen
_CORNERS = np.array([(0.0, 0.0), (1, 0), (0, 1), (1, 1)])


@dataclass(frozen=True)
class Shown:
    viewer: Viewer
    thumbnail: Picture | None


class Pictures:
    """Those of one page. Ask room by room: only the latest photo is kept."""

    def __init__(self, renders: int, *, with_findings: bool) -> None:
        self._album, self._with_findings = Album(renders), with_findings
        self._photo: tuple[str, Image.Image, Picture] | None = None

    def of(self, result: Result, label: Label | None = None) -> Shown:
        """Raises InputError where a file has changed since it was measured. A label goes on the render."""
        album = self._album
        album.begin_entry(3.75 if self._with_findings else 3)
        if self._photo and self._photo[0] == result.reference_sha256:
            album.again(self._photo[2])
        else:
            image = _fitted(measured_picture(result, "reference"))
            self._photo = result.reference_sha256, image, album.add(image)
        _, photo, before = self._photo
        render = _fitted(measured_picture(result, "render"))
        after = album.add(labelled(render, label) if label else render)
        findings = result.findings if self._with_findings else ()
        on_photo = _marks(findings, (finding.reference_box for finding in findings))
        on_render = _marks(findings, (finding.render_box for finding in findings))
        # A slider would show the render without its label.
        overlay = None if label else self._overlay(result, photo, render, after, findings)
        thumbnail = album.add(fitted(render, *THUMBNAIL), weight=0.25) if self._with_findings else None
        return Shown(Viewer(Side(before, on_photo), Side(after, on_render), overlay), thumbnail)

    def photo_thumbnail(self) -> Picture | None:
        return self._album.add(fitted(self._photo[1], *THUMBNAIL), weight=0.25) if self._photo else None

    def _overlay(
        self,
        result: Result,
        photo: Image.Image,
        render: Image.Image,
        whole: Picture,
        findings: Sequence[Finding],
    ) -> Overlay | None:
        if (alignment := trusted_alignment(result)) is None:
            return None
        homography = np.array(alignment, float)
        is_in_place = np.abs(project(homography, _CORNERS) - _CORNERS).max() < UNSEEN_DRIFT
        if is_in_place and result.framing.kind == "same":
            view, lined_up, after = WHOLE_PICTURE, render, whole.borrowed()
        else:
            view = shared_view(alignment)
            if area(view) < LEAST_SHARED:
                return None
            lined_up = _lined_up(render, homography, view, photo.width / photo.height)
            after = self._album.add(lined_up)
        edges = None
        if self._with_findings:
            part = photo.crop(tuple(np.multiply(view, photo.size * 2).round()))
            edges = self._album.add(edge_view(part, lined_up), exact=True, weight=0.5)
        marks = [Mark(number, f.box, tone_of(f)) for number, f in enumerate(findings, 1)]
        return Overlay(after, edges, view, marks)


def measured_picture(result: Result, role: str) -> Image.Image:
    """The "reference" or the "render". Refuses a file that has changed since."""
    path = Path(getattr(result, role))
    if content_hash(path) != getattr(result, f"{role}_sha256"):
        raise InputError.about(path, "has changed since it was measured; measure and review it again")
    return Image.fromarray(read_photo(path).pixels)


def tone_of(finding: Finding) -> str:
    return "bad" if finding.severity >= DAMNING else "doubt" if finding.severity >= DOUBTFUL else "note"


def _fitted(image: Image.Image) -> Image.Image:
    return fitted(image, WIDEST, WIDEST)


def _lined_up(render: Image.Image, homography: Floats, view: Box, photo_shape: float) -> Image.Image:
    left, top, right, bottom = view
    shape = photo_shape * (right - left) / (bottom - top)
    side = max(render.size)
    size = max(1, round(side * min(shape, 1))), max(1, round(side / max(shape, 1)))
    return Image.fromarray(pulled_back(np.asarray(render), homography @ from_box(view), size)[0])


def _marks(findings: Sequence[Finding], boxes: Iterable[Box | None]) -> list[Mark]:
    numbered = enumerate(zip(findings, boxes, strict=True), 1)
    return [Mark(number, box, tone_of(finding)) for number, (finding, box) in numbered if box]
