import json
import re
import shlex
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.paths import REPOSITORY
from tests.plans.samples import COTTAGE, FLATS, changed, cottage, flats
from validate_layout.cli import main
from validate_layout.extras.plans.formats import brief_record, plan_record
from validate_layout.extras.plans.model import DISCLAIMER, EXTRA_TYPES, ROOM_TYPES, Dwelling
from validate_layout.extras.plans.scores import NAMES

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def command(tmp_path, capsys):
    """Takes a brief and a plan as JSON values; gives the exit status and what was printed."""

    def run(brief, plan, *options):
        for name, value in (("brief", brief), ("plan", plan)):
            (tmp_path / f"{name}.json").write_text(json.dumps(value), encoding="utf-8")
        status = main(["repair-plan", *map(str, (tmp_path / "brief.json", tmp_path / "plan.json", *options))])
        return status, *capsys.readouterr()

    return run


def records(brief, rooms):
    return brief_record(brief), plan_record(brief, rooms)


def test_every_command_of_the_reference_page(script, tmp_path):
    page = (REPOSITORY / "references" / "floor-plans.md").read_text(encoding="utf-8")
    folder = tmp_path / "my plans"
    folder.mkdir()
    names = {"BRIEF": folder / "brief.json", "PROPOSAL": folder / "first try.json", "OUT": folder / "out put"}
    for name, text in zip(("BRIEF", "PROPOSAL"), re.findall(r"```json(.*?)```", page, re.S), strict=True):
        names[name].write_text(text, encoding="utf-8")
    lines = [
        line for block in re.findall(r"```sh(.*?)```", page, re.S) for line in block.strip().splitlines()
    ]
    runs = []
    for _, path, *words in map(shlex.split, lines):
        assert Path(path.replace("SKILL_DIR", str(REPOSITORY))).is_file()
        runs.append(script(Path(path).stem, *(names.get(word, word) for word in words), cwd=folder))

    checked, full, light = runs
    assert [run.returncode for run in runs] == [1, 0, 0]
    assert "overlap: living and bed overlap by 0.76 m²." in checked.stdout
    assert "After light repair" in light.stdout and DISCLAIMER in light.stdout
    result = json.loads(full.stdout)
    assert (result["feasible"], result["violations"], result["added_rooms"]) == (True, [], ["A-kitchen"])
    assert result["displacement"] < 0.3 and result["iou"] > 0.8 and not result["before"]["feasible"]
    assert tuple(result["scores"]) == NAMES
    assert sorted(map(Path, result["files"].values())) == sorted(names["OUT"].iterdir())
    assert script("repair_plan", names["BRIEF"], result["files"]["plan"], "--check").returncode == 0


@pytest.mark.parametrize("page", ["references/floor-plan-prompt.md", "docs/floor-plans.md"])
def test_pages_give_the_checkers_limits(page):
    text = (REPOSITORY / page).read_text(encoding="utf-8").replace("`", "")
    for kind in ROOM_TYPES.keys() - EXTRA_TYPES:
        assert f"| {kind} | " + " | ".join(f"{limit:g}" for limit in ROOM_TYPES[kind]) + " |" in text


