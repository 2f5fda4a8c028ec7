"""What is drawn on a packet's pictures."""

from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.arrays import Pixels

YELLOW, BLACK = (255, 235, 0), (0, 0, 0)


def with_rulers(pixels: Pixels, label: str) -> Image.Image:
    """Drawn on the picture and not round it, so that a ruler's 50 is also half of the picture's width."""
    image = labelled(pixels, label)
    width, height = image.size
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(17)

    def stroke(x0: float, y0: float, x1: float, y1: float) -> None:
        pen.line((x0 + 1, y0 + 1, x1 + 1, y1 + 1), BLACK)
        pen.line((x0, y0, x1, y1), YELLOW)

    for mark in range(2, 100, 2):
        x, y, length = mark * width // 100, mark * height // 100, 7 if mark % 10 else 14
        for start in (0, height - length):
            stroke(x, start, x, start + length)
        for start in (0, width - length):
            stroke(start, y, start + length, y)
    for mark in range(10, 100, 10):
        x, y = mark * width // 100, mark * height // 100
        for place in ((x, 24), (x, height - 24), (27, y), (width - 27, y)):
            pen.text(place, str(mark), YELLOW, font, anchor="mm", stroke_width=2, stroke_fill=BLACK)
        for y in (row * height // 10 for row in range(1, 10)):
            stroke(x - 4, y, x + 4, y)
            stroke(x, y - 4, x, y + 4)
    return image


def labelled(pixels: Pixels, label: str) -> Image.Image:
    image = Image.fromarray(pixels)
    font = ImageFont.load_default(28)
    ImageDraw.Draw(image).text((14, 10), label, YELLOW, font, stroke_width=3, stroke_fill=BLACK)
    return image
