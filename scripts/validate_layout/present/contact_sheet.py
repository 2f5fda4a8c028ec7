"""One picture on which to choose a room for each render that matches none."""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from validate_layout.common.arrays import Pixels
from validate_layout.verdict.findings_picture import INK, MARGIN, PAPER, ROW, wrapped

TILE, COLUMNS = (360, 260), 4


def thumbnail(pixels: Pixels) -> Image.Image:
    return ImageOps.contain(Image.fromarray(pixels), TILE)


def draw_contact_sheet(photos: Mapping[str, Image.Image], renders: Mapping[str, Image.Image]) -> Pixels:
    """Both are thumbnails, by their names."""
    groups = {"Photos": photos, "Which of them is each render of?": renders}
    columns = min(max(len(photos), len(renders), 2), COLUMNS)
    wide, high = TILE[0] + MARGIN, TILE[1] + 2 * ROW
    rows = [-(-len(tiles) // columns) for tiles in groups.values()]
    page = Image.new("RGB", (columns * wide + MARGIN, sum(rows) * high + 2 * (ROW + MARGIN) + MARGIN), PAPER)
    pen, font, top = ImageDraw.Draw(page), ImageFont.load_default(16), MARGIN
    for (title, tiles), count in zip(groups.items(), rows, strict=True):
        pen.text((MARGIN, top), title, INK, ImageFont.load_default(24))
        top += ROW + MARGIN
        for index, (name, tile) in enumerate(tiles.items()):
            left, upper = MARGIN + index % columns * wide, top + index // columns * high
            page.paste(tile, (left, upper))
            pen.text((left, upper + tile.height + 4), "\n".join(wrapped(name, font, TILE[0])[:2]), INK, font)
        top += count * high
    return np.asarray(page)