def test_check_repairs_nothing_and_nothing_is_written_unasked(command, tmp_path):
    brief, plan = records(COTTAGE, changed(cottage(), "A-main_bedroom", depth=2.8))
    status, out, _ = command(brief, plan, "--check", "--json")
    result = json.loads(out)
    assert (status, result["plan"], result["penalty"]) == (1, plan, 1.066667)
    assert result["violations"][0]["amount"] == 0.8
    status, _, err = command(brief, plan)
    assert status == 0 and "--out" in err
    assert {path.name for path in tmp_path.iterdir()} == {"brief.json", "plan.json"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"width": -2}, "rooms[0].width: expected float >= 0.001"),
        ({"depth": float("nan")}, "rooms[0].depth: expected float"),
        ({"x": float("inf")}, "rooms[0].x: expected float <= 10000"),
        ({"x": 10**400}, "a number is too large"),
        ({"y": "3,5"}, "rooms[0].y: expected float, got str"),
        ({"y": True}, "rooms[0].y: expected float, got bool"),
        ({"y": None}, "rooms[0]: object missing required field y"),
        ({"storey": 0.5}, "rooms[0].storey: expected int"),
        ({"type": "kitchn"}, "room 'A-entry': unknown type 'kitchn'; use one of entry, living"),
        ({"dwelling": "Z"}, "unknown dwelling 'Z'; use one of A"),
        ({"type": "common"}, "a common room belongs to no dwelling"),
    ],
)
def test_a_bad_room_gets_one_line(command, fields, message):
    brief, plan = records(COTTAGE, cottage())
    plan["rooms"][0] |= fields
    status, out, err = command(brief, plan, "--json")
    assert status == 2 and err.count("\n") == 1
    assert "plan.json: " in err and message in err
    assert json.loads(out)["error"] in err


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"lot": {"width": -14, "depth": 20}}, "lot.width: expected float >= 0.001"),
        ({"lot": [14, 20]}, "lot: expected object"),
        ({"storeys": 9}, "storeys: expected int <= 4"),
        ({"min_open_space": 55}, "min_open_space: expected float <= 1"),
        ({"minOpenSpace": 0.6}, 'did you mean "min_open_space"'),
        ({"setbacks": {"back": 6}}, "unknown field back"),
        ({"type": "tower"}, "type: invalid enum value 'tower'"),
        ({"schema": 2}, "schema 2 is not known"),
        ({"dwellings": []}, "dwellings: expected array of length >= 1"),
        ({"dwellings": [{"id": "A", "bedrooms": 1}] * 2}, "2 dwellings have the id 'A'"),
        ({"dwellings": [{"id": "A", "bedrooms": 99}]}, "103 rooms, and the limit is 100"),
        ({"lot": {"width": 5, "depth": 40}}, "can't fit its lot: the setbacks leave 2.6 by 34 m"),
        ({"min_open_space": 0.9}, "can't fit its lot: its rooms need at least 34 m²"),
        ({"min_open_space": 0.9, "storeys": 2}, "can't fit its lot: each dwelling lies on one storey"),
    ],
)
def test_a_bad_brief_gets_one_line(command, fields, message):
    brief, plan = records(COTTAGE, cottage())
    status, _, err = command(brief | fields, plan)
    assert status == 2 and err.count("\n") == 1
    assert "brief.json: " in err and message in err


def test_whole_plans_that_are_refused(command):
    brief, plan = records(COTTAGE, cottage())
    assert "rooms: expected array of length <= 100" in command(brief, {"rooms": plan["rooms"][:1] * 101})[2]
    assert "2 rooms have the id 'A-entry'" in command(brief, {"rooms": plan["rooms"] * 2})[2]
    halls = [plan["rooms"][0] | {"id": number} for number in range(100)]
    assert "104 rooms, and the limit is 100" in command(brief, {"rooms": halls})[2]
    assert "give the brief first" in command(plan, brief)[2]


def test_a_brief_that_cannot_fit_can_still_be_checked(command):
    status, out, err = command(*records(replace(COTTAGE, min_open_space=0.9), cottage()), "--check")
    assert status == 1 and "open_space_failure" in out and "can't fit its lot" in err


def test_a_plan_for_another_brief_is_judged_with_a_warning(command):
    status, _, err = command(brief_record(COTTAGE), plan_record(FLATS, cottage()))
    assert status == 0 and "names the brief flats" in err


def test_drawings_show_rooms_doors_scale_and_faults(command, tmp_path):
    command(*records(FLATS, changed(flats(), "B-bath", depth=2.25)), "--out", tmp_path)
    before, after = (
        ElementTree.parse(tmp_path / f"plan_{kind}.svg").getroot() for kind in ("before", "after")
    )
    fault = "B-bath and B-kitchen overlap by 0.50 m²."
    for drawing, faults in ((before, 1), (after, 0)):
        texts = [element.text for element in drawing.iter(f"{SVG}text")]
        assert {"GROUND FLOOR", "FIRST FLOOR", "5 m", "Main bedroom", "14.0 m²", DISCLAIMER} <= set(texts)
        assert texts.count(fault) == len(list(drawing.iter(f"{SVG}circle"))) == faults
        assert len(drawing.findall(f".//{SVG}rect[@fill='url(#fault)']")) == faults
        assert len(list(drawing.iter(f"{SVG}path"))) == 9  # the street door, and four in each flat
        description = drawing.find(f"{SVG}desc").text
        assert "First floor, dwelling B: entry" in description and (fault in description) == faults


