"""How llama.cpp, Ollama and LM Studio answer and fail."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.reviewers.scripted import kept_room
from tests.reviewers.stand_in import openai_chat
from tests.reviewers.test_providers import failures
from validate_layout import check
from validate_layout.common.fal import Account
from validate_layout.look.reviewers import eyes_of

NAME = "openai-chat:local"


def completion(request, finish_reason="stop", **message):
    whole = openai_chat("", request.body)
    whole["choices"][0]["message"] |= message
    whole["choices"][0]["finish_reason"] = finish_reason
    return 200, whole


@pytest.mark.parametrize(
    ("field", "more", "finish", "fault"),
    [
        ("reasoning_content", "", "stop", None),
        ("reasoning", "\n", "stop", None),
        ("reasoning_content", " But no, a window is gone.", "stop", "or empty"),
        ("reasoning_content", "", "length", "cut off"),
        ("content", " On a closer look", "length", "cut off"),
    ],
)
def test_reasoning_may_be_the_answer_but_a_draft_never_is(provider, pair, field, more, finish, fault):
    provider.reply = lambda request: completion(request, finish, **{field: kept_room(request) + more})
    result = check(*pair, reviewer=NAME)
    assert (result.overall, len(provider.requests)) == (("REVIEW", 2) if fault else ("PASS", 1))
    assert not fault or (fault in result.warnings[-1] and "OLLAMA_CONTEXT_LENGTH" in result.warnings[-1])


@pytest.mark.parametrize(
    ("ending", "status", "said", "words"),
    [
        ("/v1", 400, {"message": "request (5000 tokens) exceeds the available context size"}, "8,192 tokens"),
        (
            "/v1",
            400,
            "The number of tokens to keep is greater than the context length",
            "too small a context",
        ),
        ("/v1", 500, {"message": "image input is not supported - hint: mmproj"}, "use a vision model"),
        ("/v1", 404, {"message": "model 'local' not found"}, "has no model local"),
        ("", 404, "404 page not found", "OPENAI_BASE_URL should most likely end in /v1"),
        ("/", 200, "Unexpected endpoint or method.", "end in /v1"),
    ],
)
def test_a_lasting_fault_is_named_and_stops_further_calls(provider, monkeypatch, ending, status, said, words):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.address + ending)
    provider.reply = lambda request: (status, {"error": said})
    messages, _ = failures(NAME)
    assert words in messages[1] and len(provider.requests) == 1


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, {"detail": "no grammar today"}),
        (200, {"error": {"message": "no grammar today"}}),
        (400, {"error": {"message": "Provider error", "metadata": {"raw": '{"error": "no grammar today"}'}}}),
    ],
)
def test_another_fault_is_quoted_and_three_in_a_row_stop_further_calls(provider, status, body):
    provider.reply = lambda request: (status, body)
    messages, _ = failures(NAME, 5)
    assert all("no grammar today" in message for message in messages) and len(provider.requests) == 3


def test_it_gets_one_request_at_a_time(provider):
    at_work, most = [], []

    def slowly(request):
        at_work.append(request)
        most.append(len(at_work))
        time.sleep(0.1)
        return at_work.pop().text

    provider.reply = slowly
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda n: eyes_of(NAME, Account()).look({}, f"Look {n}.", {}), range(4))
    assert [f"Look {n}." in reply.answer for n, reply in enumerate(replies)] == [True] * 4 and max(most) == 1


@pytest.mark.parametrize(
    ("host", "deadline", "calls"),
    [
        *((host, 600, "0 calls") for host in ("localhost", "192.168.1.9", "gpu-box", "mac.local")),
        ("api.example.com", 90, "0 paid calls"),
    ],
)
def test_a_local_one_has_longer_and_is_not_called_paid(provider, monkeypatch, host, deadline, calls):
    """Choosing a reviewer sends nothing."""
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{host}:11434/v1")
    eyes_of(NAME, account := Account())
    assert (account.deadline_of(host), account.summary()) == (deadline, f"{calls} to {host}.")
