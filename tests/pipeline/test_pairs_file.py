from pathlib import Path

import pytest

from validate_layout import InputError
from validate_layout.run.pairs_file import read_pairs


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("reference,render\nré.jpg,in/a.png\n", "utf-8"),
        ("Reference;RENDER\r\n\r\n;\r\nré.jpg;in\\a.png\r\n", "utf-8-sig"),
        ("Night batch, March\n\nrender\treference\tnote\nin/a.png\t ré.jpg \n", "utf-16"),
        ('sep=;\r"reference";"render"\r"ré.jpg";"""in\\a.png"""', "cp1252"),
        ('\n{"Reference": "ré.jpg", "render": "in\\\\a.png", "id": null}\r\n\n', "utf-8-sig"),
        ('[\n {\n  "reference": "ré.jpg",\n  "render": "in/a.png"\n }\n]', "utf-8"),
    ],
)
def test_pairs_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "pairs.txt").write_bytes(text.encode(encoding))
    (pair,) = read_pairs(tmp_path / "pairs.txt", None)
    assert (pair.id, pair.reference, pair.render) == ("a", tmp_path / "ré.jpg", tmp_path / "in" / "a.png")


def test_a_bad_row_costs_only_itself(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text(
        '{"reference": "r",\n{"id": 7, "render": "x"}\n{"reference": "r", "render": "a", "id": 0}\n'
    )
    broken, half, good = read_pairs(path, None)
    assert "line 1: not valid JSON" in broken.error
    assert (half.id, half.error.endswith("line 2: no reference file")) == ("7", True)
    assert good.id == "0"


@pytest.mark.parametrize(
    ("text", "cause"), [("", "no pairs"), ("a,b\n1,2", "no header"), ("reference,render", "no pairs")]
)
def test_a_file_without_pairs_says_so(tmp_path, text, cause):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_pairs(tmp_path / "pairs.csv", None)


def test_any_id_names_files_inside_the_folder(validate, pair, put):
    put("black", "black.png")
    ids = ["../up", "same", "SAME", "長" * 200]
    Path("pairs.csv").write_text(
        "id,reference,render\n" + "".join(f"{i},room.png,black.png\n" for i in ids), "utf-8"
    )
    results = validate("--pairs", "pairs.csv", "--out", "out", "--no-images").results
    assert [result["id"] for result in results] == ids
    assert len({path.name.casefold() for path in Path("out").iterdir()}) == 4


def test_accents_work_under_an_ascii_locale(script, pair, put):
    put("black", "chambre à part.png")
    Path("pairs.csv").write_text("id,reference,render\nété,room.png,chambre à part.png\n", "utf-8")
    ascii_locale = {"LC_ALL": "C"}
    assert script("validate", "--pairs", "pairs.csv", env=ascii_locale).stdout.startswith("FAIL")
    assert Path("diff_été_result.json").exists()


def test_long_rows_and_unusable_numbers_and_nesting(tmp_path):
    good = '{"reference": "r", "note": "%s", "render": "a"}'
    rows = [
        '{"n": %s}' % ("1" * 5000),
        '{"n": ' + "[" * 99_999,
        good % ("x" * 9000),
        good % "C:\\photos",
        good,
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows))
    number, nested, long, slash, last = read_pairs(tmp_path / "pairs.jsonl", None)
    assert "line 1: not valid JSON (a number is too large)" in number.error
    assert "line 2: not valid JSON (nested too deeply)" in nested.error
    assert "line 4" in slash.error and "write each \\ of a path as /" in slash.error
    assert long.render == last.render == tmp_path / "a"


def test_a_no_break_space_finds_the_file_with_a_plain_one(tmp_path):
    (tmp_path / "a 1.png").touch()
    (tmp_path / "pairs.csv").write_text("reference,render\nr.png,a\u00a01.png\n", "utf-8")
    assert read_pairs(tmp_path / "pairs.csv", None)[0].render == tmp_path / "a 1.png"


def test_a_request_is_never_taken_for_a_tag_nor_a_bare_box_for_a_path(tmp_path):
    rows = [
        "reference,render,Expected change,ignore",
        "r,a,skylight: added,",
        "r,b,PASS,",
        "r,c,,0.1,0.2,0.35,0.6",
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(rows))
    request, tag, box = read_pairs(tmp_path / "pairs.csv", None)
    assert "line 2: the column expected_change holds a request; name it expect" in request.error
    assert tag.tags == {"expected_change": "PASS"}
    assert "put a box" in box.error
