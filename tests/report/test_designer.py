import json

import numpy as np
import pytest
from PIL import Image

from tests.report import scenes
from tests.report.scenes import BLUE, LOST_DOOR, MARKUP, RED, WINDOW, look, result_in, share_of
from validate_layout.common.report import album
from validate_layout.common.report.page import without_folders
from validate_layout.model.result import Unusable
from validate_layout.run.pages import write_report

PORTRAIT = ((400, 600), (400, 600))


@pytest.fixture
def path(tmp_path):
    results = [
        result_in(tmp_path, "kept", look(WINDOW)),
        result_in(tmp_path, "doorless", look(WINDOW, LOST_DOOR), sizes=((600, 400), (900, 600))),
        result_in(tmp_path, MARKUP, look(LOST_DOOR), room="tall", sizes=PORTRAIT),
        Unusable("broken", f"{tmp_path / 'broken.png'}: not a picture"),
    ]
    write_report(tmp_path / "page.html", results, None, client=False)
    return tmp_path / "page.html"


def opened(page, name):
    page.locator(".cards a", has_text=name).click()
    article = page.locator("article.open")
    article.wait_for()
    return article


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save decisions").click()
    return [
        (d["render"], d["verdict"], d["reason"])
        for d in json.loads(download.value.path().read_bytes())["decisions"]
    ]


@pytest.mark.parametrize("name", ["doorless", "longlong"])
def test_pictures_findings_and_boxes_are_in_view_together(visit, path, name):
    page = visit(path)
    article = opened(page, name)
    for view in article.locator("[data-show]").all():
        view.click()
        parts = article.locator(".picture:visible, .marks li, .hint, .decide").all()
        assert len(parts) >= 4
        for box in (part.bounding_box() for part in parts):
            assert box["y"] >= 0 and box["y"] + box["height"] <= 680 and box["x"] + box["width"] <= 1366
        for picture in article.locator(".picture:visible").all():
            whole, box = picture.bounding_box(), picture.locator(".box").bounding_box()
            assert whole["height"] > 300
            assert (box["x"] - whole["x"]) / whole["width"] == pytest.approx(0.1, abs=0.005)
            assert box["height"] / whole["height"] == pytest.approx(0.5, abs=0.005)


def test_the_slider_follows_keyboard_and_pointer_and_blink_alternates(visit, path):
    page = visit(path)
    picture = opened(page, "kept").locator(".overlay .picture")
    page.keyboard.press("3")
    picture.click(position={"x": picture.bounding_box()["width"] * 0.8, "y": 50})
    assert share_of(BLUE, picture) == pytest.approx(0.2, abs=0.03)
    page.get_by_role("slider").press("Home")
    page.keyboard.press("ArrowRight")
    assert share_of(BLUE, picture) > 0.96
    page.keyboard.press("4")
    for time, colour in ((100, BLUE), (800, RED)):
        page.evaluate("t => document.getAnimations().forEach(a => { a.pause(); a.currentTime = t })", time)
        assert share_of(colour, picture) > 0.98


def test_decisions_by_key_and_mouse_outlast_a_reload(visit, path):
    page = visit(path)
    opened(page, "kept")
    page.keyboard.type("aA rare curtain\nr")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Accept").click()
    page.keyboard.press("Escape")
    page.keyboard.press("u")
    page.reload()
    assert page.get_by_text("2 of 3 decided").is_visible()
    assert saved(page) == [("kept", "PASS", "A rare curtain"), ("doorless", "FAIL", "")]


def test_what_is_stored_belongs_to_the_pictures_and_the_question(visit, tmp_path):
    def decided_on(*reviews, **values):
        write_report(path, [result_in(tmp_path, "a", *reviews, **values)], None, client=False)
        page.reload()
        return page.locator("[data-verdict][aria-pressed=true]").count()

    path = tmp_path / "page.html"
    write_report(path, [result_in(tmp_path, "first name")], None, client=False)
    page = visit(path)
    page.get_by_role("button", name="Accept").click()
    assert decided_on() == 1
    assert decided_on(sizes=((600, 400), (601, 400))) == decided_on(question=scenes.LISTING) == 0
    assert decided_on(scenes.decision("FAIL")) == 0


def test_the_sentence_for_the_next_prompt_is_copied(visit, path):
    page = visit(path)
    article = opened(page, "doorless")
    page.keyboard.press("c")
    article.get_by_text("Copied").wait_for()
    article.get_by_label("Reason").press("ControlOrMeta+v")
    assert article.get_by_label("Reason").input_value() == "Keep the back door exactly as in the photo."


def test_text_stays_text_and_fits_a_phone(visit, path, tmp_path):
    page = visit(path, phone=True)
    assert "broken.png: not a picture" in page.inner_text("main") and tmp_path.name not in page.content()
    assert page.locator("section", has_text="tall").get_by_text("Nothing to show a client").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert MARKUP in opened(page, "longlong").inner_text() and page.title() == "Layout check"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and scenes.small_targets(page) == []


def test_print_has_a_sheet_for_each_render_whatever_the_screen_shows(visit, path, tmp_path):
    page = visit(path)
    opened(page, "doorless").get_by_role("button", name="Edges").click()
    (kept, _), (doorless, text), (tall, _) = scenes.sheets(page, tmp_path)
    for sheet, shape in ((kept, 1.5), (doorless, 1.5), (tall, 2 / 3)):
        scenes.assert_side_by_side(sheet, shape, shape)
    assert "doorless" in text and "The back door is gone." in text and text.split().count("1") == 3


def test_pictures_that_do_not_compress_still_fit_the_budget(tmp_path, monkeypatch):
    """A tenth of fifty renders, in a tenth of the bytes."""
    monkeypatch.setattr(album, "PAGE_BYTES", album.PAGE_BYTES // 10)
    noise = np.random.default_rng(0).integers(0, 256, (6, 480, 720, 3), np.uint8)
    for name, pixels in zip(["room", *"abcde"], noise, strict=True):
        Image.fromarray(pixels).save(tmp_path / f"{name}.png", compress_level=0)
    renders = [tmp_path / f"{name}.png" for name in "abcde"]
    zoom = ((1.1, 0, -0.05), (0, 1.1, -0.05), (0, 0, 1))
    results = [result_in(tmp_path, "", render=path, alignment=zoom) for path in renders]
    for client in (False, True):
        write_report(tmp_path / "page.html", results, None, client=client)
        assert 1_000_000 < (tmp_path / "page.html").stat().st_size < 2_500_000


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/home/a b/x.png: no such file", "x.png: no such file"),
        (r"C:\Users\ann\x.png: damaged", "x.png: damaged"),
        ("../../ann/crops.json: crop 1 of 'a'", "crops.json: crop 1 of 'a'"),
        ("x: no such file, here or in /home/ann/renders", "x: no such file, here or in renders"),
        ("lounge/a: reduced to 1/2, this / that", "lounge/a: reduced to 1/2, this / that"),
    ],
)
def test_a_message_loses_its_folders(message, shown):
    assert without_folders(message) == shown
