import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.report import scenes
from tests.report.scenes import BLUE, BOX, LOST_DOOR, MARKUP, RED, WINDOW, look, result_in, share_of
from validate_layout.model.finding import Finding
from validate_layout.model.look import AspectChange, Element
from validate_layout.model.question import Question
from validate_layout.model.region import Region
from validate_layout.present.report.checked import checked
from validate_layout.run.pages import write_report

TILTED = ((1.3, 0.1, -0.2), (-0.1, 1.3, -0.1), (0, 0, 1))
LISTING = {"question": scenes.LISTING}
ACCEPTED = scenes.decision("PASS")


@pytest.fixture
def path(tmp_path):
    """A portrait render that is zoomed and tilted, one from another viewpoint, and a staged one."""
    doubt = Finding("furniture_moved", BOX, 0.3, "The reference has a sofa.")
    results = [
        result_in(
            tmp_path, "a", look(WINDOW), sizes=((600, 400), (400, 600)), framing="reframed", alignment=TILTED
        ),
        result_in(tmp_path, "b", framing="moved", findings=(doubt,)),
        result_in(tmp_path, "c", look(WINDOW), room="staged", **LISTING),
    ]
    write_report(tmp_path / "page.html", results, None, client=True)
    return tmp_path / "page.html"


def labels(article):
    return article.locator("figcaption:visible").all_inner_texts()


def shapes(article):
    boxes = [image.bounding_box() for image in article.locator("img:visible").all()]
    assert all(box["width"] > 140 for box in boxes)
    return pytest.approx([box["width"] / box["height"] for box in boxes], rel=0.01)


def test_a_proposal_opens_whole_and_labels_match_what_shows(visit, path):
    tilted, moved, staged = visit(path).locator("article").all()
    assert (labels(tilted), shapes(tilted)) == (["Proposal"], [2 / 3])
    assert share_of(BLUE, tilted.locator(".picture:visible")) > 0.98
    tilted.get_by_role("button", name="Your room").click()
    assert labels(tilted) == ["Your room"] and share_of(RED, tilted.locator(".picture:visible")) > 0.98
    tilted.get_by_role("button", name="Compare").click()
    for key, colour, label in (("Home", BLUE, "Proposal"), ("End", RED, "Your room")):
        tilted.get_by_role("slider").press(key)
        assert labels(tilted) == [label] and share_of(colour, tilted.locator(".picture:visible")) > 0.98
    moved.get_by_role("button", name="Compare").click()
    assert labels(moved) == ["Your room", "Proposal"] and not moved.get_by_role("slider").count()
    assert labels(staged) == ["Your room", "Virtually staged"]


def test_the_slider_lines_up_the_shared_view(visit, tmp_path):
    """The render is the photo's right half, and a square in that half must not move."""
    photo = np.full((400, 600, 3), RED, np.uint8)
    photo[100:200, 400:500] = BLUE
    Image.fromarray(photo).save(tmp_path / "room.png")
    Image.fromarray(photo[:, 300:]).save(tmp_path / "half.png")
    zoom = ((2, 0, -1), (0, 1, 0), (0, 0, 1))
    result = result_in(tmp_path, "a", render=tmp_path / "half.png", framing="reframed", alignment=zoom)
    write_report(tmp_path / "page.html", [result], None, client=True)
    page = visit(tmp_path / "page.html")
    page.get_by_role("button", name="Compare").click()
    for key in ("Home", "End"):
        page.get_by_role("slider").press(key)
        pixels = scenes.pixels(page.locator(".overlay .picture"))
        place = np.array(scenes.extent(pixels, BLUE)) / len(pixels)
        assert place == pytest.approx([0.25] * 4, abs=0.01)


def test_on_a_phone_only_a_sideways_drag_moves_the_divider(visit, path):
    page = visit(path, phone=True)
    article = page.locator("article").first
    article.get_by_role("button", name="Compare").tap()
    screen = page.context.new_cdp_session(page)

    def swipe(across, down):
        box = article.locator(".overlay .picture").bounding_box()
        x, y = box["x"] + 40, box["y"] + box["height"] / 2
        for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
            points = [{"x": x + across * step / 5, "y": y + down * step / 5}] * (kind != "touchEnd")
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe(200, 5)
    page.wait_for_function("() => document.querySelector('input').value > 70")
    dragged = article.get_by_role("slider").input_value()
    swipe(12, -100)
    page.wait_for_function("() => scrollY > 20")
    assert article.get_by_role("slider").input_value() == dragged
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and scenes.small_targets(page) == []


@pytest.mark.parametrize("phone", [False, True])
def test_without_scripts_every_before_and_after_shows(visit, path, phone):
    page = visit(path, phone=phone, scripts=False)
    for article, shape in zip(page.locator("article").all(), (2 / 3, 1.5, 1.5), strict=True):
        assert shapes(article) == [1.5, shape]
        assert all(image.get_attribute("src") for image in article.locator("img:visible").all())
    assert not page.locator("button:visible").count()
    assert not re.search(
        r"reference|render|sofa|furniture|score|SSIM", page.inner_text("body"), re.IGNORECASE
    )


