import asyncio
import json
import re

import pytest

from tests.app.visitor import FLAT, TOKEN, error_of, pair, sample, settled
from tests.review import studio

PAGES = ["/", "/projects/Smith flat", "/projects/Smith flat/decide", "/projects/Smith flat/remedy/a"]


def test_every_route_but_two_needs_the_token(client, project):
    described = client.get("/openapi.json").json()["paths"]
    routes = [
        (method, re.sub("{.*?}", "Smith flat", path)) for path in described for method in described[path]
    ]
    routes += [("get", page) for page in PAGES]
    del client.headers["Authorization"]
    for wrong in ({}, {"headers": {"Authorization": "Bearer other"}}, {"params": {"token": "é"}}):
        assert [
            path for method, path in routes if client.request(method, path, **wrong).status_code != 401
        ] == ["/health"]
    assert client.get("/openapi.json").status_code == 200
    page = client.get("/", headers={"Accept": "text/html"})
    assert "Open the address that the app printed" in page.text and TOKEN not in page.text
    assert client.get("/", params={"token": TOKEN}).status_code == 200 and not client.cookies


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "other.test:8460"},
        {"Host": "127.0.0.1.other.test"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
    ],
)
def test_another_site_is_refused_even_with_the_token(client, root, header):
    for answer in (
        client.get("/", headers=header),
        client.post("/v1/projects", json={"name": "a"}, headers=header),
    ):
        assert (
            error_of(answer)[:2] == (403, "forbidden") and "access-control-allow-origin" not in answer.headers
        )
    assert not list(root.iterdir())
    own = client.get("/", headers={"Host": "localhost:8460", "Origin": "http://localhost:8460"})
    assert own.status_code == 200 and "frame-ancestors 'none'" in own.headers["Content-Security-Policy"]


@pytest.mark.parametrize(("is_declared", "most_read"), [(True, 0), (False, 3)])
def test_too_large_an_upload_is_refused_before_it_is_read_whole(client, monkeypatch, is_declared, most_read):
    monkeypatch.setattr("validate_layout.app.guard.MOST_MEGABYTES", 2)
    headers = {"host": "127.0.0.1", "content-type": "multipart/form-data; boundary=b"}
    headers |= {"content-length": str(100 << 20)} if is_declared else {}
    scope = {"type": "http", "method": "POST", "path": "/v1/check", "query_string": f"token={TOKEN}".encode()}
    scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]
    head, read, sent = (
        b'--b\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n',
        [],
        [],
    )

    async def receive():
        read.append(head * (not read) + bytes(1_000_000))
        return {"type": "http.request", "body": read[-1], "more_body": len(read) < 100}

    async def send(message):
        sent.append(message)

    asyncio.run(client.app(scope, receive, send))
    assert (sent[0]["status"], len(read)) == (413, most_read)
    assert json.loads(sent[1]["body"])["error"] == {
        "type": "too_large",
        "message": "the request is larger than 2 MB",
    }
    assert client.post("/v1/check", files=pair()).status_code == 200


def test_no_name_leads_out_and_no_upload_replaces_a_file(client, project, tmp_path):
    for name in ("../away", "..", "a/b", " ", "smith FLAT"):
        assert client.post("/v1/projects", json={"name": name}).status_code == 422
    before = (project / "renders/loft.png").read_bytes()
    (project / "renders/linked.jpg").symlink_to(tmp_path / "away.jpg")
    names = ["loft.png", "loft.png", "../../../up.jpg", "linked.jpg", ".hidden", "diff_loft_findings.png"]
    added = [
        client.post(f"{FLAT}/renders", files={"file": (name, sample("room"))}).json()["file"]
        for name in names
    ]
    assert added == [
        "loft (2).png",
        "loft (2).png",
        "up.jpg",
        "linked (2).jpg",
        "hidden.jpg",
        "diff loft findings.png",
    ]
    assert (project / "renders/loft.png").read_bytes() == before
    assert [path.name for path in tmp_path.iterdir()] == ["root"] and len(list(project.parent.iterdir())) == 1


def test_links_and_settings_lead_to_nothing_outside(client, project, tmp_path):
    away = studio.copy_sample("restyled", tmp_path / "away/private.png")
    (project / "renders/linked.png").symlink_to(away)
    (project / "renders/folder").symlink_to(away.parent)
    settings = project / "validate-layout.json"
    settings.write_text(json.dumps({"renders": {"renders/loft.png": {"reference": str(away)}}}))
    cards = settled(client)
    assert cards.pop("japandi.png")["verdict"] == "REVIEW" and set(cards) == {
        "linked.png",
        "folder",
        "loft.png",
    }
    assert all("outside the folder" in card["trouble"] and not card["verdict"] for card in cards.values())
    assert client.get(f"{FLAT}/pictures/{cards['linked.png']['id']}").status_code == 403
    assert list(away.parent.iterdir()) == [away]
    settings.write_text(json.dumps({"logo": str(away)}))
    assert client.get(f"{FLAT}/client-page").status_code == 403
