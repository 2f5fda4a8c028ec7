import json
import shutil
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from evals.layers.fixtures import BLUE, block, five_edits, ground, known, write_known, write_stack
from tests.page_commands import commands_of, run_command
from validate_layout.common.png import write_png
from validate_layout.extras.layers.layer import Layer, grouped, likeness
from validate_layout.extras.layers.matching import warp


@pytest.fixture
def score(command):
    def run(predicted, truth, *options):
        write_stack(Path("predicted"), predicted)
        write_stack(Path("truth"), truth)
        return command("eval_layers", "predicted", "truth", "--json", *options)

    return run


def curve(record):
    return [(row["rgb_l1"], row["alpha_iou"]) for row in record["by_edits"]]


def random_layers(seed, count):
    chance = np.random.default_rng(seed)
    layers = chance.integers(0, 256, (count, 12, 16, 4), np.uint8)
    for layer, (y, x, height, width) in zip(layers, chance.integers(0, 9, (count, 4)), strict=True):
        shown = layer[y : y + height, x : x + width, 3].copy()
        layer[..., 3] = 0
        layer[y : y + height, x : x + width, 3] = shown * (shown > 60)
    return layers


@pytest.mark.parametrize("name", known())
def test_known_answers(score, name):
    predicted, truth, expected = known()[name]
    assert curve(score(predicted, truth).results[0]) == [pytest.approx(row) for row in expected]


@given(st.integers(0, 9999))
def test_likeness_is_as_defined_with_hidden_colour(seed):
    ours, truth = random_layers(seed, 2)
    gaps = abs(ours[..., :3] / 255 - truth[..., :3] / 255)[truth[..., 3] > 0]
    alphas = np.stack([ours[..., 3], truth[..., 3]])
    expected = (gaps.mean() if gaps.size else 0, alphas.min(axis=0).sum() / max(alphas.max(axis=0).sum(), 1))
    assert likeness(Layer([], ours), Layer([], truth)) == pytest.approx(expected)


@given(st.integers(0, 9999))
def test_grouping_peels_off_the_uncovered_layers(seed):
    layers = random_layers(seed, 7)
    remaining, groups = list(range(7)), []
    while remaining:
        shown = layers[..., 3] > 0
        groups.append(
            [i for i in remaining if not any((shown[i] & shown[j]).any() for j in remaining if j > i)]
        )
        remaining = [i for i in remaining if i not in groups[-1]]
    ours = grouped([Layer([index], layer) for index, layer in enumerate(layers)])
    assert [each.names for each in ours] == groups[::-1]
    for each in ours:
        assert (each.rgba == reduce(Image.alpha_composite, map(Image.fromarray, layers[each.names]))).all()


def test_warping_keeps_order_and_prefers_the_diagonal():
    assert warp([[0, 1], [1, 0], [1, 0]]) == [(0, 0), (1, 1), (2, 1)]
    assert warp([[0, 0], [0, 0], [0, 0]]) == [(0, 0), (1, 0), (2, 1)]
    assert warp([[1, 1, 1]]) == [(0, 0), (0, 1), (0, 2)]


def test_five_cuts_take_five_named_edits_in_natural_order(score):
    predicted, truth = five_edits(60)
    (line,) = score(predicted, truth).results
    merged = sorted(int(each["lower"][0][:-4]) for each in line["edits_used"] if each["stack"] == "predicted")
    assert (merged, curve(line)[-1]) == ([1, 3, 5, 7, 9], (0, 1))
    assert [row["edits"] for row in score(predicted, truth, "--max-edits", "2").results[0]["by_edits"]] == [
        0,
        1,
        2,
    ]


def test_the_truth_is_merged_where_the_prediction_left_layers_together(score):
    (line,) = score([ground(), block(0, 80)], [ground(), block(0, 60), block(20, 80)]).results
    assert [(each["stack"], each["lower"], each["upper"]) for each in line["edits_used"]] == [
        ("truth", ["1.png"], ["2.png"])
    ]


def test_the_papers_preparation(score):
    write_png(Path("predicted/9_text.png"), block(10, 20, BLUE))
    write_png(Path("truth/9_Text.png"), block(10, 30, BLUE))
    for folder in ("predicted", "truth"):
        write_png(Path(folder, "8_texture.png"), block(50, 60, BLUE))
    stacks = [ground(), block(0, 80)], [ground(), block(0, 80), block(0, 90, BLUE, 128)]
    assert curve(score(*stacks).results[0])[0] != (0, 1)
    (line,) = score(*stacks, "--paper").results
    assert (curve(line), line["left_out"]) == ([(0, 1)], {"predicted": [], "truth": ["2.png"]})
    assert len(line["matches"]) == 3 and curve(line["text"])[0][1] == pytest.approx(0.5, abs=0.01)
    assert "no layer is named as text" in score(*stacks, "--text-names", "2.*").err


