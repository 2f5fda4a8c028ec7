import hashlib
import io
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image

from tests.common.test_pictures import CLEAN, SRGB, distance, encoded
from tests.fal.stand_in import box_depth
from tests.paths import SCRIPTS
from validate_layout import InputError
from validate_layout.common.pictures import frame_count, read_photo, read_stored
from validate_layout.common.sources import source_of
from validate_layout.measure.depth.file import read_depth

OTHER = CLEAN.rotate(180)


def photo_of(given):
    return read_photo(source_of(given, "the render"))


def turned_and_profiled(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    swapped = SRGB.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    image = CLEAN.copy()
    if kind != "JPEG":
        image.putalpha(CLEAN.getchannel("G"))
    return encoded(image, kind, exif=exif.tobytes(), icc_profile=swapped)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_every_form_gives_the_pixels_of_the_file(tmp_path, kind):
    data = turned_and_profiled(kind)
    (tmp_path / "a").write_bytes(data)
    expected = read_photo(tmp_path / "a").pixels
    assert expected.shape == (120, 80, 3)
    image = Image.open(io.BytesIO(data))
    for given in (str(tmp_path / "a"), data, memoryview(data), io.BytesIO(data), image, image, expected):
        assert np.array_equal(photo_of(given).pixels, expected)


def test_the_callers_objects_stay_as_they_were():
    file = io.BytesIO()
    CLEAN.save(file, "PNG")
    end = file.tell()
    assert distance(photo_of(file), CLEAN) == 0
    assert (file.closed, file.tell()) == (False, end)
    array = np.array(CLEAN)
    photo_of(array).pixels[:] = 0
    assert np.array_equal(array, np.asarray(CLEAN))


def test_threads_may_share_an_image_that_is_not_loaded_yet():
    data = turned_and_profiled("JPEG")
    image, filters = Image.open(io.BytesIO(data)), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        photos = list(pool.map(photo_of, [image, data] * 8))
    assert all(np.array_equal(photo.pixels, photos[1].pixels) for photo in photos)
    assert warnings.filters == filters


def closed_image():
    with Image.open(io.BytesIO(encoded(CLEAN, "PNG"))) as image:
        image.close()
    return image


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("https://example.com/a.png", "download it"),
        ("data:image/png;base64,AAAA", "decode it"),
        ("A" * 9000, "no path"),
        (io.StringIO("a"), '"rb"'),
        (None, "None is no picture; pass a path"),
        ([[0, 1]], "list is no picture"),
        (np.zeros((80, 80, 3)), "float64 .* uint8"),
        (np.zeros((3, 80, 80), np.uint8), r"\(height, width, 3\)"),
        (closed_image(), "closed"),
        (b"", "empty"),
    ],
    ids=range(10),
)
def test_what_is_no_picture_is_told_what_to_pass(given, advice):
    with pytest.raises(InputError, match=f"^the render: .*{advice}"):
        photo_of(given)


def test_the_hash_follows_the_content(tmp_path):
    def digest(given):
        return source_of(given, "").sha256()

    (tmp_path / "a").write_bytes(b"abc")
    assert digest(tmp_path / "a") == digest(io.BytesIO(b"abc")) == hashlib.sha256(b"abc").hexdigest()
    pixels = np.asarray(CLEAN)
    assert digest(pixels) == digest(CLEAN) == digest(np.asfortranarray(pixels))
    red, blue = (Image.new("RGB", (9, 9), colour).quantize() for colour in ("red", "blue"))
    assert len({*map(digest, (pixels, pixels.reshape(120, 80, 3), OTHER, red, blue))}) == 5


def test_a_depth_map_reads_alike_in_every_form():
    values = np.asarray(box_depth())
    image, saved = Image.fromarray(values), io.BytesIO()
    np.save(saved, values)
    maps = [read_depth(source_of(given, "")) for given in (values, image, encoded(image, "PNG"), saved)]
    assert all(np.array_equal(depth.nearness, maps[0].nearness) for depth in maps)


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG", "TIFF", "AVIF"])
def test_only_the_first_frame_is_read_and_that_is_said(kind):
    data = encoded(CLEAN, kind, save_all=True, append_images=[OTHER])
    for given in (data, Image.open(io.BytesIO(data))):
        photo = photo_of(given)
        assert (photo.frames, distance(photo, CLEAN) < 8) == (2, True)
        assert photo.remarks[0].startswith("only frame 1 of 2 was judged")


def tiff(*pages, **options):
    data = io.BytesIO()
    with tifffile.TiffWriter(data) as writer:
        for values, subfile_type in pages:
            writer.write(values, subfiletype=subfile_type, metadata=None, **options)
    return data.getvalue()


def test_extra_images_of_one_photo_are_no_frames():
    pixels = np.asarray(CLEAN)
    files = [encoded(CLEAN, kind, save_all=True, append_images=[OTHER]) for kind in ("MPO", "HEIF")]
    for data in (*files, tiff((pixels, 0), (pixels[::2, ::2], 1))):
        for given in (data, Image.open(io.BytesIO(data))):
            photo = photo_of(given)
            assert (photo.frames, photo.remarks, distance(photo, CLEAN) < 3) == (1, (), True)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("planes", ["contig", "separate"])
@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535), ("f2", 1), ("f4", 1), ("f8", 255)])
def test_deep_colour_tiffs_read(dtype, white, planes, compression):
    values = (np.asarray(CLEAN) * (white / 255)).astype(dtype)
    values = np.moveaxis(values, 2, 0) if planes == "separate" else values
    options = {"photometric": "rgb", "planarconfig": planes, "compression": compression}
    assert distance(photo_of(tiff((values, 0), **options)), CLEAN) == 0
    assert frame_count(source_of(tiff((values, 0), (values, 0), **options), "")) == 2


def test_a_float_tiff_is_turned_upright_and_an_unknown_kind_is_not_called_damaged():
    values = np.asarray(CLEAN, np.float32) / 255
    turned = tiff((values, 0), photometric="rgb", extratags=[(274, "H", 1, 3)])
    assert distance(photo_of(turned), OTHER) == 0
    with pytest.raises(InputError, match="not supported; save it as PNG"):
        photo_of(tiff((values.astype(np.int32), 0), photometric="rgb"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "HEIF"])
def test_pillows_limit_on_size_is_not_ours(monkeypatch, kind):
    data = encoded(CLEAN, kind)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    monkeypatch.setattr("validate_layout.common.pictures._STRIP_PIXELS", 900)
    assert read_stored(source_of(data, "")).shape == (80, 120, 4)


def test_reading_changes_no_setting_and_prints_nothing(tmp_path):
    pillow_heif.from_pillow(CLEAN).save(tmp_path / "a.heic")
    CLEAN.save(tmp_path / "odd.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x09\0")
    code = """if True:
        import sys, warnings
        from validate_layout.common.sources import source_of
        assert not {"numpy", "PIL"} & set(sys.modules)
        import numpy
        from PIL import Image
        state = lambda: (Image.MAX_IMAGE_PIXELS, list(warnings.filters), "HEIF" in Image.OPEN)
        before = state()
        from validate_layout.common.pictures import read_photo
        for name in sys.argv[1:]:
            read_photo(source_of(name, ""))
        assert state() == before
    """
    done = subprocess.run([sys.executable, "-c", code, *tmp_path.iterdir()], cwd=SCRIPTS, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
