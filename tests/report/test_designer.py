import json
import time

import numpy as np
import pytest
from PIL import Image

from tests.report import scenes
from tests.report.scenes import BLUE, LOST_DOOR, MARKUP, RED, WINDOW, look, result_in, share_of
from validate_layout.common.report import album
from validate_layout.common.report.page import without_folders
from validate_layout.model.look import Element
from validate_layout.model.result import Unusable
from validate_layout.run.pages import designer_page, write_report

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
    for moment, colour in ((100, BLUE), (800, RED)):
        page.evaluate("t => document.getAnimations().forEach(a => { a.pause(); a.currentTime = t })", moment)
        assert share_of(colour, picture) > 0.98


def state(page):
    """The open render's name, the button that is pressed, and the reason."""
    article = page.locator("article.open")
    pressed = [
        each.get_attribute("data-verdict") for each in article.locator(".decide [aria-pressed=true]").all()
    ]
    return article.get_attribute("aria-label"), "".join(pressed), article.get_by_label("Reason").input_value()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_keys_do_what_the_page_says(visit, path):
    page = visit(path)
    article = opened(page, "kept")
    press(page, "a", "u")
    assert state(page) == ("kept", "", "")
    article.get_by_label("Reason").fill("Rare curtains")
    press(page, "Enter", "Enter")
    assert state(page) == ("kept", "", "Rare curtains") and page.get_by_text("reject it first").is_visible()
    article.get_by_role("button", name="Accept").dblclick()
    press(page, "Tab", "End", "u")
    assert state(page) == ("kept", "PASS", "Rare curtainsu")
    press(page, "Backspace", "Escape", "r")
    assert state(page) == ("kept", "FAIL", "")
    press(page, "u", "ArrowRight")
    page.keyboard.type("ra door is gone")
    page.reload()
    assert saved(page) == [("kept", "PASS", "Rare curtains"), ("doorless", "FAIL", "a door is gone")]


def test_enter_goes_to_what_needs_her_and_what_is_new_is_marked(visit, tmp_path):
    def results(*names):
        looks = {
            "kept": [look(WINDOW)],
            "lost": [look(LOST_DOOR)],
            "done": [scenes.decision("FAIL", "Too dark.")],
        }
        return [
            result_in(
                tmp_path,
                name,
                *looks.get(name, ()),
                room=f"room {n}",
                sizes=((600, 400), (600 + n, 400)),
                render=tmp_path / f"{name}.png",
            )
            for n, name in enumerate(names)
        ]

    path, names = tmp_path / "page.html", ("first", "kept", "lost", "done", "second")
    write_report(path, results(*names), None, client=False)
    page = visit(path)
    assert (
        page.inner_text(".progress") == "2 need you"
        and page.locator(".cards .is-needed:visible").count() == 2
    )
    assert "Too dark." in page.locator(".cards a", has_text="done").inner_text()
    press(page, "Enter", "a", "Enter")
    assert state(page) == ("second", "", "")
    press(page, "ArrowLeft")
    assert state(page) == ("done", "FAIL", "Too dark.")
    press(page, "Enter", "r", "Enter")
    assert page.inner_text(".progress") == "Nothing needs you, not saved" and not page.locator(".new").count()

    write_report(path, results(*names, "third"), None, client=False)
    page.reload()
    assert page.locator(".cards a:has(.is-new:visible) .name").all_inner_texts() == ["third"]


def test_the_later_of_a_kept_and_a_recorded_decision_shows(visit, tmp_path):
    def shown(*records, **values):
        write_report(path, [result_in(tmp_path, "a", *records, **values)], None, client=False)
        page.reload()
        return state(page)[1]

    path = tmp_path / "page.html"
    write_report(path, [result_in(tmp_path, "first name")], None, client=False)
    page = visit(path)
    press(page, "a")
    assert shown() == shown(scenes.decision("FAIL", time=1.0)) == "PASS"
    assert shown(sizes=((600, 400), (601, 400))) == shown(question=scenes.LISTING) == ""
    ahead = time.time() + 3600  # recorded on a machine whose clock is fast
    assert shown(scenes.decision("FAIL", time=ahead)) == "FAIL"
    press(page, "a", "u")
    assert state(page)[1] == "FAIL" and page.get_by_role("button", name="Save").is_disabled()
    press(page, "a")
    assert shown(scenes.decision("FAIL", time=ahead)) == "PASS"


def test_undo_after_save_is_saved_too_and_the_notice_names_the_file(visit, path):
    page = visit(path)
    opened(page, "kept")
    press(page, "r")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save decisions").click()
    assert page.inner_text(".notice code").endswith(f"--from {download.value.suggested_filename}")
    press(page, "Escape")
    assert page.locator(".notice").is_hidden() and page.inner_text(".progress").endswith(", saved")
    press(page, "u")
    assert page.inner_text(".progress").endswith("not saved") and saved(page) == [("kept", "OPEN", "")]


def test_another_room_is_said_first(tmp_path):
    whole = (0.0, 0.0, 1.0, 1.0)
    result = result_in(tmp_path, "a", look(LOST_DOOR, Element("room", "wall", "replaced", whole, whole)))
    assert result.findings[0].text == "This is not the room in the photo."
    assert "Another room" in designer_page([result], None).html


@pytest.mark.parametrize("size", [(390, 720), (844, 390)])
def test_on_a_phone_both_pictures_and_the_buttons_share_the_first_screen(visit, path, size):
    page = visit(path, phone=True)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for name in ("doorless", "longlong"):
        opened(page, name)
        scenes.assert_on_one_screen(page.evaluate(scenes.LAYOUT), *size)
        page.get_by_role("link", name="All rooms").click()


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
    results = [
        result_in(tmp_path, "", scenes.decision("PASS"), render=path, alignment=zoom) for path in renders
    ]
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
