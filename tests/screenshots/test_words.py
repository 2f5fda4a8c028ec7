import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.regions import find_differences

TEXT = (
    "Write to us within thirty days and we will collect the table at no cost, or send a joiner "
    "to mend it in 30 minutes. Oil the top twice a year and keep it dry."
)


def paragraph(text, density=1, top=40, red=None):
    """Wrapped, with each word at its fraction of a pixel. Returns the picture and each word's box."""
    page = Image.new("RGBA", (420 * density, 220 * density), "white")
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(15 * density)
    draw.text((10 * density, (top - 32) * density), "Returns and repairs", "black", font)
    x, y, boxes = 10 * density, top * density, {}
    for word in text.split():
        if x + font.getlength(word) > 410 * density:
            x, y = 10 * density, y + 22 * density
        draw.text((x, y), word, "red" if word == red else "black", font)
        boxes[word] = Box(*map(round, draw.textbbox((x, y), word, font)))
        x += font.getlength(word) + 5.3 * density
    return np.array(page), boxes


def near(found, drawn):
    return np.abs(np.subtract(found, drawn)).max() <= 4


@pytest.mark.parametrize("density", [1, 2])
@pytest.mark.parametrize("word", ["fourteen", "six", "approximately"])
def test_an_edited_word_is_one_change_though_the_lines_wrap_anew(word, density):
    (old, was), (new, now) = paragraph(TEXT, density), paragraph(TEXT.replace("thirty", word), density)
    (region,) = find_differences(old, new).regions
    assert near(region.places[0], was["thirty"]) and near(region.places[1], now[word])
    assert region.kind == "changed" and not region.pushed.within(now["days"]).empty


def test_an_inserted_word_and_a_deleted_one():
    (short, _), (long, boxes) = paragraph(TEXT), paragraph(TEXT.replace("days", "working days"))
    for side, pictures in ((1, (short, long)), (0, (long, short))):
        (region,) = find_differences(*pictures).regions
        assert near(region.places[side], boxes["working"]) and region.places[1 - side].width == 2


@pytest.mark.parametrize(
    ("was", "now"), [("30", "80"), ("cost,", "cost."), ("mend", "mead"), ("dry.", "dry")]
)
def test_a_small_change_in_the_pushed_text_is_not_lost(was, now):
    new, boxes = paragraph(TEXT.replace("thirty", "fourteen").replace(was, now))
    regions = find_differences(paragraph(TEXT)[0], new).regions
    assert len(regions) == 2 and any(near(each.places[1], boxes[now]) for each in regions)


def test_a_recoloured_word_in_the_pushed_text_is_not_lost():
    new, boxes = paragraph(TEXT.replace("thirty", "fourteen"), red="joiner")
    assert any(near(each.box, boxes["joiner"]) for each in find_differences(paragraph(TEXT)[0], new).regions)


def test_a_word_in_moved_content_has_its_own_place_on_each_side():
    (old, was), (new, now) = paragraph(TEXT), paragraph(TEXT.replace("dry", "spotless"), top=110)
    (region,) = [each for each in find_differences(old, new).regions if each.kind == "changed"]
    assert (
        not region.places[0].within(was["dry."]).empty and not region.places[1].within(now["spotless."]).empty
    )
