"""`claude` and `codex`, as fakes that print what the real ones do."""

import json
import os
import sys
from pathlib import Path

import psutil
import pytest

from tests.review import studio
from tests.reviewers.stand_in import KEY
from validate_layout import InputError, check
from validate_layout.common.fal import Account
from validate_layout.look.reviewers import eyes_of

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the fakes are scripts with a #! line")
each_program = pytest.mark.parametrize("name", ["claude", "codex"])


@pytest.fixture
def calls(monkeypatch):
    """Puts the fakes on the PATH, and returns how they were called. FAKE sets what they do."""
    folder = Path(os.environ["PATH"])
    for name in ("claude", "codex"):
        (folder / name).write_text(f"#!{sys.executable}\n{Path(__file__).with_name('fake.py').read_text()}")
        (folder / name).chmod(0o755)
    (folder / "calls").touch()
    (folder / "answer").write_text(json.dumps(studio.answer_to('"packet": "any"')))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return lambda: [json.loads(line) for line in (folder / "calls").read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "model"), [("claude", "claude-opus-5-6"), ("codex", "codex"), ("codex:gpt-6-luna", "gpt-6-luna")]
)
def test_a_look_decides_and_its_folder_is_gone(calls, validate, pair, name, model):
    run = validate(*pair, "--reviewer", name)
    assert (run.status, run.result["review"]["model"]) == (0, model)
    assert "4,000 tokens in, 500 out" in run.err and ("about $0.0260" in run.err) == (name == "claude")
    (call,) = calls()
    labelled = ["Picture A:", "jpeg", "Picture B:", "jpeg"] if name == "claude" else ["A.jpg", "B.jpg"]
    assert call["pictures"] == labelled and not Path(call["folder"]).exists()
    assert ("--model=gpt-6-luna" in call["words"]) == (":" in name)


@pytest.mark.parametrize(("name", "key"), [("claude", "ANTHROPIC_API_KEY"), ("codex", "CODEX_API_KEY")])
def test_the_login_is_used_and_not_a_key_that_happens_to_be_set(calls, monkeypatch, name, key):
    monkeypatch.setenv(key, KEY)
    eyes_of(name, Account()).look({"A": b""}, '"packet": "a"', {})
    assert key not in calls()[0]["keys"]


def test_codex_starts_none_of_the_users_tools(calls):
    eyes_of("codex", Account()).look({"A": b""}, '"packet": "a"', {})
    off = {"--config=mcp_servers.notes.enabled=false", "--disable=shell_tool", "--disable=view_image"}
    assert off <= set(calls()[0]["words"])


def test_an_answer_that_claude_code_turns_down_is_ours_to_judge(calls, pair, monkeypatch):
    monkeypatch.setenv("FAKE", "off schema")
    assert check(*pair, reviewer="claude").overall == "PASS" and len(calls()) == 1


@each_program
def test_a_refusal_is_asked_once_more(calls, pair, monkeypatch, name):
    monkeypatch.setenv("FAKE", "refusal")
    result = check(*pair, reviewer=name)
    assert (result.overall, result.looked, len(calls())) == ("REVIEW", False, 2)
    assert "refusal" in result.warnings[-1]


@each_program
@pytest.mark.parametrize(
    ("fault", "words", "times"),
    [
        ("logged out", r"logged in|Unauthorized \[key\]", 1),
        ("too old", "unknown option", 1),
        ("hang", "timed out", 2),
    ],
)
def test_a_lost_cause_stops_further_calls_and_leaves_no_process(
    calls, monkeypatch, name, fault, words, times
):
    monkeypatch.setenv("FAKE", fault)
    monkeypatch.setenv("VALIDATE_LAYOUT_FAL_DEADLINE", "1.5" if fault == "hang" else "60")
    with Account() as account:
        eyes = eyes_of(name, account)
        for _ in range(3):
            with pytest.raises(InputError, match=words):
                eyes.look({"A": b""}, '"packet": "a"', {})
    assert len(calls()) == times
    assert not any(psutil.pid_exists(call["process"]) for call in calls())
