"""The render with its faults undone: a window or door brought back from the photo, or painted out."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np
from PIL import Image

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import Box, same_place
from validate_layout.fix.extent import Surroundings, in_lab
from validate_layout.fix.outline import outline
from validate_layout.fix.places import Place, mask_over
from validate_layout.fix.wall import SILL, TRIM, Wall, inside
from validate_layout.measure.align.transform import pulled_back
from validate_layout.measure.field import grown
from validate_layout.model.finding import DAMNING, Finding
from validate_layout.model.measurement import Matrix
from validate_layout.verdict.cause import MARGIN

WORKING_SIDE = 1024  # places are studied at this size, and pasted at the render's own
SLACK = {"seen": 25, "measured": 45}  # how far a box may be off, in pixels at that size
MOST_GAIN = 1.7  # beyond it the render has another time of day, and the photo's daylight would not suit it
LEAST_CHROMA = 1.0  # in Lab; a reference with less is a drawing or a bare model

_OPENINGS = ("window", "door", "opening", "bright_opening", "tall_outline")  # as a look or measuring says


class NoDraft(Exception):
    """Why a draft would not look right."""


def draft_of(
    photo: Pixels, render: Pixels, alignment: Matrix, places: Sequence[Place]
) -> tuple[Pixels, list[Box]]:
    """The draft, and boxes round what it touched. All faults are undone, or it raises NoDraft."""
    faults = [place.fault for place in places]
    if not _are_sure(faults):
        raise NoDraft("it is not sure what changed there, which a look would settle")
    if not all((fault.element or fault.shape) in _OPENINGS for fault in faults):
        raise NoDraft(
            "only a window or a door can be mended without an image model, and one fault is neither"
        )
    canvas = _Canvas(photo, render, alignment)
    # What goes comes first, since what comes back may overlap its place.
    for place in sorted(places, key=lambda place: place.wanted is not None):
        canvas.mend(place)
    return np.asarray(canvas.picture), canvas.touched


def reverted(
    photo: Pixels, render: Pixels, alignment: Matrix, places: Sequence[Place], surroundings: Surroundings
) -> tuple[Pixels, list[Box]] | None:
    """A draft with each fault's whole place taken from the photo, and those places. Only for local edits."""
    if not _are_sure([place.fault for place in places]):
        return None
    edits = [surroundings.local_edit(place.boxes) for place in places]
    if not all(edits):
        return None
    boxes = [box for edit in edits for box in edit or ()]
    canvas = _Canvas(photo, render, alignment)
    canvas.revert(boxes)
    return np.asarray(canvas.picture), boxes


def _are_sure(faults: Sequence[Finding]) -> bool:
    """Measuring boxes a moved or resized opening in pieces, and only a whole one can be cut out."""
    measured = [fault for fault in faults if fault.source == "measured"]
    return (
        all(fault.severity >= DAMNING for fault in faults)
        and all(fault.change in ("removed", "added") for fault in measured)
        and not any(same_place(one.box, other.box) for one, other in combinations(measured, 2))
    )


