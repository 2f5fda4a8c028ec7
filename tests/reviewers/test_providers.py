"""Each provider, through its real client."""

import asyncio
import base64
import json
import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.reviewers.scripted import kept_room
from tests.reviewers.stand_in import KEY, REFUSAL
from validate_layout import InputError, check
from validate_layout.common import files
from validate_layout.common.fal import Account
from validate_layout.look.answer import answer_schema
from validate_layout.look.reviewers import eyes_of

NAMES = [
    "anthropic:claude-haiku-5-5",
    "openai:gpt-6-luna",
    "google:gemini-3.8-flash",
    "openrouter:google/gemini-3.8-flash",
    "openai-chat:qwen3-vl:8b",
]
each_provider = pytest.mark.parametrize("name", NAMES)


def failures(name, times=2):
    """The message of each of several looks in one run, and the calls that count."""
    messages = []
    with Account() as account:
        eyes = eyes_of(name, account)
        for _ in range(times):
            with pytest.raises(InputError) as raised:
                eyes.look({"A": b"\xff\xd8\xff"}, "Look.", answer_schema())
            messages.append(str(raised.value))
    assert KEY not in "".join(messages)
    return messages, account.usage.calls


@each_provider
def test_a_look_decides_and_its_cost_is_told(provider, validate, pair, name):
    run = validate(*pair, "--reviewer", name)
    assert (run.status, run.result["measured"], run.result["warnings"]) == (0, "PASS", [])
    assert run.result["review"]["model"] == name.partition(":")[2]
    assert "call to 127.0.0.1. Reviews used 4,000 tokens in, 500 out" in run.err
    assert ("about $0.0" in run.err) == ("paid" in run.err) == (not name.startswith("openai-chat"))
    (request,) = provider.requests
    assert re.findall(r"Picture \w:|[/_]9j(?=[/_][\w+/=-]{200})", request.text)[::2] == [
        "Picture A:",
        "Picture B:",
    ]
    assert len(request.pictures) == 2 and "restyled" not in request.text
    assert all(b"Exif" not in base64.urlsafe_b64decode(picture)[:99] for picture in request.pictures)
    sent = json.dumps(request.body)
    assert '"only_in": {' in sent and "temperature" not in sent  # the schema


def test_providers_are_asked_to_keep_nothing(provider, pair):
    check(*pair, reviewer="openai:gpt-6-luna")
    check(*pair, reviewer="openrouter:google/gemini-3.8-flash")
    first, second = (request.body for request in provider.requests)
    assert (first["store"], second["provider"]) == (False, {"data_collection": "deny"})


def test_a_model_without_structured_output_is_asked_in_words(provider, pair):
    provider.reply = lambda request: f"Here it is:\n```json\n{kept_room(request)}\n```"
    assert check(*pair, reviewer="anthropic:claude-3-haiku-20240307").overall == "PASS"


@each_provider
@pytest.mark.parametrize("reply", [REFUSAL, '{"shell": "maybe"}'], ids=["refusal", "malformed"])
def test_a_bad_answer_is_asked_for_twice_in_all_and_counts_as_unseen(provider, validate, pair, name, reply):
    provider.reply = lambda request: reply
    run = validate(*pair, "--reviewer", name, "--require-review")
    assert (run.status, run.result["looked"], len(provider.requests)) == (3, False, 2)
    assert "refused twice" in run.err and re.search("2 (paid )?calls", run.err)
    assert not list(files.cache_folder().glob("answers/*.json"))


@each_provider
@pytest.mark.parametrize(
    ("status", "words", "requests"), [(401, "refused the key", 1), (404, "has no model", 1), (429, "rate", 6)]
)
def test_a_lost_cause_stops_further_calls(provider, name, status, words, requests):
    provider.reply = lambda request: status
    messages, paid = failures(name)
    assert all(words in message for message in messages)
    assert re.search(r"error for \[key\]|API key not valid", messages[0])  # the provider's own words
    assert (len(provider.requests), paid) == (requests, 0)


@each_provider
@pytest.mark.parametrize(("fault", "words", "cost"), [(500, "server error", 0), ("dropped", "twice", 2)])
def test_a_failed_request_is_not_sent_again_and_the_run_goes_on(provider, name, fault, words, cost):
    provider.reply = lambda request: fault
    messages, paid = failures(name)
    assert words in messages[0] and (len(provider.requests), paid) == (2, cost)


def test_two_timeouts_stop_further_calls(provider, monkeypatch):
    monkeypatch.setenv("VALIDATE_LAYOUT_FAL_DEADLINE", "0.3")
    provider.reply = lambda request: "silent"
    messages, paid = failures(NAMES[0], 3)
    assert "no answer within 0.3 s" in messages[2] and paid == 2


@each_provider
def test_a_server_that_is_down_costs_nothing(provider, monkeypatch, name):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        for variable in filter(lambda variable: variable.endswith("BASE_URL"), provider.environment()):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        messages, paid = failures(name)
    assert "can't be reached" in messages[1] and paid == 0


def test_check_leaves_no_trace_in_an_event_loop_or_in_threads(provider, pair, tmp_path, monkeypatch, capfd):
    async def in_a_loop():
        return check(*pair, reviewer=NAMES[0])

    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor(5) as pool:
        results = [asyncio.run(in_a_loop()), *pool.map(lambda name: check(*pair, reviewer=name), NAMES)]
    assert [result.review.model for result in results] == [n.partition(":")[2] for n in (NAMES[0], *NAMES)]
    assert capfd.readouterr() == ("", "")
    assert {*tmp_path.iterdir(), *files.cache_folder().iterdir(), *Path.home().iterdir()} == set(pair)


@pytest.mark.parametrize(
    ("name", "variable", "value", "words"),
    [
        (NAMES[0], "ANTHROPIC_API_KEY", "", "set ANTHROPIC_API_KEY"),
        (NAMES[1], "OPENAI_API_KEY", f"{KEY}\nmore", "copy it again"),
        (NAMES[2], "GOOGLE_API_KEY", " ", "GOOGLE_API_KEY or GEMINI_API_KEY"),
        (NAMES[4], "OPENAI_BASE_URL", "", "address in OPENAI_BASE_URL"),
        (NAMES[4], "OPENAI_BASE_URL", "127.0.0.1/v1", "starts with http"),
    ],
)
def test_a_missing_key_or_address_is_one_line(
    provider, validate, pair, monkeypatch, name, variable, value, words
):
    monkeypatch.setenv(variable, value)
    run = validate(*pair, "--reviewer", name)
    assert (
        (run.status, run.out, run.err.count("\n")) == (2, "", 1) and words in run.err and KEY not in run.err
    )


def test_a_missing_extra_says_how_to_get_it(provider, validate, pair, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    assert "--with reviewers" in validate(*pair, "--reviewer", NAMES[0]).err
    with monkeypatch.context() as older, pytest.raises(InputError, match="Python 3.11"):
        older.setattr(sys, "version_info", (3, 10, 14))
        eyes_of(NAMES[0], Account())