def test_scaling_keeps_hidden_colour_and_needs_one_shape(score):
    hidden = block(0, 100, alpha=0)
    hidden[..., 0] = 255
    larger = [each.repeat(2, axis=0).repeat(2, axis=1) for each in (ground(), hidden)]
    assert "--short-side" in score(larger[1:], [block(0, 80)]).results[0]["error"]
    assert curve(score(larger[1:], [block(0, 80)], "--short-side", "40").results[0]) == [(0, 0)]
    assert "not the same shape" in score([ground()[:, :40]], [ground()], "--short-side", "40").err


def test_a_data_set_gives_layerds_files_and_counts_what_it_skipped(command):
    write_known(Path())
    Path("predicted/faded/1.png").write_bytes(b"")
    shutil.rmtree("truth/recoloured")
    Path("predicted/half_missing/1.png").unlink()
    write_png(Path("truth/split_apart/1.png"), ground()[:9])
    done = command("eval_layers", "predicted", "truth", "--out", "out", "--json", "--jobs", "2")
    assert done.status == 2 and json.loads(done.err.splitlines()[-1])["skipped"] == 4
    assert "1.png: the file is empty" in done.results[0]["error"] and "is 100x9" in done.results[2]["error"]
    assert json.loads(Path("out/identical.json").read_text()) == [
        {"edits": 0, "rgb_l1": 0, "alpha_iou": 1, "cost": 0}
    ]
    assert json.loads(Path("out/aggregated_scores.json").read_text()) == [
        pytest.approx(
            {
                "max_edits": 0,
                "avg_edits": 0,
                "count": 2,
                "avg_cost": 1 / 18,
                "avg_rgb_l1": 1 / 36,
                "avg_alpha_iou": 11 / 12,
            }
        ),
        {"max_edits": 1, "avg_edits": 0.5, "count": 1, "avg_cost": 0, "avg_rgb_l1": 0, "avg_alpha_iou": 1},
    ]
    assert (255, 0, 0) in {colour for _, colour in Image.open("out/identical-matches.png").getcolors(99_999)}
    assert Image.open("out/aggregated_curve.png").size == Image.open("out/identical-curve.png").size


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone", "truth"], "gone: no such folder"),
        (["empty", "truth"], "empty: holds no layers"),
        (["truth", "truth", "--out", "truth"], "would be read as layers"),
    ],
)
def test_wrong_folders(command, words, cause):
    write_stack(Path("truth"), [ground()])
    Path("empty").mkdir()
    done = command("eval_layers", *words)
    assert done.status == 2 and cause in done.err and not done.out


def test_the_commands_of_the_agents_page(tmp_path):
    folder = tmp_path / "my designs"
    write_known(folder)
    values = {
        "PREDICTED": "predicted/split_overlapping",
        "TRUTH": "truth/split_overlapping",
        "OUT": "the scores",
    }
    plain, paper = (run_command(each, folder, **values) for each in commands_of("layers.md"))
    assert "merged 1.png with 2.png (predicted)" in plain
    assert json.loads(paper)["preparation"]["short_side"] == 512
    assert (folder / "the scores/split_overlapping-matches.png").exists()


@pytest.mark.parametrize("noise", [0, 12])
def test_a_flattened_first_file_is_warned_of_and_a_back_layer_is_not(score, noise):
    truth = five_edits()[1]
    whole = np.array(reduce(Image.alpha_composite, map(Image.fromarray, truth)))
    grain = np.random.default_rng(0).integers(-noise, noise + 1, whole[..., :3].shape)
    whole[..., :3] = (whole[..., :3] + grain).clip(0, 255)
    assert score(truth, truth).results[0]["warnings"] == []
    for true_stack in (truth, [np.flipud(layer).copy() for layer in truth]):
        assert "looks like the flattened picture" in score([whole, *truth], true_stack).err


@pytest.mark.parametrize("name", known())
def test_plain_stacks_get_no_warning(score, name):
    assert "flattened" not in score(*known()[name][:2]).err


def test_nothing_is_replaced_or_passed_over(score, command):
    stack = five_edits()[1]
    Path("predicted.json").write_text('{"prompt": "mine"}')
    assert score(stack, stack, "--out", ".").status == 2 and "mine" in Path("predicted.json").read_text()
    assert [score(stack, stack, "--out", "out", "--no-images").status for _ in range(2)] == [0, 0]
    Image.new("RGB", (9, 9)).save("predicted/preview.jpg")
    assert "preview.jpg: left out" in score(stack, stack).err
    for side in ("predicted", "truth"):
        shutil.copytree(side, f"all-{side}/good")
        Path(f"all-{side}/loop").symlink_to("loop")
    run = command("eval_layers", "all-predicted", "all-truth")
    assert run.status == 2 and "1 designs scored" in run.out and "loop: is a link" in run.err
