import asyncio
import io
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from PIL import Image

from tests.app.visitor import error_of, pair, sample
from tests.review import studio
from validate_layout import check


def test_it_answers_as_the_library_does_and_keeps_nothing(client, root):
    fields = {"profile": "listing", "keep": "furniture", "ignore": "0,0,0.2,0.7", "expect": "door: wider"}
    answer = client.post("/v1/check", files=pair(), data=fields)
    same = check(sample("room"), sample("restyled"), **{**fields, "ignore": [(0, 0, 0.2, 0.7)]})
    assert answer.json() == same.to_dict()
    assert (answer.json()["overall"], answer.json()["waiting_for"]) == ("REVIEW", "look")
    assert not list(root.iterdir())


def test_empty_fields_mean_nothing_and_a_mask_is_a_file(client):
    mask = Image.new("L", (450, 300))
    mask.paste(255, (0, 0, 90, 200))
    mask.save(data := io.BytesIO(), "PNG")
    fields = {"profile": "", "keep": "", "expect": "", "ignore": ["", "0.5,0.5,0.6,0.6; back door"]}
    result = client.post("/v1/check", files={**pair(), "ignore": data.getvalue()}, data=fields).json()
    assert (result["profile"], result["ignore_names"]) == ("redesign", ["back door"])
    assert result["ignore"][0] == [0.5, 0.5, 0.6, 0.6] and len(result["mask_sha256"]) == 1


@pytest.mark.parametrize(
    ("files", "fields", "words"),
    [
        ({"render": ("b.jpg", b"<html>")}, {}, "render: not a picture"),
        ({"render": None}, {}, "render: field required"),
        ({"render": None}, {"render": "http://127.0.0.1/b.jpg"}, "render: send the file itself"),
        ({}, {"profile": "sale"}, "the profile is redesign or listing"),
        ({}, {"profil": "listing"}, "profil: extra inputs"),
        ({}, {"expect": "window"}, "is no request"),
        ({}, {"ignore": "0,0,2,2"}, "is no box"),
        ({}, {"ignore": "../mask.png"}, "no path or URL is opened"),
    ],
)
def test_a_bad_request_gets_a_type_and_one_line(client, files, fields, words):
    files = {name: file for name, file in (pair() | files).items() if file}
    status, kind, message = error_of(client.post("/v1/check", files=files, data=fields))
    assert (status, kind) == (422, "bad_input") and words in message


def test_other_errors_have_the_same_form(client):
    broken = {"Content-Type": "multipart/form-data"}
    assert error_of(client.post("/v1/check", content=b"x", headers=broken))[:2] == (400, "bad_request")
    assert error_of(client.get("/v1/check"))[:2] == (405, "method_not_allowed")
    assert error_of(client.get("/v1/projects/none"))[:2] == (404, "not_found")


def test_the_description_is_whole(client):
    text = client.get("/openapi.json").text
    schemas = json.loads(text)["components"]["schemas"]
    assert set(re.findall(r'#/components/schemas/([^"]+)', text)) <= set(schemas)
    assert set(schemas["Check"]["properties"]) == {"photo", "render", "profile", "keep", "expect", "ignore"}
    assert set(client.post("/v1/check", files=pair()).json()) <= set(schemas["Result"]["properties"])
    assert "HTTPValidationError" not in schemas


def test_a_look_earns_a_pass_until_the_cap_and_outlasts_an_outage(start, provider):
    client, reply = start(reviewer="anthropic:model", max_fetches=1), provider.reply
    provider.reply = lambda request: 401
    assert client.post("/v1/check", files=pair()).json()["overall"] == "REVIEW"
    provider.reply = reply
    first, second = (client.post("/v1/check", files=pair()).json() for _ in range(2))
    assert (first["overall"], second["overall"]) == ("PASS", "REVIEW")
    assert "--max-fetches" in second["warnings"][-1] and len(provider.requests) == 2


def test_an_offline_root_sends_nothing(start, root):
    (root / "validate-layout.json").write_text('{"offline": true}')
    asked = []
    answer = start(reviewer=lambda *words: asked.append(words)).post("/v1/check", files=pair())
    assert '"offline": true' in error_of(answer)[2] and not asked


def test_fifty_at_once_wait_or_get_429_while_health_answers(start, monkeypatch):
    monkeypatch.setattr("validate_layout.app.guard.MOST_UPLOADS", 8)
    released, looking = threading.Event(), []

    def slow_reviewer(pictures, prompt, schema):
        looking.append(released.is_set())
        released.wait(90)
        return studio.answer_to(prompt)

    client = start(reviewer=slow_reviewer)
    with ThreadPoolExecutor(50) as pool:
        answers = as_completed([pool.submit(client.post, "/v1/check", files=pair()) for _ in range(50)])
        refused = [next(answers).result() for _ in range(42)]
        health = client.get("/health").json()
        released.set()
        assert [each.result().json()["overall"] for each in answers] == ["PASS"] * 8
    assert {(*error_of(each)[:2], each.headers["Retry-After"]) for each in refused} == {(429, "busy", "5")}
    assert health["status"] == "ok" and looking.count(False) <= 4
    assert client.post("/v1/check", files=pair()).status_code == 200


def test_a_check_is_dropped_if_its_caller_gives_up_in_the_queue(start):
    asked, released = [], threading.Event()
    client = start(reviewer=lambda *words: asked.append(words))
    pool = client.app.state.workshop.checking
    for _ in range(4):
        pool.submit(released.wait, 90)
    request = client.build_request("POST", "/v1/check", files=pair())
    headers = [(name.lower(), value) for name, value in request.headers.raw]
    scope = {"type": "http", "method": "POST", "path": "/v1/check", "query_string": b"", "headers": headers}
    messages = [{"type": "http.request", "body": request.read()}, {"type": "http.disconnect"}]

    async def receive():
        return messages.pop(0)

    asyncio.run(client.app(scope, receive, lambda message: asyncio.sleep(0)))
    released.set()
    pool.shutdown()
    assert not asked and not messages
