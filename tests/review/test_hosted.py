import json

import pytest

from tests.fal.stand_in import sent_picture
from tests.review import studio
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.run import review
from validate_layout.run.hosted import review_outcomes
from validate_layout.run.request import Outcome
from validate_layout.store.results import load_result


def well_formed(job):
    return f"```json\n{json.dumps(studio.answer_to(job.prompt, shell='different'))}\n```"


def reviewed(paths, which="unsure", **options):
    with Account(**options) as account:
        outcomes = [Outcome(load_result(path)) for path in paths]
        return [outcome.result for outcome in review_outcomes(outcomes, which, account)]


def test_only_the_unsure_are_sent_and_an_answer_is_paid_for_once(fal, result_path):
    fal.vision_reply = well_formed
    passed = result_path.with_name("diff_japandi_result.json")
    studio.edit(passed, overall="PASS")
    unreviewed = result_path.read_bytes()
    first, second = reviewed([passed, result_path])
    assert "review" not in first
    assert (second["overall"], second["measured"], second["review"]["by"]) == ("FAIL", "REVIEW", "hosted")
    assert load_result(result_path) == second
    (job,) = fal.submissions
    assert [sent_picture(url).format for url in job.image_urls] == ["JPEG"] * 5
    assert job.headers["X-Fal-Store-IO"] == "0" and "loft" not in job.prompt

    result_path.write_bytes(unreviewed)
    assert reviewed([result_path]) == [second] and len(fal.submissions) == 1
    assert reviewed([passed, result_path], "all")[0]["overall"] == "FAIL" and len(fal.submissions) == 2


def test_a_malformed_answer_is_asked_for_once_more(fal, result_path):
    fal.vision_reply = lambda job: '{"shell": "maybe"}'
    (result,) = reviewed([result_path])
    assert result["overall"] == "REVIEW" and "malformed twice" in result["warnings"][-1]
    assert len(fal.submissions) == 2 and "review" not in load_result(result_path)
    fal.vision_reply = lambda job: well_formed(job) if "was refused" in job.prompt else "They look alike."
    assert reviewed([result_path])[0]["overall"] == "FAIL" and len(fal.submissions) == 4


@pytest.mark.parametrize(
    ("fault", "cap", "words"), [("no balance", 9, "balance"), (None, 0, "--max-fetches")]
)
def test_a_failure_leaves_the_measured_verdict(fal, result_path, fault, cap, words):
    fal.fault = fault
    (result,) = reviewed([result_path], max_calls=cap)
    assert result["overall"] == "REVIEW" and words in result["warnings"][-1]


def test_nothing_is_sent_offline_or_after_the_users_decision(fal, result_path):
    with pytest.raises(InputError, match="--offline"):
        reviewed([result_path], offline=True)
    review.decide(result_path, "PASS", "Agreed with the client")
    assert reviewed([result_path], "all")[0]["overall"] == "PASS" and not fal.requests
