import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.png import write_png


def page(ground="white", *, header=None, form=False, spinner=False, line=False):
    image = Image.new("RGBA", (800, 600), ground)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    if header:
        draw.rectangle((0, 0, 800, 50), header)
        draw.text((20, 15), "Products    Pricing    Help", "grey", font)
    for row, words in enumerate(["Sign in", "Email address", "Password", "Continue"] * form):
        draw.rectangle((300, 200 + 40 * row, 500, 230 + 40 * row), outline="grey")
        draw.text((310, 207 + 40 * row), words, "black", font)
    if spinner:
        draw.arc((380, 280, 420, 320), 0, 270, "blue", 4)
    if line:
        draw.text((200, 290), "Application error: an exception has occurred on the client.", "black", font)
    return np.array(image)


@pytest.mark.parametrize(
    ("empty", "kind", "words"),
    [
        (page(), "blank", "blank: it is all white"),
        (page("black"), "blank", "blank: it is all black"),
        (page(form=True) * np.uint8([1, 1, 1, 0]), "blank", "blank: it is fully transparent"),
        (page(spinner=True), "nearly_blank", "nearly blank"),
        (page(line=True), "nearly_blank", "nearly blank"),
        (page(header="navy", spinner=True), "nearly_blank", "nearly blank"),
    ],
)
def test_the_empty_side_is_named(compare, empty, kind, words):
    form = page(header="navy", form=True)
    lost, gained = compare("--json", "--no-images", a=(form, empty), b=(empty, form)).results
    assert lost["empty"] == {"current": None, "candidate": kind}
    assert gained["empty"] == {"current": kind, "candidate": None}
    assert lost["warnings"][0].startswith(f"a: the candidate is {words}")
    assert gained["warnings"][0].startswith(f"b: the reference is {words}")


def test_plain_pages_are_not_called_empty(compare):
    done = compare(
        header=(page(header="navy", form=True), page(header="white", form=True)),
        bare=(page(form=True), page("black", form=True)),
        short=(page(header="navy"), page(header="teal")),
    )
    assert "blank" not in done.out + done.err and "Candidate:" not in done.out


def test_an_empty_capture_of_another_size_is_named_too(compare):
    (line,) = compare("--json", a=(page(form=True), page()[:400])).results
    assert "error" in line and line["warnings"] == ["a: the candidate is blank: it is all white"]


def test_a_lone_capture(command, tmp_path):
    for name, pixels in {"a": page(), "b": page(spinner=True), "c": page(form=True)}.items():
        write_png(tmp_path / f"shots/{name}.png", pixels)
    lines = command("scene_metrics", "shots", "--json").results
    assert [line["empty"] for line in lines] == ["blank", "nearly_blank", None]
    assert ["blank" in str(line["suspicions"]) for line in lines] == [True, True, False]
