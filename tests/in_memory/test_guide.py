import re

from tests.paths import REPOSITORY


def test_the_guides_examples_run(photo, gone, kept, reviewer, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    delivered = []
    names = {"photo": photo, "render": gone, "reviewer": reviewer, "deliver": delivered.append}
    names["generate"] = lambda photo, prompt: kept if "Keep the window" in prompt else gone
    for code in re.findall(
        r"```python\n(.*?)```", (REPOSITORY / "docs/pipelines.md").read_text("utf-8"), re.S
    ):
        exec(code, names)
    assert "FAIL ['The window on the left wall is gone.']\n1 0 None\ndraft " in capsys.readouterr().out
    assert delivered == [kept] and names["jpeg"].startswith(b"\xff\xd8")
    assert [path.name for path in tmp_path.iterdir()] == ["mask.png"]
