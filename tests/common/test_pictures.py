import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from validate_layout import InputError
from validate_layout.common import pictures
from validate_layout.common.pictures import encode_png, open_picture, read_photo, read_stored

pillow_heif.register_heif_opener()

_RAMP = Image.linear_gradient("L").resize((120, 80))
CLEAN = Image.merge(
    "RGB", [_RAMP, Image.radial_gradient("L").resize((120, 80)), _RAMP.rotate(30, fillcolor=90)]
)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def encoded(image, kind, **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


@pytest.fixture
def holding(tmp_path):
    def write(data):
        path = tmp_path / "客厅 é.png"  # whatever is inside
        path.write_bytes(data)
        return path

    return write


def distance(photo, image):
    return np.abs(photo.pixels.astype(int) - np.asarray(image.convert("RGB"))).mean()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, "RGB") for kind in ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")]
    + [
        ("JPEG", "CMYK"),
        ("TIFF", "CMYK"),
        ("PNG", "L"),
        ("PNG", "LA"),
        ("PNG", "P"),
        ("PNG", "RGBA"),
        ("PNG", "1"),
    ],
)
def test_each_format_and_mode_is_known_by_content(holding, kind, mode):
    image = CLEAN.convert(mode)
    assert (
        distance(
            read_photo(holding(encoded(image, kind, quality=95) if kind != "TIFF" else encoded(image, kind))),
            image,
        )
        < 3
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", [2, 3, 5, 6, 8])
def test_a_photo_is_turned_upright_once(holding, kind, orientation):
    stored = CLEAN.copy()
    stored.getexif()[0x0112] = orientation
    photo = read_photo(holding(encoded(CLEAN, kind, exif=stored.getexif().tobytes())))
    assert distance(photo, ImageOps.exif_transpose(stored)) < 5


@pytest.mark.parametrize(("suffix", "dtype", "white"), [(".png", np.uint16, 65535), (".tif", np.float32, 1)])
def test_deep_grey_is_scaled_and_not_clipped(holding, suffix, dtype, white):
    values = (np.asarray(_RAMP) / 255 * white).astype(dtype)
    path = holding(cv2.imencode(suffix, values)[1].tobytes())
    assert distance(read_photo(path), _RAMP) == 0
    assert (np.asarray(open_picture(path)) == values).all()


def test_transparency_is_white_in_a_photo_and_kept_when_stored(holding):
    path = holding(encoded(Image.new("RGBA", (64, 64), (9, 8, 7, 0)), "PNG"))
    assert read_photo(path).pixels[0, 0].tolist() == [255, 255, 255]
    assert read_stored(path)[0, 0].tolist() == [9, 8, 7, 0]


def test_a_colour_profile_is_applied_unless_it_is_srgb_or_broken(holding):
    swapped = SRGB.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    red, green, blue = CLEAN.split()
    assert (
        distance(
            read_photo(holding(encoded(CLEAN, "PNG", icc_profile=swapped))),
            Image.merge("RGB", [green, red, blue]),
        )
        < 1
    )
    assert distance(read_photo(holding(encoded(CLEAN, "PNG", icc_profile=SRGB))), CLEAN) == 0
    photo = read_photo(holding(encoded(CLEAN, "PNG", icc_profile=b"broken")))
    assert distance(photo, CLEAN) == 0 and "colour profile" in photo.remarks[0]


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"


BAD = {
    "the file is empty": b"",
    "error page": b"\n<!DOCTYPE html>",
    "Git LFS": b"version https://git-lfs.github.com/spec/v1",
    "too small": encoded(CLEAN.resize((500, 63)), "PNG"),
    "too large .* 20000x15000": png_header(20000, 15000),
    "too large .* 90000x90000": png_header(90000, 90000),
    **{
        f"the {kind} data is cut off": encoded(CLEAN, kind)[:-200]
        for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF")
    },
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_named_with_its_cause(holding, cause):
    with pytest.raises(InputError, match=f"é.png: .*{cause}"):
        read_photo(holding(BAD[cause]))


def test_a_200_megapixel_photo_is_within_the_limit(holding):
    assert pictures.picture_size(holding(png_header(16320, 12240))) == (16320, 12240)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_huge_photo_is_reduced_with_a_warning(holding, monkeypatch, kind):
    monkeypatch.setattr(pictures, "MAX_PHOTO_PIXELS", 3000)
    monkeypatch.setattr(pictures, "_STRIP_PIXELS", 900)
    photo = read_photo(holding(encoded(CLEAN, kind)))
    assert distance(photo, CLEAN.reduce(2)) < 3 and "reduced" in photo.remarks[0]


@given(st.integers(1, 700), st.sampled_from([1, 3, 900]), st.sampled_from([(), (3,), (4,)]))
def test_a_written_png_reads_back_the_same(height, width, channels):
    pixels = np.random.default_rng(height).integers(0, 256, (height, width, *channels), dtype=np.uint8)[
        :, ::-1
    ]
    data = encode_png(pixels)
    Image.open(io.BytesIO(data)).verify()
    assert (np.asarray(Image.open(io.BytesIO(data))) == pixels).all()
