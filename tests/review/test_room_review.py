import json

import numpy as np
import pytest
from PIL import Image

from evals.review import agreement
from tests.review import studio
from validate_layout.common.errors import InputError
from validate_layout.common.packet import Key
from validate_layout.look.packet import contents
from validate_layout.look.places import choose_places
from validate_layout.look.released_answer import interpret
from validate_layout.run import review
from validate_layout.store.results import load_result

KEY = Key("k", {"A": "render", "B": "reference"}, [{"role": "control", "box": [0, 0, 1, 1]}] * 6, {})


def answered(packet, **changes):
    packet.answer.write_text(json.dumps(studio.answer_to(packet.prompt.read_text("utf-8"), **changes)))
    return packet.answer


def opinion(keep_furniture=False, **changes):
    return interpret(studio.answer_to('"packet": "k"', **changes), KEY, keep_furniture=keep_furniture)


def entries(project):
    return (project / "notes.md").read_text("utf-8").split("### Layout Validation")[1:]


def test_a_packet_gives_nothing_away(result_path):
    packet = review.make_packet(result_path)
    names = sorted(path.name for path in packet.folder.iterdir())
    assert names == ["A.png", "B.png", "blend.png", "places-1.png", "places-2.png", "prompt.md"]
    told = packet.prompt.read_text("utf-8") + packet.task
    secrets = (
        "0.43",
        "REVIEW",
        "Lines are gone",
        "Smith",
        "loft",
        "lounge",
        "render",
        "reference",
        "validate",
    )
    assert not [word for word in (*secrets, "$") if word in told]
    assert all(Image.open(path).info == {} for path in packet.pictures)
    assert Image.open(packet.pictures[0]).size == Image.open(packet.pictures[1]).size


def test_a_review_is_unblinded_saved_and_noted_once(result_path, project):
    packet = review.make_packet(result_path)
    photo, render = sorted(packet.key.roles, key=packet.key.roles.get)
    gone = {"what": "the left window", "how": f"only in {photo}", "place": 2}
    reason = f"[{photo}] has a window where [{render}] has wall."
    answer = answered(packet, shell="different", differences=[gone], reason=reason)
    result = review.record(result_path, answer)
    assert (result["overall"], result["measured"], result["review"]["by"]) == ("FAIL", "REVIEW", "agent")
    assert result["review"]["reason"] == "The photo has a window where the render has wall."
    (difference,) = result["review"]["differences"]
    assert (difference["change"], difference["box"]) == ("removed", packet.key.places[1]["box"])
    assert "Keep the left window" in result["prompt_hint"]
    assert review.record(result_path, answer) == result == load_result(result_path)
    studio.validate(project, "--no-images")
    assert len(entries(project)) == 3 and "| Overall | FAIL |" in entries(project)[-1]
    assert load_result(result_path)["review"] == result["review"]


def test_the_user_has_the_last_word_and_the_notes_end_with_it(result_path, project):
    answer = answered(review.make_packet(result_path))
    for verdict in ("PASS", "FAIL", "PASS"):
        result = review.decide(result_path, verdict, "As | agreed")
        assert (result["overall"], result["measured"]) == (verdict, "REVIEW")
        assert f"| Overall | {verdict} |" in entries(project)[-1]
    with pytest.raises(InputError, match="user has decided"):
        review.record(result_path, answer)


def test_a_review_of_a_changed_render_is_refused_even_after_a_new_measurement(result_path, project):
    answer = answered(review.make_packet(result_path))
    studio.copy_sample("room", project / "renders/loft.png")
    for step in (review.make_packet, lambda path: review.decide(path, "PASS", "Fine")):
        with pytest.raises(InputError, match="loft.png: has changed"):
            step(result_path)
    studio.validate(project, "--no-images")
    with pytest.raises(InputError, match="loft.png: has changed"):
        review.record(result_path, answer)
    assert "review" not in load_result(result_path)


