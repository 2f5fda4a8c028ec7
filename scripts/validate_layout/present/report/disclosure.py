"""A render with the words "Virtually staged" burnt in."""

import io

from PIL import Image, ImageDraw, ImageFont

LABEL = "Virtually staged"
COMMENT = b"Virtually staged. Labelled by validate-layout."  # by which we know our own copies
_LETTER_SHARE = 0.04  # of the longer side, so that it can be read in a listing's thumbnail


def labelled_jpeg(render: Image.Image) -> bytes:
    """At the render's own size, and without its metadata."""
    size = max(min(round(_LETTER_SHARE * max(render.size)), render.width // 11, render.height // 4), 6)
    copy = render.convert("RGB")
    pen, font = ImageDraw.Draw(copy, "RGBA"), ImageFont.load_default(size)
    left, bottom = size * 0.6, copy.height - size * 0.6
    plate = (left, bottom - size * 1.7, left + font.getlength(LABEL) + size * 1.2, bottom)
    pen.rounded_rectangle(plate, size * 0.2, fill=(0, 0, 0, 200))
    pen.text((left + size * 0.6, bottom - size * 0.87), LABEL, "white", font, anchor="lm")
    copy.save(data := io.BytesIO(), "JPEG", quality=95, subsampling=0, comment=COMMENT)
    return data.getvalue()
