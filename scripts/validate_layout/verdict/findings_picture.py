"""Photo and render in one frame, with the findings numbered on both."""

import unicodedata
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.boxes import Box
from validate_layout.measure.align.transform import pulled_back
from validate_layout.measure.field import resized, size_with_area
from validate_layout.measure.study import SHOWN_SIDE
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.frames import carried, inverse
from validate_layout.model.result import Result

Colour = tuple[int, int, int]
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

RED, AMBER, GREEN, BLUE = (205, 30, 30), (190, 110, 0), (20, 125, 60), (40, 100, 190)
KEY = (("note", BLUE), ("doubt", AMBER), ("fault", RED))
VERDICT_COLOURS = {"PASS": GREEN, "REVIEW": AMBER, "FAIL": RED}
INK, PAPER, OUT_OF_VIEW = (25, 25, 25), (255, 255, 255), (200, 200, 200)
MARGIN, ROW, BADGE = 12, 28, 12
NARROWEST, INSET = 900, (290, 200)
SAME, DIFFERENT = (20, 160, 70), (220, 40, 160)


def draw_findings(
    reference: Pixels,
    render: Pixels,
    result: Result,
    verified: Sequence[Sequence[float | None]] | None = None,
) -> Pixels:
    """The pictures may have any size. `verified` is a measurement's map, which a review makes needless."""
    reference, render = (
        resized(p, size_with_area(p.shape[1], p.shape[0], SHOWN_SIDE)) for p in (reference, render)
    )
    height, width = reference.shape[:2]
    font = ImageFont.load_default(18)
    page_width = max(2 * width + 3 * MARGIN, NARROWEST)
    inset = (
        None
        if verified is None or result.review
        else _verified_inset(reference, np.array(verified, np.float32))
    )
    text_left = MARGIN if inset is None else inset.width + 3 * MARGIN
    captions = [
        wrapped(finding.text, font, page_width - text_left - 2 * MARGIN - 2 * BADGE)
        for finding in result.findings
    ]
    top = 2 * ROW + 2 * MARGIN
    foot = max(ROW * sum(map(len, captions)), inset.height if inset else 0)
    page = Image.new("RGB", (page_width, top + height + 2 * MARGIN + foot), PAPER)
    pen = ImageDraw.Draw(page)
    pen.text((MARGIN, MARGIN), _headline(result), VERDICT_COLOURS[result.overall], ImageFont.load_default(24))

    right = float(page_width - MARGIN)
    for label, colour in KEY if result.findings else ():
        pen.text((right, MARGIN + 5), label, colour, font, anchor="ra")
        right -= font.getlength(label) + 2 * MARGIN

    panels = [
        ("Photo", reference, [f.reference_box for f in result.findings]),
        _render_panel(render, result, (width, height)),
    ]
    for column, (title, pixels, boxes) in enumerate(panels):
        left = MARGIN + column * (width + MARGIN)
        pen.text((left, top - ROW + 3), title, INK, font)
        # The two lowest bits are grain that nobody sees, and over a third of the file.
        page.paste(marked(pixels & 0xFC, result.findings, font, boxes), (left, top))

    y = top + height + MARGIN
    if inset:
        page.paste(inset, (MARGIN, y))
        pen.text((MARGIN, y), f"Walls and ceiling: {result.verified_share or 0:.0%} verified", INK, font)
    for number, (finding, rows) in enumerate(zip(result.findings, captions, strict=True), 1):
        _badge(pen, (text_left + BADGE, y + BADGE), number, _colour(finding), font)
        for row in rows:
            pen.text((text_left + MARGIN + 2 * BADGE, y + 1), row, INK, font)
            y += ROW
    return np.asarray(page)


