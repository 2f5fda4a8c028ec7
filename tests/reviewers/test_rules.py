"""What holds for every reviewer: when one is asked, the cap and the cache."""

import json
import shutil
from functools import partial

import pytest

from tests.review import studio
from tests.reviewers.scripted import kept_room
from validate_layout import InputError, check, validate_layout
from validate_layout.common import files
from validate_layout.common.fal import Account, models
from validate_layout.look.answer import answer_schema
from validate_layout.look.reviewers import eyes_of

NAME = "openai-chat:local"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--reviewer", "gemini"], "is no reviewer; use anthropic:MODEL"),
        (["--reviewer", "anthropic"], "is no reviewer"),
        (["--reviewer", ""], "is no reviewer"),
        (["--reviewer", "claude"], "not on the PATH"),
        (["--reviewer", "fal:some/model"], "FAL_KEY"),
        (["--reviewer", "openrouter:gemini-3.8-flash"], "openrouter:MAKER/MODEL"),
        (["--reviewer", "fal:gemini-3.8-flash"], "fal:MAKER/MODEL"),
        (["--review"], "FAL_KEY"),
        (["--reviewer", NAME, "--offline"], "--offline"),
    ],
)
def test_a_reviewer_that_cannot_be_asked_is_one_line_before_any_work(validate, tmp_path, words, cause):
    project = studio.make_project(tmp_path)
    before = set(tmp_path.rglob("*"))
    run = validate("--project", project, *words)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1) and cause in run.err
    assert set(tmp_path.rglob("*")) == before


def test_the_variable_only_says_whom_review_asks(provider, validate, pair, monkeypatch):
    monkeypatch.setenv("VALIDATE_LAYOUT_REVIEWER", NAME)
    assert validate(*pair).status == 3
    assert validate(*pair, "--gate", "layout", "--review", "unsure").status == 0
    assert validate_layout(*pair, ".")["overall"] == "REVIEW" and not provider.requests
    assert validate(*pair, "--review").result["review"]["model"] == "local"


def test_an_accepted_answer_is_paid_for_once(provider, validate, pair):
    def afresh(name=NAME):
        shutil.rmtree(files.cache_folder() / "reviews", ignore_errors=True)
        shutil.rmtree("out", ignore_errors=True)
        return validate(*pair, "--reviewer", name, "--out", "out").status, len(provider.requests)

    provider.reply = lambda request: kept_room(request) if "was refused" in request.text else "Alike."
    assert afresh() == afresh() == (0, 2)
    (entry,) = files.cache_folder().glob("answers/*.json")
    entry.write_text("{")
    assert afresh() == afresh() == (0, 4)
    assert afresh("openai-chat:another") == (0, 6)


def test_depth_from_fal_and_a_providers_looks_share_the_cap(provider, fal, validate, pair):
    run = validate(*pair, "--reviewer", NAME, "--fetch-depth", "--max-fetches", 2)
    assert (len(fal.submissions), provider.requests) == (2, [])
    assert "raise --max-fetches" in run.err and "0 calls to 127.0.0.1.\n2 paid calls to fal.ai." in run.err


def test_the_python_function_takes_a_name_or_a_function(provider, pair, tmp_path):
    def broken(pictures, prompt, schema):
        raise RuntimeError("no luck")

    def unsure(pictures, prompt, schema):
        return studio.answer_to(prompt, shell="unsure")

    assert "no luck" in validate_layout(*pair, tmp_path, reviewer=broken)["warnings"][-1]
    with pytest.raises(InputError, match="offline"):
        validate_layout(*pair, tmp_path, reviewer=unsure, offline=True)
    assert validate_layout(*pair, tmp_path, reviewer=unsure)["overall"] == "REVIEW"
    assert validate_layout(*reversed(pair), tmp_path, "back", reviewer=NAME)["overall"] == "PASS"


def test_an_async_function_is_refused(pair, tmp_path, recwarn):
    async def reviewer(pictures, prompt, schema):
        return studio.answer_to(prompt)

    for given in (reviewer, partial(reviewer), lambda *args: reviewer(*args)):
        with pytest.raises(InputError, match="async function"):
            check(*pair, reviewer=given)
    result = validate_layout(*pair, tmp_path, reviewer=lambda *given: reviewer(*given))
    assert result["overall"] == "REVIEW" and "async function" in result["warnings"][-1] and not recwarn


def test_fal_gets_a_current_model_or_the_one_named(fal, validate, pair, monkeypatch):
    fal.vision_reply = lambda job: json.dumps(studio.answer_to(job.prompt))
    assert "Reviews used 4,000 tokens in, 500 out, about $0.0049." in validate(*pair, "--review").err
    monkeypatch.setenv("VALIDATE_LAYOUT_REVIEWER", "fal:maker/other")
    assert validate(*reversed(pair), "--review", "all").result["review"]["model"] == "maker/other"
    asked = [(job.model, job.reasoning) for job in fal.submissions if hasattr(job, "model")]
    assert asked == [("google/gemini-3.8-flash", True), ("maker/other", True)]


def test_an_unknown_model_at_fal_stops_reviews_but_not_depth(fal, pair):
    with Account() as account:
        eyes = eyes_of("fal:maker/unknown", account)
        for _ in range(2):
            with pytest.raises(InputError, match="not a valid model"):
                eyes.look({"A": b""}, "Look.", {})
        assert models.estimate_depth(account, models.DEFAULT_DEPTH_ENDPOINT, pair[0].read_bytes())
    assert len(fal.submissions) == 2


def test_the_schema_is_one_that_strict_modes_take():
    def walk(node):
        assert set(node) <= {
            "type",
            "enum",
            "anyOf",
            "items",
            "properties",
            "required",
            "additionalProperties",
        }
        assert ("type" in node) != ("anyOf" in node)
        if "properties" in node:
            assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
        inner = [*node.get("anyOf", ()), *node.get("properties", {}).values(), node.get("items")]
        return ("anyOf" in node) + sum(map(walk, filter(None, inner)))

    assert 0 < walk(answer_schema()) <= 16  # Anthropic's limit on unions
