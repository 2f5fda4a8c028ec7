"""How far a fault reaches past its box: over a window's curtains, or to the rim of a local edit."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import Box
from validate_layout.fix.places import Place, mask_over
from validate_layout.measure.align.transform import pulled_back
from validate_layout.model.measurement import Matrix
from validate_layout.verdict.cause import MARGIN, MOST_OF_THE_ROOM

SIZE = (512, 512)  # both pictures are studied at this size, and lengths are its pixels
FOLD, DROP = 15, 61  # the least width and height of a curtain
FAINT = 1.5  # grey levels a pixel; a gentler slope is a wall's shading
PLEATED = 0.6  # the share of cloth that slopes sideways. A lone edge, such as a corner, gives far less
WIDEST = 0.5  # of the picture; wider pleats are slats or wallpaper
EDITED, UNSEEN = 8.0, 4.0  # in Lab: a difference that compression can't explain, and one that shows no seam
MOST_EDITED = 3  # times the fault's area; a larger edit is mostly one that was asked for


class Surroundings:
    """The two pictures in the render's frame. Without an alignment, they are taken to share it."""

    def __init__(self, photo: Pixels, render: Pixels, alignment: Matrix | None) -> None:
        photo, self._render = (np.asarray(Image.fromarray(one).resize(SIZE)) for one in (photo, render))
        self._photo, self._covered = pulled_back(photo, np.linalg.pinv(alignment or np.eye(3)), SIZE)

    def curtains(self, place: Place) -> list[Box]:
        """They come and go with their window, and a look boxes it without them."""
        if place.fault.element != "window":
            return []
        sides = ((self._photo, place.wanted), (self._render, place.unwanted))
        found = (
            patch for picture, box in sides if box for patch in _patches(_pleats(picture), [box], MARGIN / 2)
        )
        return [box for box in found if box[2] - box[0] < WIDEST]

    def local_edit(self, boxes: Sequence[Box]) -> list[Box] | None:
        """All that was edited at these boxes. None unless the render is still the photo all round it."""
        apart = np.linalg.norm(_blurred_lab(self._photo) - _blurred_lab(self._render), axis=2)
        # Closing joins the parts of one thing, and opening drops edges that were redrawn a pixel off.
        joined = cv2.morphologyEx((apart > EDITED).view(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
        edits = _patches(cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8)) > 0, boxes, 0)
        whole = mask_over([*boxes, *edits], SIZE, MARGIN / 2)
        most = MOST_EDITED * mask_over(boxes, SIZE, MARGIN / 2).mean()
        if not edits or whole.mean() > min(most, MOST_OF_THE_ROOM):
            return None
        rim = whole & ~mask_over([*boxes, *edits], SIZE, MARGIN / 4)
        is_seamless = np.quantile(apart[rim], 0.98) < UNSEEN
        return [*boxes, *edits] if is_seamless and self._covered[whole].mean() > 0.99 else None


def _pleats(picture: Pixels) -> Mask:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    down, across = np.abs(np.gradient(cv2.blur(grey, (1, FOLD))))  # folds survive that blur, and prints don't
    slopes_sideways = across > np.maximum(3 * down, FAINT)
    is_cloth = cv2.blur(slopes_sideways.astype(np.float32), (FOLD, FOLD)) > PLEATED
    return cv2.morphologyEx(is_cloth.view(np.uint8), cv2.MORPH_OPEN, np.ones((DROP, FOLD), np.uint8)) > 0


def _patches(mask: Mask, near: Sequence[Box], within: float) -> list[Box]:
    """A box round each piece of the mask that comes so close to one of these."""
    labels, _ = ndimage.label(mask)
    spans = ndimage.find_objects(labels)
    touching = (spans[label - 1] for label in np.unique(labels[mask & mask_over(near, SIZE, within)]))
    return [tuple(np.divide((x.start, y.start, x.stop, y.stop), SIZE * 2)) for y, x in touching]


def in_lab(picture: Pixels) -> Floats:
    return cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def _blurred_lab(picture: Pixels) -> Floats:
    return cv2.GaussianBlur(in_lab(picture), (0, 0), 3)