def _verified_inset(reference: Pixels, verified: Floats) -> Image.Image:
    """A small grey copy of the photo, tinted by the map, with a row for a title above and a key below."""
    size = _size_within(reference, INSET)
    grey = cv2.cvtColor(cv2.resize(reference, size), cv2.COLOR_RGB2GRAY)[..., None]
    share = cv2.resize(verified, size, interpolation=cv2.INTER_NEAREST)[..., None]
    tint = np.where(np.isnan(share), PAPER, share * np.array(SAME) + (1 - share) * np.array(DIFFERENT))
    inset = Image.new("RGB", (INSET[0], size[1] + 2 * ROW), PAPER)
    inset.paste(Image.fromarray(((grey + tint) / 2).astype(np.uint8)), (0, ROW))
    pen, font, left = ImageDraw.Draw(inset), ImageFont.load_default(15), 0.0
    for label, colour in (("the same", SAME), ("different", DIFFERENT), ("not compared", (130, 130, 130))):
        pen.text((left, size[1] + ROW + 5), label, colour, font)
        left += font.getlength(label) + 2 * MARGIN
    return inset


def _size_within(picture: Pixels, frame: tuple[int, int]) -> tuple[int, int]:
    """The largest size of the picture's own shape."""
    height, width = picture.shape[:2]
    zoom = min(frame[0] / width, frame[1] / height)
    return max(1, round(zoom * width)), max(1, round(zoom * height))


def _headline(result: Result) -> str:
    if result.looked:
        return f"{result.overall}   {'decided by the user' if result.is_decided else 'looked at'}"
    return f"{result.overall}   measured only   layout score {result.layout_score or 0:.2f}"


def _render_panel(
    render: Pixels, result: Result, size: tuple[int, int]
) -> tuple[str, Pixels, list[Box | None]]:
    boxes = [finding.render_box for finding in result.findings]
    if result.alignment is None or result.framing.kind in ("unknown", "moved"):
        return "Render (not aligned)", resized(render, _size_within(render, size)), boxes
    pixels, covered = pulled_back(render, np.array(result.alignment), size)
    pixels[~covered] = OUT_OF_VIEW
    title = "Render, mirrored back" if result.framing.kind == "mirrored" else "Render, aligned"
    back = inverse(result.alignment)
    return title, pixels, [box and carried(box, back) for box in boxes]


def marked(
    pixels: Pixels, findings: Sequence[Finding], font: Font, places: Sequence[Box | None] | None = None
) -> Image.Image:
    """Each finding is drawn at its place, if it has one, and by default at its own box."""
    panel = Image.fromarray(pixels)
    pen = ImageDraw.Draw(panel)
    places = [finding.box for finding in findings] if places is None else places
    marks = [
        (number, finding, np.array(box) * np.tile(np.array(panel.size) - 1, 2))
        for number, (finding, box) in enumerate(zip(findings, places, strict=True), 1)
        if box
    ]
    for _, finding, box in reversed(marks):
        pen.rectangle((box + np.array([-1, -1, 1, 1])).tolist(), outline=PAPER, width=5)
        pen.rectangle(box.tolist(), outline=_colour(finding), width=3)
    taken: list[tuple[float, float]] = []
    for number, finding, box in marks:
        x, y = np.clip(box[:2], BADGE + 2, np.array(panel.size) - BADGE - 2)
        while any(abs(x - u) < 2 * BADGE and abs(y - v) < 2 * BADGE for u, v in taken):
            y += 2 * BADGE + 2
        taken.append((x, y))
        _badge(pen, (x, y), number, _colour(finding), font)
    return panel


def _badge(
    pen: ImageDraw.ImageDraw, centre: tuple[float, float], number: int, colour: Colour, font: Font
) -> None:
    x, y = centre
    pen.ellipse((x - BADGE, y - BADGE, x + BADGE, y + BADGE), fill=colour, outline=PAPER)
    pen.text((x + 1, y), str(number), PAPER, font, anchor="mm")


def _colour(finding: Finding) -> Colour:
    return RED if finding.severity >= DAMNING else AMBER if finding.severity >= DOUBTFUL else BLUE


def wrapped(text: str, font: Font, width: int) -> list[str]:
    rows = [""]
    # The built-in font has little beyond ASCII.
    for word in unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().split():
        if rows[-1] and font.getlength(f"{rows[-1]} {word}") > width:
            rows.append("")
        rows[-1] = f"{rows[-1]} {word}".lstrip()
    return rows
