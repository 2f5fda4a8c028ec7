import csv
import datetime
import json

import pytest

from tests.review.studio import copy_sample
from validate_layout import Finding, InputError, Result, validate_layout
from validate_layout.model.tags import amount
from validate_layout.present.groups import Groups

QUICK = ("--no-images", "--jobs", "1")


@pytest.fixture
def pair(tmp_path):
    return copy_sample("room", tmp_path / "room.jpg"), copy_sample("restyled", tmp_path / "a.jpg")


def test_tags_outlast_a_rerun_and_cost_no_new_measuring(command, pair):
    def tags(*words):
        return command(*pair, *QUICK, "--json", *words).result["tags"]

    assert tags("--tag", "Provider = gemini", "--tag", "note=a=b") == {"provider": "gemini", "note": "a=b"}
    assert tags() == tags("--force") == {"provider": "gemini", "note": "a=b"}
    assert "(saved result)" in command(*pair, *QUICK, "--tag", "cost=0.04", "--tag", "note=").out
    assert tags() == {"provider": "gemini", "cost": "0.04"}
    copy_sample("window_gone", pair[1])
    assert tags() == {}


def test_a_tag_needs_a_name_and_a_value(command, pair):
    run = command(*pair, "--tag", "gemini")
    assert (run.status, run.out) == (2, "") and "NAME=VALUE" in run.err


@pytest.mark.parametrize(
    "text",
    [
        "reference;render;Provider;Unit Cost;empty\nroom.jpg;a.jpg;=flux;2;\n",
        '{"reference": "room.jpg", "render": "a.jpg", "provider": "=flux", "unit_cost": 2, "boxes": [1]}',
        '{"reference": "room.jpg", "render": "a.jpg", "tags": {"Provider": "=flux", "unit cost": 2}}',
    ],
)
def test_extra_columns_reach_the_result_and_the_table(command, pair, tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    words = ("--tag", "provider=other", "--tag", "label=monday", "--csv", "out.csv")
    run = command("--pairs", "pairs.txt", *QUICK, "--json", *words)
    assert run.result["tags"] == {"provider": "=flux", "unit_cost": "2", "label": "monday"}
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["tag_provider"], row["tag_label"], row["label"]) == ("'=flux", "monday", "a")
    assert row["date"] == run.result["date"] and datetime.date.fromisoformat(row["date"])


def test_the_function_takes_tags(pair, tmp_path):
    assert validate_layout(*pair, tmp_path, images=False, tags={"cost": 0.04})["tags"] == {"cost": "0.04"}
    with pytest.raises(InputError, match="tags takes a dict"):
        validate_layout(*pair, tmp_path, tags="provider=flux")


def test_group_by_keeps_standard_output_json(command, pair):
    run = command(*pair, *QUICK, "--json", "--tag", "provider=flux", "--group-by", "Provider")
    assert json.loads(run.out) and "| flux | 1 |" in run.err
    assert (
        "No render has the tag model; there is provider." in command(*pair, *QUICK, "--group-by", "model").out
    )


def table_of(*results):
    groups = Groups("provider")
    for overall, tags, more in results:
        groups.add(Result(overall=overall, tags=tags, ssim_score=0, edge_iou=0, pixels_changed_pct=0, **more))
    header, _, *rows = (line.strip("| ").split(" | ") for line in groups.table().split("\n"))
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_providers_are_compared():
    lost = Finding("structure_lost", element="window", change="removed", source="seen")
    flux = {"provider": "flux", "cost": "0.05"}
    first, second, third = table_of(
        ("PASS", {"provider": "echo"}, {"unedited": True}),
        ("PASS", flux, {"depth_ssim": 0.9}),
        ("FAIL", {"provider": "Flux", "cost": "0,05"}, {"depth_ssim": 0.7, "findings": (lost, lost)}),
        ("REVIEW", flux, {}),
        ("PASS", flux, {}),
        ("PASS", {}, {}),
    )
    assert first["By provider"] == "(no tag)"
    assert list(second.values()) == [
        "flux",
        "4",
        "2",
        "50% (15% to 85%)",
        "1",
        "window removed (1)",
        "0.80",
        "0.1",
    ]
    assert (third["Passed"], third["Commonest fault"]) == ("0", "only the photo again (1)")


@pytest.mark.parametrize(
    ("costs", "cell"),
    [
        (["€1", "2 €"], "1.50 €"),
        (["1", None], "unknown: 1 without a cost"),
        (["1", "1,234"], 'unknown: write "1,234" as a number like 0.04'),
        (["£1", "€1"], "unknown: costs in £ and €"),
    ],
)
def test_a_cost_is_never_guessed(costs, cell):
    (row,) = table_of(*(("PASS", {"provider": "a"} | ({"cost": c} if c else {}), {}) for c in costs))
    assert row["Cost per pass"] == cell and "Mean depth SSIM" not in row


@pytest.mark.parametrize(
    ("text", "read"),
    [("$.04", (0.04, "$")), ("0,039", (0.039, "")), ("4e-05", (4e-05, "")), ("-1", None), ("#DIV/0!", None)],
)
def test_amounts(text, read):
    assert amount(text) == read


def test_in_a_project_tags_follow_a_renamed_render_into_another_folder(command, project):
    command("--project", project, "japandi", *QUICK, "--tag", "provider=gemini", "--tag", "cost=1")
    (project / "renders/japandi.png").rename(project / "renders/final.png")
    run = command("--project", project, "final", *QUICK, "--json", "--out", "checks", "--tag", "cost=2")
    assert run.result["tags"] == {"provider": "gemini", "cost": "2"}
