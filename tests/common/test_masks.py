import numpy as np
import pytest

from validate_layout import InputError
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
    assert warning.startswith("window.png: this mask frees 90%")


@pytest.mark.parametrize(("colour", "cause"), [(BLACK, "no white"), (WHITE, "all white"), (CLEAR, "all tra")])
def test_a_plain_mask_is_refused(colour, cause):
    with pytest.raises(InputError, match=cause):
        read_mask(mask(colour, colour))


def test_a_close_call_between_white_and_transparent_gets_a_warning():
    pixels = np.zeros((100, 100, 4), np.uint8)
    pixels[:60] = WHITE
    _, (warning,) = read_mask(source_of(pixels, "floor.png"))
    assert "the smaller part (40%) was freed" in warning
