"""Draws the manual's picture from the bundled sample: python -m evals.fix.picture samples docs/fix.jpg"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.segmentation import find_boundaries

from validate_layout import check
from validate_layout.common.pictures import read_photo
from validate_layout.measure.field import grown

PANEL, GAP, HEAD = (480, 320), 8, 34


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    photo, render = (read_photo(args.samples / name).pixels for name in ("room.jpg", "window_gone.jpg"))
    result = check(photo, render)
    remedy = result.remedy()
    if remedy.draft is None or remedy.mask is None:
        raise SystemExit(remedy.advice)
    marked = np.array(render)
    marked[grown(find_boundaries(np.pad(np.asarray(remedy.mask), 1))[1:-1, 1:-1], 2)] = (210, 30, 30)
    panels = {
        "The photo": photo,
        "The render, with the fault's mask": marked,
        "The draft": np.asarray(remedy.draft),
    }
    sheet = Image.new("RGB", (3 * PANEL[0] + 4 * GAP, HEAD + PANEL[1] + GAP), "white")
    for number, (title, pixels) in enumerate(panels.items()):
        left = GAP + number * (PANEL[0] + GAP)
        ImageDraw.Draw(sheet).text((left, 7), title, "black", ImageFont.load_default(18))
        sheet.paste(Image.fromarray(pixels).resize(PANEL, Image.Resampling.LANCZOS), (left, HEAD))
    sheet.save(args.out, quality=88, optimize=True)


if __name__ == "__main__":
    main()
