import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from evals.screenshots.fixtures import authored, empty
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.regions import find_differences

WHITE = (255, 255, 255)


def text_page(height=600):
    page = empty(500, height, WHITE)
    page[:40, :, :3] = (20, 60, 120)
    for row in range((height - 60) // 30):
        words = f"{row * 7919 % 1000} lorem {row * 31} ipsum dolor sit amet {row}"
        cv2.putText(page, words, (20, 75 + 30 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0, 255))
    page[..., 3] = 255
    return page


def with_gap(page, y, rows, colour=WHITE):
    return np.concatenate([page[:y], empty(page.shape[1], rows, colour), page[y:]])[: len(page)]


def kinds(found):
    return [region.kind for region in found.regions]


def test_regions_are_tight_and_largest_first():
    old = authored()
    new = old.copy()
    new[10:13, 600:603, :3] ^= 128
    new[200:260, 50:150, :3] ^= 128
    assert [each.box for each in find_differences(old, new).regions] == [
        (50, 200, 150, 260),
        (600, 10, 603, 13),
    ]


def test_a_changed_border_does_not_swallow_a_change_inside_it():
    old = empty(colour=WHITE)
    new = cv2.rectangle(old.copy(), (20, 20), (600, 340), (0, 0, 0, 255))
    new[100:110, 100:110, :3] = 0
    assert [each.box for each in find_differences(old, new).regions] == [
        (20, 20, 601, 341),
        (100, 100, 110, 110),
    ]


def test_noise_everywhere_does_not_swallow_a_real_change():
    old = authored()
    new = old.copy()
    new[..., :3] ^= np.random.default_rng(0).integers(0, 4, (360, 640, 3), np.uint8)
    new[100:120, 100:140, :3] ^= 128
    found = find_differences(old, new)
    assert kinds(found) == ["changed", "faint"]
    assert found.regions[0].box == Box(100, 100, 140, 120).grown(3)


@given(st.integers(0, 9999))
def test_every_changed_pixel_lies_in_a_region(seed):
    chance = np.random.default_rng(seed)
    old = text_page(300)
    new = with_gap(old, chance.integers(300), chance.integers(40)) if seed % 2 else old.copy()
    for x, y, width, height, flip in chance.integers(1, (500, 300, 60, 30, 256), (seed % 5, 5)):
        new[y : y + height, x : x + width, seed % 4] ^= np.uint8(flip)
    uncovered = (old != new).any(axis=2)
    for region in find_differences(old, new).regions:
        for box in (region.box, *region.places):
            uncovered[box.at] = False
    assert not uncovered.any()


def test_a_pushed_page_has_only_shifted():
    old = text_page()
    old[312:314, :, :3] = 0
    found = find_differences(old, with_gap(old, 312, 8))
    assert kinds(found) == ["moved"]
    assert found.summary(False).endswith("has only shifted. Everything below y=312 moved down 8 px.")


@pytest.mark.parametrize(
    ("axis", "by", "how"), [(0, -13, "up 13"), (0, 1, "down 1"), (1, 5, "right 5"), (1, -40, "left 40")]
)
def test_a_scrolled_scene(axis, by, how):
    scene = authored(800, 500)
    old, new = (each[60:-60, 60:-60].copy() for each in (scene, np.roll(scene, by, axis)))
    assert [each.text for each in find_differences(old, new).shifts] == [f"Everything moved {how} px."]


def test_two_gaps_are_two_moves():
    old = text_page()
    found = find_differences(old, with_gap(with_gap(old, 383, 11), 143, 6))
    assert sorted(each.dy for each in found.shifts) == [6, 17]
    assert kinds(found) == ["moved", "moved"]


def test_a_change_inside_moved_content_is_found_where_it_now_is():
    old = text_page()
    new = with_gap(old, 143, 70)
    new[400:410, 100:130, :3] = (255, 0, 0)
    found = find_differences(old, new)
    assert [(each.box, each.offset) for each in found.regions[1:]] == [((100, 400, 130, 410), (0, 70))]
    assert "only shifted" not in found.summary(False)


def card(x, title, status):
    page = Image.new("RGBA", (600, 400), WHITE)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(16)
    draw.rectangle((x, x + 30, x + 200, x + 120), outline="grey")
    draw.text((x, x), title, "black", font)
    draw.text((x + 20, x + 50), f"Solid oak, oiled\nIn {status}", "black", font)
    return np.array(page)


@pytest.mark.parametrize(("title", "status"), [("Table", "transit"), ("BENCH", "stock")])
def test_a_word_changed_in_a_moved_card_is_one_change_with_ink_on_both_sides(title, status):
    pictures = card(20, "Table", "stock"), card(220, title, status)
    found = find_differences(*pictures)
    assert kinds(found) == ["moved", "changed"]
    assert all(
        picture[box.at].min() < 100 for picture, box in zip(pictures, found.regions[1].places, strict=True)
    )


@pytest.mark.parametrize("y", [0, 143])
def test_an_inserted_or_removed_bar_is_more_than_a_shift(y):
    plain = text_page()
    barred = with_gap(plain, y, 20, (255, 200, 0))
    for old, new in ((plain, barred), (barred, plain)):
        changed = [each.box for each in find_differences(old, new).regions if each.kind == "changed"]
        assert changed == [(0, y, 500, y + 20)]


def test_a_moved_box_is_told_from_a_resized_one():
    old, moved, wider = (empty(300, 200, WHITE) for _ in range(3))
    old[50:80, 40:120, :3] = moved[120:150, 190:270, :3] = wider[50:80, 40:135, :3] = 0
    assert [(each.box, each.dx, each.dy) for each in find_differences(old, moved).shifts] == [
        ((40, 50, 120, 80), 150, 70)
    ]
    assert kinds(find_differences(old, wider)) == ["changed"]


def table(prices, anchor="la", lift=0):
    page = Image.new("RGBA", (520, 300), WHITE)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(14)
    draw.text((20, 20 - lift), "Your orders", "black", font)
    for index, price in enumerate(prices):
        draw.text((120 + 130 * (index % 3), 50 + 30 * (index // 3)), price, "black", font, anchor=anchor)
    return np.array(page)


@pytest.mark.parametrize("anchor", ["la", "ra"])
@pytest.mark.parametrize("seed", range(6))
def test_edited_prices_did_not_move_but_a_heading_beside_them_did(seed, anchor):
    chance = np.random.default_rng(seed)
    old = [f"${chance.integers(10 ** chance.integers(1, 5))}.00" for _ in range(24)]
    new = [f"${chance.integers(9999)}.00" if chance.random() < 0.25 else price for price in old]
    assert set(kinds(find_differences(table(old, anchor), table(new, anchor)))) == {"changed"}
    shifts = find_differences(table(old, anchor), table(new, anchor, lift=6)).shifts
    assert [(each.dx, each.dy) for each in shifts] == [(0, -6)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["$19.99", "$29.99"], ["$29.99", "$19.99"]),
        (["3", "5"], ["5", "3"]),
        (["$100", "$1000"], ["$1000", "$100"]),
        (["$825.00"], ["$8251.00"]),
        (["$9.99", "$1999.99"], ["$19.99", "$199.99"]),
        (["$825.00", "$37.10"], ["$64.35", "$825.00"]),
    ],
)
def test_characters_and_values_that_recur_did_not_move(old, new):
    assert not find_differences(table(old), table(new)).shifts


@pytest.mark.parametrize("rows", [3, 4, 9])
@pytest.mark.parametrize("step", [1, -1])
def test_prices_that_each_took_their_neighbours_value_changed(rows, step):
    old, new = (
        table([cell for row in range(rows) for cell in (f"Item {'ABCDEFGHI'[row]}", f"${row + by}9.99", "")])
        for by in (1, 1 + step)
    )
    found = find_differences(old, new)
    assert set(kinds(found)) == {"changed"}
    for row in range(rows):
        assert any(each.box.y0 < 58 + 30 * row < each.box.y1 for each in found.regions)


def test_a_column_pushed_down_by_one_row_moved():
    cells = [cell for row in range(4) for cell in ("", f"${row + 1}9.99", "")]
    shifts = find_differences(table(cells), table([""] * 3 + cells)).shifts
    assert [(each.dx, each.dy) for each in shifts] == [(0, 30)]


def test_swapped_icons_moved():
    old, new = (empty(300, 200, WHITE) for _ in range(2))
    for page, places in ((old, (50, 110)), (new, (110, 50))):
        for x, colour in zip(places, [(200, 40, 40, 255), (40, 90, 200, 255)], strict=True):
            cv2.circle(page, (x, 80), 12, colour, cv2.FILLED)
    assert sorted(each.dx for each in find_differences(old, new).shifts) == [-60, 60]


def test_swapped_rows_moved():
    first, second = ["Oak table", "$825.00", "in stock"], ["Linen sofa", "$1,937.10", "sold out"]
    shifts = find_differences(table(first + second), table(second + first)).shifts
    assert sorted((each.dx, each.dy) for each in shifts) == [(0, -30), (0, 30)]


def test_unrelated_pictures_have_no_shift():
    assert not find_differences(authored(seed=1), authored(seed=2)).shifts


def test_transparency_and_hidden_colour_are_named():
    old = empty(100, 100, WHITE)
    old[80:, :, 3] = 0
    new = old.copy()
    new[10:20, 10:20, 3] = 0
    assert "in transparency alone" in find_differences(old, new).summary(False)
    new[85:95, 50:90, 0] = 0
    assert kinds(find_differences(old, new)) == ["transparency", "hidden"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_real_captures_with_known_changes(command, tmp_path):
    pytest.importorskip("playwright")
    from evals.screenshots.browser import capture_all

    where = capture_all(tmp_path)
    lines = {
        line["id"]: line
        for line in command("compare_screenshots", "reference", "candidate", "--json").results
    }
    assert lines.pop("double_density")["cause"] == "pixel_ratio"
    assert lines.pop("unchanged")["regions"] == []
    moves = {
        "button_moved": (30, 5),
        "page_pushed_down": (0, 8),
        "column_pushed_down": (0, 12),
        "pushed_and_price_changed": (0, 12),
        "banner_inserted": (0, 48),
    }
    for id, line in lines.items():
        assert [(each["dx"], each["dy"]) for each in line["shifts"]] == (
            [moves[id]] if id in moves else []
        ), id
        changed = [Box(*each["box"]) for each in line["regions"] if each["kind"] == "changed"]
        if id.endswith(("_down", "_moved")):
            assert not changed and "only shifted" in line["summary"], id
        else:
            element = Box(*map(round, where[id])).grown(2)
            assert len(changed) == 1 and changed[0].within(element) == changed[0], id
