"""The server as a host starts it. CI also runs this file against an installed package."""

import json

from tests.mcp_server.host import started


def test_a_project_from_the_first_packet_to_the_page_with_a_restart(root, project):
    with started("--root", root, cwd="/") as host:
        tools = host.tools()
        assert list(tools) == ["check_renders", "record_look", "decide", "fix", "make_page"]
        assert not any(tool.output_schema for tool in tools.values())
        assert "project 'Smith flat' (photos: 1, renders: 2)" in host("check_renders").text
        first = host("check_renders", project="smith flat")
        assert [part.type for part in first.result.content] == ["text", *["text", "image"] * 2, "text"]
        assert [first.result.content[at].text for at in (1, 3)] == ["Picture A:", "Picture B:"]
        second = host("record_look", answer=first.kept())
    assert "## Elements" in first.text and "## Elements" not in second.text
    for secret in ("japandi", "loft", "lounge", "Smith", "SSIM", "score", "the photo"):
        assert secret not in first.text + second.text

    with started(cwd=root) as host:
        done = host("record_look", answer=f"Here it is:\n```json\n{json.dumps(second.window_gone())}\n```")
        assert "Done: 1 PASS, 1 FAIL" in done.text and "window on the left wall" in done.text
        assert len(done.pictures) == 1 and "`validate-layout " not in done.text
        result = json.loads((project / "renders/diff_loft_result.json").read_text("utf-8"))
        assert (result["overall"], result["review"]["blind"]) == ("FAIL", False)
        assert "not blind" in (project / "notes.md").read_text("utf-8")

        mended = host("fix", render="loft", project="Smith flat").text
        assert host("check_renders", **json.loads(mended[mended.index("{") : mended.rindex("}") + 1])).packet
        assert (project / "renders/diff_loft_mask.png").is_file()
        said = {"verdict": "pass", "reason": "The client wants that wall closed."}
        assert (
            "PASS    loft.png" in host("decide", render="projects/Smith flat/renders/loft.png", **said).text
        )
        page = host("make_page", project="Smith flat", client=True).text
        assert str(project / "proposals.html") in page and "shows 2 of 3" in page and "\nloft\n" in page
        assert "data:image/" in (project / "proposals.html").read_text("utf-8")


def test_a_host_that_starts_it_in_the_home_folder_opens_nothing(root, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root))
    with started(cwd=root) as host:
        assert "must add --root" in host("check_renders", project="Smith flat").error