def test_names_stay_text_in_a_drawing(command, tmp_path):
    name = '</text><script>"&\x00\ud800'
    brief = replace(COTTAGE, dwellings=(Dwelling(name, 1),))
    rooms = [room._replace(id=name + room.type, dwelling=name, x=9000) for room in cottage()]
    assert command(*records(brief, rooms), "--out", tmp_path)[0] == 0
    drawing = ElementTree.parse(tmp_path / "plan_before.svg").getroot()
    assert not list(drawing.iter(f"{SVG}script"))
    assert '</text><script>"&' in drawing.find(f"{SVG}desc").text
    assert float(drawing.get("width")) < 2000


def test_quoted_numbers_and_nulls_read_as_plain_ones(command):
    brief, plan = records(COTTAGE, cottage())
    loose = [room | {"storey": "0.0", "x": f" +{room['x']}."} for room in plan["rooms"]]
    given = brief | {"schema": "1", "storeys": 1.0, "setbacks": {"side": None}}, {"rooms": loose}
    assert command(*given, "--json") == command(brief, plan, "--json")


def with_extra(kind, **box):
    brief, plan = records(COTTAGE, cottage())
    extra = {
        "id": "extra",
        "dwelling": "A",
        "type": kind,
        "storey": 0,
        "x": 6,
        "y": 10,
        "width": 4,
        "depth": 1.2,
    }
    return brief, plan | {"rooms": [*plan["rooms"], extra | box]}


@pytest.mark.parametrize(
    "kind", ["balcony", "Dining Room", "dining_area", "WC", "walk-in closet", "Hallway 2"]
)
def test_a_further_room_is_checked_and_repaired_under_its_own_name(command, tmp_path, kind):
    assert command(*with_extra(kind), "--check")[0] == 0
    status, out, _ = command(*with_extra(kind, y=9.5), "--json", "--out", tmp_path)
    result = json.loads(out)
    assert status == 0 and result["before"]["violations"][0]["category"] == "overlap"
    assert result["plan"]["rooms"][-1]["type"] == kind and result["plan"]["rooms"][-1]["depth"] > 0.9
    assert kind.replace("_", " ").lower() in (tmp_path / "plan_after.svg").read_text(encoding="utf-8").lower()


def test_required_rooms_count_in_their_usual_spellings(command):
    brief, plan = records(FLATS, flats())
    names = {"entry": "Foyer", "living": "LivingRoom", "bath": "bathroom", "main_bedroom": "Master Bedroom"}
    for room in plan["rooms"]:
        room["type"] = (names | {"common": "stairs"}).get(room["type"], room["type"])
    status, out, _ = command(brief, plan, "--check", "--json")
    assert (status, json.loads(out)["plan"]) == (0, plan)


@pytest.mark.parametrize(("between", "status"), [("corridor", 0), ("toilet", 1)])
def test_one_walks_through_a_corridor_but_not_a_toilet(command, between, status):
    brief, plan = with_extra(between)
    plan["rooms"].append(plan["rooms"][-1] | {"id": "beyond", "type": "study", "y": 11.2})
    assert command(brief, plan, "--check")[0] == status


def test_no_output_replaces_the_brief(script, tmp_path):
    paths = tmp_path / "plan_repaired.json", tmp_path / "plan.json"
    for path, value in zip(paths, records(COTTAGE, cottage()), strict=True):
        path.write_text(json.dumps(value))
    assert script("repair_plan", *paths, "--out", tmp_path).returncode == 2
    assert "lot" in json.loads(paths[0].read_text())