class _Canvas:
    def __init__(self, photo: Pixels, render: Pixels, alignment: Matrix) -> None:
        self.picture = Image.fromarray(render)
        self.touched: list[Box] = []
        factor = WORKING_SIDE / max(render.shape)
        self._size = max(round(render.shape[1] * factor), 2), max(round(render.shape[0] * factor), 2)
        self._photo, self._to_photo = photo, np.linalg.pinv(np.array(alignment))
        aligned, self._covered = self._photo_at(self._size)
        self._photo_lab = in_lab(aligned)
        self._gain = _gain(aligned[self._covered], self._small()[self._covered])

    def mend(self, place: Place) -> None:
        fault, shape = place.fault, self._covered.shape
        wanted = place.wanted and _outline(self._photo_lab, place.wanted, fault, "photo")
        unwanted = place.unwanted and _outline(in_lab(self._small()), place.unwanted, fault, "render")
        reach = TRIM if fault.change == "replaced" else SILL
        if wanted is not None and unwanted is not None and abs(wanted - unwanted).max() <= reach:
            # One takes the other's place, and its unbroken outline shows that nothing stands before it.
            self._put_back(inside(wanted, shape) | inside(unwanted, shape))
            return
        if unwanted is not None and (
            wanted is None or (grown(inside(unwanted, shape), -2) & ~inside(wanted, shape)).any()
        ):
            self._paint_out(self._wall(unwanted, fault))
        if wanted is not None:
            wall = self._wall(wanted, fault)
            in_front = wall.in_front()
            # Without a look, what overlaps the place may be the same opening, moved along the wall.
            if in_front is None or (fault.source == "measured" and not wall.is_empty()):
                raise NoDraft("something else in the render is in the way")
            self._put_back(wall.place & ~in_front)

    def revert(self, boxes: Sequence[Box]) -> None:
        where = mask_over(boxes, self._size, MARGIN * 3 / 8)  # to the middle of the edit's rim
        # On a plain wall even a slight tint would show as a seam.
        rim = where & ~grown(where, -3)
        tint = np.median(self._small()[rim] - self._photo_at(self._size)[0][rim].astype(int), axis=0)
        patch = cv2.add(self._photo_at(self.picture.size)[0], (*tint.tolist(), 0))
        self._paste(Image.fromarray(patch), where)

    def _put_back(self, where: Mask) -> None:
        if (where & ~self._covered).sum() > 0.01 * where.sum():
            raise NoDraft("the render shows more of that place than the photo does")
        if np.linalg.norm(self._photo_lab[..., 1:], axis=2).mean() < LEAST_CHROMA:
            raise NoDraft("the reference has no colour")
        if abs(np.log(self._gain)).max() > np.log(MOST_GAIN):
            raise NoDraft("the render's light is too unlike the photo's")
        # The brightest parts are daylight, which the room's lamps tint less.
        levels = np.linspace(0, 1, 256)[:, None]
        curve = levels * (self._gain + (1 - self._gain) * levels**4 / 2)
        table = (255 * curve.clip(0, 1)).round().astype(np.uint8)
        patch = cv2.LUT(self._photo_at(self.picture.size)[0], table[None])
        self._paste(Image.fromarray(patch), where)

    def _paint_out(self, wall: Wall) -> None:
        if (bare := wall.bare()) is None:
            raise NoDraft("the wall there is not plain and clear")
        fill, hole = bare
        pixels = cv2.convertScaleAbs(cv2.cvtColor(fill.astype(np.float32), cv2.COLOR_Lab2RGB), alpha=255)
        self._paste(Image.fromarray(pixels).resize(self.picture.size), hole)

    def _paste(self, patch: Image.Image, where: Mask) -> None:
        alpha = Image.fromarray(cv2.GaussianBlur(where.astype(np.uint8) * 255, (0, 0), 0.8))
        alpha = alpha.resize(self.picture.size, Image.Resampling.BILINEAR)
        self.picture.paste(patch, mask=alpha)
        self.touched.append(tuple(np.divide(alpha.getbbox() or (0, 0, 0, 0), alpha.size * 2)))

    def _wall(self, corners: Floats, fault: Finding) -> Wall:
        return Wall(in_lab(self._small()), corners, is_a_door=_is_a_door(fault))

    def _small(self) -> Pixels:
        return np.asarray(self.picture.resize(self._size))

    def _photo_at(self, size: tuple[int, int]) -> tuple[Pixels, Mask]:
        """In the render's frame. Warping takes no averages, so a much larger photo is reduced first."""
        photo = Image.fromarray(self._photo)
        photo.thumbnail((round(1.5 * max(size)),) * 2)
        return pulled_back(np.asarray(photo), self._to_photo, size)


def _outline(lab: Floats, box: Box, fault: Finding, picture: str) -> Floats:
    corners = outline(lab, box, SLACK[fault.source], on_the_floor=_is_a_door(fault))
    if corners is None:
        raise NoDraft(f"the {picture} shows no clear outline of the {fault.name or 'opening'}")
    return corners


def _is_a_door(fault: Finding) -> bool:
    return fault.element in ("door", "opening") or fault.shape == "tall_outline"


def _gain(photo: Pixels, render: Pixels) -> Floats:
    """The render's light over the photo's, by what is nearest to white in both: new paint is no new light."""
    whiteness = np.minimum(photo, render).min(axis=1)
    whitest = whiteness >= np.quantile(whiteness, 0.93)
    return np.median((render[whitest] + 1.0) / (photo[whitest] + 1.0), axis=0)
