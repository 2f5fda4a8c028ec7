import shutil
import threading

import numpy as np
from PIL import Image

from tests.mcp_server.host import Reply
from tests.review.studio import copy_sample, sides
from validate_layout.mcp_server import checks, replies, turns, words
from validate_layout.model.result import Result
from validate_layout.run.work import Outcome

FLAT = {"project": "Smith flat"}
JAPANDI = {**FLAT, "renders": ["japandi"]}
LOFT = {**FLAT, "renders": ["loft"]}


def test_a_refused_answer_gets_one_more_try_and_then_the_batch_goes_on(host, host_with):
    first = host("check_renders", **FLAT)
    again = host("record_look", answer="I can't see any pictures.")
    assert "refused: holds no JSON object" in again.text and "## Elements" in again.text
    assert (again.packet, len(again.pictures)) == (first.packet, 2)

    host = host_with()  # a restart gives no further try
    second = host("record_look", answer={**first.kept(), "elements": []})
    assert "Refused again: it lists no element" in second.text and second.packet not in (None, first.packet)
    assert "no packet" in host("record_look", answer=first.kept()).error
    done = host("record_look", answer=second.window_gone())
    assert "Done: 1 REVIEW, 1 FAIL" in done.text and "both answers were refused" in done.text
    assert host("check_renders", **FLAT).packet == first.packet


def test_a_model_that_lost_the_rules_gets_them_again(host):
    second = host("record_look", answer=host("check_renders", **FLAT).kept())
    again = host("check_renders", **FLAT)
    assert again.packet == second.packet and "## Elements" in again.text and "render 2 of 2" in again.text


def test_a_disputed_look_gets_a_second_whose_mark_must_be_read(host):
    second = host("record_look", answer=host("check_renders", **LOFT).kept())
    assert "A second look is needed" in second.text and "Picture place-1:" in second.text
    guess = {"packet": second.packet, "mark": "AAAA", "places": [], "reason": "Fine."}
    assert "its mark is not the one" in host("record_look", answer=guess).text
    assert "PASS" not in host("record_look", answer=guess).text.split("\n")[0]


def test_two_checks_may_be_open_at_once_and_the_commands_see_their_looks(host, root, command):
    japandi, loft = host("check_renders", **JAPANDI), host("check_renders", **LOFT)
    assert "Done: 1 PASS" in host("record_look", answer=japandi.kept()).text
    assert "Done: 1 FAIL" in host("record_look", answer=loft.window_gone()).text
    run = command("validate", "--root", root, "--project", "Smith flat", "--json", "--no-images")
    assert [result["overall"] for result in run.results] == ["PASS", "FAIL"]


def test_a_render_that_is_replaced_on_the_way_never_keeps_its_pass(host, project):
    second = host("record_look", answer=host("check_renders", **FLAT).kept())
    copy_sample("window_gone", project / "renders/japandi.png", (420, 280))
    assert "PASS" not in host("record_look", answer=second.window_gone()).text.split("\n")[0]

    asked = host("check_renders", **JAPANDI)
    copy_sample("window_gone", project / "renders/japandi.png", (390, 260))
    anew = host("record_look", answer=asked.kept())
    assert "not recorded" in anew.text and anew.packet not in (None, asked.packet)


def test_what_is_asked_reaches_the_verdict(host, root):
    copy_sample("room", root / "room.jpg")
    copy_sample("restyled", root / "new.jpg")
    loose = {"photo": "room.jpg", "renders": "new.jpg"}
    floor = {"aspect": "floor", "what": "another floor", "box_in": "A", "box": sides(0, 70, 100, 100)}
    assert (
        "1 PASS"
        in host("record_look", answer={**host("check_renders", **loose).kept(), "changes": [floor]}).text
    )
    assert "1 FAIL" in host("check_renders", **loose, profile="listing").text
    assert "1 FAIL" in host("check_renders", **loose, keep=["floor"]).text
    assert "1 PASS" in host("check_renders", **loose, keep=["floor"], ignore=["0,0.6,1,1"]).text

    host("record_look", answer=host("check_renders", **LOFT).window_gone())
    assert "1 PASS" in host("check_renders", **LOFT, expect=["window on the left wall: removed"]).text
    assert "1 PASS" in host("check_renders", **LOFT, expect=[]).text
    assert "1 FAIL" in host("check_renders", **LOFT, forget=["expect"]).text


def test_a_long_batch_goes_on_over_several_calls(host, project, monkeypatch):
    host("record_look", answer=host("check_renders", **JAPANDI).kept())
    shutil.copy(project / "renders/japandi.png", project / "renders/loft.png")
    monkeypatch.setattr(checks, "SECONDS_A_CALL", 0)
    assert "1 of 2 renders are done" in host("check_renders", **FLAT).text
    assert "Done: 2 PASS" in host("check_renders", **FLAT).text


def test_slow_work_is_answered_in_time_and_done_once(monkeypatch):
    release, calls = threading.Event(), []

    def work():
        calls.append(release.wait(60))
        return ["Painted."]

    taking = turns.Turns()
    with monkeypatch.context() as patch:
        patch.setattr(turns, "LONGEST_WAIT", 0)
        assert "Still working" in Reply(taking.take(work)).text
    release.set()
    assert (Reply(taking.take(work)).text, calls) == ("Painted.", [True])


def test_noise_fits_a_reply():
    noise = np.random.default_rng(0).integers(0, 2, (6, 900, 1300, 3), np.uint8) * 255
    result = replies.as_result([Image.fromarray(each) for each in noise])
    assert len(result.model_dump_json()) < 1_000_000
    assert len(Reply(result).pictures) == 6


def test_hundreds_of_verdicts_fit_a_reply_with_the_worst_first():
    figures = {"ssim_score": 0.5, "edge_iou": 0.5, "pixels_changed_pct": 50, "looked": True}
    results = [
        Result(
            id=f"客厅{n}" * 8, overall="PASS" if n < 699 else "FAIL", warnings=(f"no depth {n}",), **figures
        )
        for n in range(700)
    ]
    (text,) = words.verdicts(list(map(Outcome, results)))
    assert len(text.encode()) < replies.MOST_TEXT_BYTES
    assert "699 PASS, 1 FAIL" in text and "FAIL    客厅699" in text and "more, none worse" in text


def test_a_draft_that_is_only_the_photo_again_is_not_offered(host, monkeypatch):
    monkeypatch.setattr("validate_layout.fix.remedy.draft_of", lambda photo, *_: (photo, []))
    assert "1 FAIL" in host("record_look", answer=host("check_renders", **LOFT).window_gone()).text
    reply = host("fix", render="loft", **FLAT)
    assert reply.text.startswith("No mask and no draft. Render again") and "only the photo" in reply.text
    assert "add to the prompt" in reply.text and not reply.pictures