def test_the_command_exits_by_verdict_and_names_a_bad_file(script, result_path, tmp_path):
    done = script("review", "decide", result_path, "FAIL", "--reason", "No window", "--json")
    assert (done.returncode, json.loads(done.stdout)["review"]["by"]) == (1, "user")
    for text in ("[]", '{"kind": "plan"}', '{"overall": "PASS"}', '{"overall": "ERROR"}'):
        (tmp_path / "odd.json").write_text(text)
        done = script("review", "packet", tmp_path / "odd.json")
        assert done.returncode == 2 and "odd.json" in done.stderr


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"shell": " Same."}, "PASS"),
        ({"shell": "unsure"}, "REVIEW"),
        ({"differences": [{"what": "a door", "how": "hidden_in_A"}]}, "PASS"),
        ({"differences": [{"what": "a door", "how": "only in [A]"}]}, "REVIEW"),
        ({"fixtures_moved": ["toilet"], "furniture": "rearranged"}, "PASS"),
        ({"fixtures_moved": ["toilet"], "keep_furniture": True}, "FAIL"),
        ({"furniture": "rearranged", "keep_furniture": True}, "FAIL"),
    ],
)
def test_what_an_answer_means(changes, verdict):
    assert opinion(**changes)["verdict"] == verdict


def test_labels_become_names_and_the_article_stays():
    reason = opinion(reason="A door is in A, not picture B. A has one.", fixtures_moved=["hob"])["reason"]
    assert reason == "A door is in the render, not the photo. The render has one. Fixtures moved: hob."


@pytest.mark.parametrize(
    "changes",
    [
        {"shell": "same, different or unsure"},
        {"shell": ["same"]},
        {"reason": "..."},
        {"places": [{"place": 1, "A": "wall", "B": "wall"}]},
        {"places": "all alike"},
        {"differences": [{"what": "a door", "how": "odd"}]},
        {"fixtures_moved": "toilet"},
    ],
)
def test_a_malformed_answer_names_its_field(changes):
    with pytest.raises(InputError, match=next(iter(changes))):
        opinion(**changes)


@pytest.mark.parametrize("count", [0, 1, 9])
def test_always_six_different_places_with_controls_and_the_worst_finding(count):
    findings = [(0.1 * n, 0.1 + 0.6 * (n % 2), 0.1 * n + 0.1, 0.3 + 0.6 * (n % 2)) for n in range(count)]
    outpainted = np.array([[0.5, 0, 0.25], [0, 1, 0], [0, 0, 1]])
    places = choose_places(findings, outpainted, upright=False)
    assert len({place.boxes for place in places}) == 6
    assert [place.role for place in places].count("doubtful") == min(count, 4)
    for on_photo, on_render in (place.boxes for place in places):
        assert on_render[0] == pytest.approx(0.25 + on_photo[0] / 2)
    assert not findings or places[0].boxes[0][:2] == (0, 0)


def test_a_squashed_render_gets_its_shape_back_and_an_agreed_change_is_covered(project, result_path):
    studio.copy_sample("room", project / "renders/loft.png", (320, 320))
    studio.validate(project, "--no-images", "--ignore", "0,0.1,0.25,0.7")
    photo, render = (picture.pixels for picture in contents(load_result(result_path))["pictures"])
    assert photo.shape == render.shape
    for pixels in (photo, render):
        assert (pixels[120:560, 20:300] == 128).all() and pixels[120:560, 400:700].std() > 5


def test_the_agreement_tool_counts_answers(project, tmp_path, capsys):
    rows = [
        {"id": name, "reference": "references/lounge.jpg", "render": f"renders/{render}.png", "shell": shell}
        for name, render, shell in (
            ("a", "japandi", "kept"),
            ("b", "loft", "changed"),
            ("c", "loft", "unsure"),
        )
    ]
    pairs, work = project / "pairs.jsonl", tmp_path / "work"
    pairs.write_text("\n".join(map(json.dumps, rows)))
    agreement.make_packets(pairs, work)
    for name, entry in json.loads((work / "index.json").read_text()).items():
        (tmp_path / f"{name}.json").write_text(json.dumps(studio.answer_to(f'"packet": "{entry["packet"]}"')))
    agreement.score(pairs, work, tmp_path)
    table = capsys.readouterr().out
    assert "| review every pair | 1/2 = 50.0% (9% to 91%) | 1 | 0 | 0 | 2 |" in table
    assert "b: labelled FAIL, reviewed PASS" in table
