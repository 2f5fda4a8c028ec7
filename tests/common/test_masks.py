import cv2
import numpy as np
import pytest

from tests.paths import SAMPLES
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_photo
from validate_layout.common.sources import source_of
from validate_layout.measure.masks import read_mask
from validate_layout.model.region import Region

WHITE, BLACK, CLEAR = (255, 255, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)
PHOTO = np.dstack([np.random.default_rng(0).integers(0, 256, (100, 100, 3)), np.full((100, 100), 255)])


def mask(window, rest, clear_corner=False):
    pixels = np.empty((100, 100, 4), np.uint8)
    pixels[:] = rest
    pixels[20:60, 10:35] = window
    if clear_corner:
        pixels[95:, 95:] = CLEAR
    return source_of(pixels, "window.png")


@pytest.mark.parametrize(
    "given",
    [
        mask(WHITE, BLACK),
        mask(WHITE, CLEAR),
        mask(WHITE, BLACK, clear_corner=True),
        mask(CLEAR, WHITE),
        mask(CLEAR, BLACK),
        mask(CLEAR, PHOTO),
        mask((255, 255, 255, 0), BLACK),
    ],
)
def test_white_and_transparent_both_mark_what_may_change(given):
    assert read_mask(given) == (Region.of_boxes([(0.1, 0.2, 0.35, 0.6)]), [])


@pytest.mark.parametrize("given", [mask(BLACK, WHITE), mask(BLACK, CLEAR), mask(PHOTO[20:60, 10:35], CLEAR)])
def test_a_mask_that_frees_most_of_the_picture_gets_a_warning(given):
    _, (warning,) = read_mask(given)
    assert warning.startswith("this mask frees 90%")


@pytest.mark.parametrize(("colour", "cause"), [(BLACK, "no white"), (WHITE, "all white"), (CLEAR, "all tra")])
def test_a_plain_mask_is_refused(colour, cause):
    with pytest.raises(InputError, match=cause):
        read_mask(mask(colour, colour))


def test_a_close_call_between_white_and_transparent_gets_a_warning():
    pixels = np.zeros((100, 100, 4), np.uint8)
    pixels[:60] = WHITE
    _, (warning,) = read_mask(source_of(pixels, "floor.png"))
    assert "the smaller part (40%) was freed" in warning


def with_an_oval(picture):
    return cv2.ellipse(np.ascontiguousarray(picture), (350, 380), (200, 90), 0, 0, 360, (255,) * 3, -1)


@pytest.mark.parametrize("is_grey", [False, True])
@pytest.mark.parametrize("paint", [with_an_oval, np.array])
def test_a_photo_is_refused(paint, is_grey):
    photo = read_photo(SAMPLES / "room.jpg").pixels
    with pytest.raises(InputError, match="^mask.jpg: this is a photo and no mask"):
        read_mask(source_of(paint(photo[..., 1] if is_grey else photo), "mask.jpg"))


@pytest.mark.parametrize("softness", [1, 10, 40])
def test_a_soft_edge_does_not_make_a_mask_a_photo(softness):
    soft = cv2.GaussianBlur(with_an_oval(np.zeros((512, 768), np.uint8)), (0, 0), softness)
    region, _ = read_mask(source_of(cv2.imencode(".jpg", soft)[1].tobytes(), "mask.jpg"))
    assert region.holds((0.3, 0.65, 0.6, 0.85)) and not region.share_of((0, 0, 1, 0.5))
