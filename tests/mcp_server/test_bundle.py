import json
import os
import sys
import zipfile

import tomllib
from mcp import StdioServerParameters

from tests.mcp_server.host import connected
from validate_layout import __version__


def test_the_bundle_holds_all_that_its_command_needs(script, tmp_path, root):
    folder = tmp_path / "Claude Extensions"
    with zipfile.ZipFile(script("build_bundle", "--out", tmp_path).stdout.strip()) as bundle:
        assert not [name for name in bundle.namelist() if name.endswith(".pyc")]
        bundle.extractall(folder)
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    needed = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert manifest["version"] == __version__
    assert all(any(each.startswith(name) for each in needed) for name in ("mcp", "opencv"))

    words = manifest["server"]["mcp_config"]["args"]
    assert words[:3] == ["run", "--directory", "${__dirname}"]  # uv's part, which this Python stands in for
    words = [word.replace("${user_config.root}", str(root)) for word in words[3:]]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with connected(
        StdioServerParameters(command=sys.executable, args=words, cwd=folder, env=environment)
    ) as host:
        assert list(host.tools()) == [tool["name"] for tool in manifest["tools"]]
        assert host("check_renders", project="Smith flat").packet