def test_print_has_each_proposal_beside_its_photo(visit, path, tmp_path):
    page = visit(path)
    page.get_by_role("button", name="Compare").first.click()
    sheets = scenes.sheets(page, tmp_path)
    for (sheet, text), heading, shape in zip(
        sheets, ("Room: A", "Room: B", "Staged: C"), (2 / 3, 1.5, 1.5), strict=True
    ):
        scenes.assert_side_by_side(sheet, 1.5, shape)
        assert heading in text
    assert "Virtually staged" in sheets[2][1]


def test_only_what_was_seen_is_claimed(tmp_path):
    hidden = Element("fireplace", "fireplace", "hidden in render", BOX, None, BOX)
    corner = (0.6, 0.1, 0.9, 0.9)
    ignored = Element("right door", "door", "both", corner, corner, corner)
    question = Question(ignored=Region.of_boxes([corner]), ignore=(corner,))
    seen = checked(result_in(tmp_path, "a", look(WINDOW, hidden, ignored), question=question))
    assert (seen.kept, seen.unchanged, "AI model" in seen.by) == (["left window"], "", True)
    assert all(words in " ".join(seen.limits) for words in ("fireplace", "left out", "floors", "fittings"))

    measured = checked(result_in(tmp_path, "a", question=Question(require_review=False)))
    assert (measured.badge, measured.tone, list(measured.kept)) == ("Measured only", "plain", [])
    assert not checked(result_in(tmp_path, "a", **LISTING)).kept
    assert "flooring" in checked(result_in(tmp_path, "a", look(WINDOW), **LISTING)).unchanged


def test_a_designers_pass_makes_nothing_kept(tmp_path):
    narrower = Element(
        "arch", "opening", "both", BOX, BOX, BOX, growth=(0.6, 1.0), shift=(0.0, 0.0), seems="smaller"
    )
    seen = look(WINDOW, LOST_DOOR, narrower, changes=(AspectChange("floor", "carpet"),))
    result = result_in(tmp_path, "a", seen, ACCEPTED)
    assert (checked(result, "Studio").kept, checked(result).badge) == (["left window"], "Approved")
    assert checked(result).limits[0] == "Not as in your photo: the back door and the arch."
    asked = scenes.decision("PASS", keep=scenes.LISTING.keep)
    claims = checked(result_in(tmp_path, "a", seen, asked, **LISTING))
    assert "fittings" in claims.unchanged and "floor" not in claims.unchanged


def test_what_lies_beyond_the_photo_is_not_vouched_for(tmp_path):
    wider = {"framing": "reframed", "alignment": ((0.5, 0, 0.25), (0, 1, 0), (0, 0, 1))}
    beyond = Finding("out_of_view", severity=0.68, side="render", share=0.5)
    result = result_in(tmp_path, "a", look(WINDOW), findings=(beyond,), **wider)
    assert (result.overall, [finding.kind for finding in result.findings]) == ("PASS", [beyond.kind])
    assert "reaches beyond your photo" in checked(result).limits[0]


def test_what_is_left_out_is_warned_of(tmp_path, capsys):
    results = [
        result_in(tmp_path, "rejected", look(LOST_DOOR), room="hall"),
        result_in(tmp_path, "timid", room="study", unedited=True),
        result_in(tmp_path, "overwritten", room="attic"),
    ]
    Path(results[2].render).write_bytes(b"other")
    write_report(tmp_path / "page.html", results, None, client=True)
    warnings = capsys.readouterr().err
    assert all(f"nothing to show for {room}.png" in warnings for room in ("hall", "study", "attic"))
    assert "only the photo again: timid" in warnings and "leaves out overwritten" in warnings
    assert "<article" not in (tmp_path / "page.html").read_text("utf-8")


def edit_settings(project, **changes):
    path = project / "validate-layout.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_title_studio_logo_and_caption_come_from_the_settings(validate, project, visit):
    Image.new("RGBA", (40, 20), BLUE).save(project / "logo.png")
    edit_settings(
        project, title=MARKUP, studio="A & B", logo="logo.png", renders={"Japandi": {"caption": MARKUP}}
    )
    validate("--report", "page.html", "--client")
    page = visit(Path("page.html"))
    assert page.title() == page.inner_text("h1") == page.inner_text(".caption") == MARKUP
    assert page.inner_text(".studio") == "A & B" and share_of(BLUE, page.locator(".studio img")) > 0.9
    (project / "logo.png").unlink()
    assert "no logo" in validate("--report", "page.html", "--client").err


def test_a_caption_outlasts_new_ties_and_a_new_name(validate, project):
    def is_shown(*words):
        validate(*words, "--report", "page.html", "--client")
        return Path("page.html").read_text("utf-8").count("Pale oak.") == 1

    renders = json.loads((project / "validate-layout.json").read_bytes())["renders"]
    renders["renders/japandi.png"]["caption"] = "Pale oak."
    edit_settings(project, renders=renders)
    (project / "renders/japandi.png").rename(project / "renders/calm.png")
    assert is_shown() and is_shown("calm", "--reference", "lounge")
    (project / "renders/calm.png").rename(project / "renders/quiet.png")
    assert is_shown("quiet")
