import cv2
import numpy as np
import pytest
from PIL import Image
from skimage.metrics import structural_similarity

from evals.rooms.draw import draw
from evals.rooms.samples import sample_rooms
from validate_layout.common.errors import InputError
from validate_layout.common.sources import source_of
from validate_layout.measure.depth.colours import colour_maps
from validate_layout.measure.depth.file import read_depth
from validate_layout.measure.depth.maps import read_maps
from validate_layout.measure.depth.ssim import depth_ssim, ranked_picture
from validate_layout.measure.depth.values import depth_map, ranks
from validate_layout.model.depth_request import DepthRequest

SIZE = (300, 200)
SHOT = draw(sample_rooms()["room"], SIZE)
METRES = SHOT.depth
MILLIMETRES = (METRES * 1000).astype(np.uint16)
DISPARITY = cv2.normalize(1 / METRES, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


def save(path, values):
    if path.suffix == ".npy":
        np.save(path, values)
    elif path.suffix == ".npz":
        np.savez(path, depth=values, confidence=values * 0)
    else:
        assert cv2.imwrite(
            str(path), values[..., [2, 1, 0, 3][: values.shape[2]]] if values.ndim == 3 else values
        )
    return path


def order_error(depth):
    return abs(ranks(depth.nearness) - ranks(-METRES))[depth.known].mean()


def rgb(values):
    return np.dstack([values] * 3)


ENCODINGS = {
    "bright.png": (DISPARITY, "high"),
    "dark.png": (255 - DISPARITY, "low"),
    "rgb.png": (rgb(DISPARITY), "high"),
    "rgb.jpg": (rgb(DISPARITY), "high"),
    "rgb.webp": (rgb(DISPARITY), "high"),
    "millimetres.png": (MILLIMETRES, "low"),
    "millimetres_as_rgb.png": (rgb(MILLIMETRES), "low"),
    "disparity16.png": (DISPARITY.astype(np.uint16) * 257, "high"),
    "metres.tiff": (METRES, "low"),
    "metres.npy": (METRES, "low"),
    "big_endian.npy": (METRES.astype(">f8"), "low"),
    "half.npy": (METRES.astype(np.float16), "low"),
    "batched.npy": (1 / METRES[None, None], "high"),
    "shifted.npy": (1 / METRES - 0.3, "high"),
    "negative.npy": (-METRES, "high"),
    "metres.npz": (METRES, "low"),
    "disparity.pfm": (1 / METRES, "high"),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_encoding_gives_the_same_order(tmp_path, name):
    values, near = ENCODINGS[name]
    depth = read_depth(save(tmp_path / name, values))
    assert (depth.near, depth.ambiguous) == (near, False)
    assert depth.known.all()
    assert order_error(depth) < 0.01


@pytest.mark.parametrize(
    "name",
    ["Spectral", "inferno", "magma", "viridis", "turbo", "jet", "rainbow", "inferno, red and blue swapped"],
)
@pytest.mark.parametrize(("suffix", "near"), [(".png", "high"), (".jpg", "low")])
def test_colour_maps_are_inverted(tmp_path, name, suffix, near):
    coloured = colour_maps()[name].round().astype(np.uint8)[DISPARITY if near == "high" else 255 - DISPARITY]
    depth = read_depth(save(tmp_path / f"depth{suffix}", coloured))
    assert depth.near == near
    assert name in depth.encoding
    assert order_error(depth) < 0.025


@pytest.mark.parametrize("name", ["Spectral", "RdYlBu", "rainbow", "jet", "plasma", "hot"])
def test_matplotlibs_own_colours_are_known(tmp_path, name):
    coloured = pytest.importorskip("matplotlib").colormaps[name](DISPARITY, bytes=True)
    assert order_error(read_depth(save(tmp_path / "depth.png", coloured))) < 0.015


HOLES = (
    cv2.dilate((np.random.default_rng(0).random(METRES.shape) < 0.002).view(np.uint8), np.ones((4, 4))) > 0
)


@pytest.mark.parametrize(
    ("name", "values", "mark"),
    [
        ("zero.png", MILLIMETRES, 0),
        ("saturated.png", MILLIMETRES, 65535),
        ("black.png", DISPARITY // 2 + 100, 0),
        ("nan.npy", METRES, np.nan),
        ("infinite.npy", METRES, np.inf),
        ("minus_one.npy", METRES, -1),
        ("clear.png", np.dstack([rgb(DISPARITY), np.full_like(DISPARITY, 255)]), 0),
        ("white.png", colour_maps()["turbo"].astype(np.uint8)[DISPARITY], 255),
    ],
)
def test_holes_are_marked_and_filled(tmp_path, name, values, mark):
    values = values.copy()
    values[HOLES] = mark
    depth = read_depth(save(tmp_path / name, values))
    assert np.array_equal(depth.known, ~HOLES)
    assert abs(ranks(depth.nearness) - ranks(-METRES))[HOLES].mean() < 0.03


def test_sky_at_zero_disparity_is_far_and_no_hole():
    depth = depth_map(np.where(SHOT.glass, 0, 1 / METRES))
    assert depth.known.all()
    assert depth.nearness[SHOT.glass].max() == 0


def test_an_ambiguous_map_says_so_until_told(tmp_path):
    path = save(tmp_path / "one_wall.png", np.tile(np.arange(20, 220, dtype=np.uint8), (100, 1)))
    files = (source_of(path, "a map"),) * 2
    remark, _ = read_maps(DepthRequest(files))[1]
    assert remark.about == "reference_depth" and "--depth-near" in remark.text
    assert read_maps(DepthRequest(files, near="low"))[1] == []
    high, low = read_depth(path, "high"), read_depth(path, "low")
    assert (high.nearness[0, -1], low.nearness[0, -1]) == (1, 0)


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("photo.png", SHOT.pixels, "neither grey nor"),
        ("grey_photo.png", SHOT.pixels[..., 1], "texture"),
        ("edges.png", cv2.Canny(SHOT.pixels, 50, 150), "not a depth map"),
        ("flat.png", np.full((50, 50), 128, np.uint8), "the same"),
        ("black.png", np.zeros((50, 50), np.uint8), "the same"),
        ("holes.npy", np.full((50, 50), np.nan), "holes"),
        ("tiny.png", DISPARITY[:6, :6], "too small"),
        ("video.npy", np.zeros((9, 20, 20)), "shape"),
        ("words.npy", np.full((20, 20), "a"), "an array of"),
        ("objects.npy", np.full((20, 20), None), "not numbers"),
    ],
)
def test_what_is_no_depth_map_is_refused(tmp_path, name, values, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_depth(save(tmp_path / name, values))


@pytest.mark.parametrize(
    "name", ["bright.png", "millimetres_as_rgb.png", "metres.npy", "metres.npz", "disparity.pfm"]
)
def test_a_cut_off_file_is_refused(tmp_path, capfd, name):
    path = save(tmp_path / name, ENCODINGS[name][0])
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match=f"{name}: .*cut off"):
        read_depth(path)
    assert capfd.readouterr().err == ""


def test_a_map_stored_on_its_side_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(DISPARITY)).save(tmp_path / "turned.png", exif=exif)
    assert order_error(read_depth(tmp_path / "turned.png")) < 0.01


def test_depth_ssim_is_that_of_the_ranks_whatever_the_encoding():
    other = depth_map(draw(sample_rooms()["window_gone"], (150, 100)).depth)
    size = (240, 180)
    expected = structural_similarity(ranked_picture(depth_map(METRES), size), ranked_picture(other, size))
    assert expected < 0.99
    for values in (METRES, 1 / METRES, np.log(METRES) * 7, MILLIMETRES):
        assert depth_ssim(depth_map(values), other, size) == pytest.approx(expected, abs=0.005)
    assert depth_ssim(depth_map(METRES), depth_map(1 / METRES), size) > 0.999


@pytest.mark.parametrize("levels", [2, 5, 300, 10**6])
@pytest.mark.parametrize("size", [(40, 30), (23, 17), (400, 310)])
def test_the_ranked_picture_equals_ranking_every_pixel(levels, size):
    depth = depth_map(np.random.default_rng(levels).integers(1, levels + 1, (30, 40)), "high")
    how = cv2.INTER_AREA if size[0] < 40 else cv2.INTER_LINEAR
    every_rank = ranks(cv2.resize(ranks(depth.nearness), size, interpolation=how))
    assert np.array_equal(ranked_picture(depth, size), np.rint(every_rank * 255))
