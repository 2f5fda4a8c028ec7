"""The lines that install, as the pages give them. Running them takes the network, so these only read them."""

import json
import re
import shlex

import pytest
from packaging.requirements import Requirement

from tests.paths import REPOSITORY
from validate_layout.common.dependencies import EXTRAS

INSTALL, MCP = ((REPOSITORY / f"docs/{name}.md").read_text("utf-8") for name in ("install", "mcp"))


def test_the_page_the_scripts_and_the_package_have_the_same_extras():
    project = pytest.importorskip("tomllib").loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))
    offered = set(project["project"]["optional-dependencies"]) - {"test", "lint"}
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", INSTALL)) == offered == set(EXTRAS)


@pytest.mark.parametrize("line", re.findall(r"`((?:pip|uv)x? [^`]*EXTRA[^`]*)`", INSTALL))
def test_a_line_names_the_extra_and_a_clone_as_installers_read_them(line):
    # With no host in it, the pip that comes with Python 3.11 refuses the line.
    clone = re.search(r"`git\+(file://localhost/\S+?)`", INSTALL)[1]
    words = shlex.split(line.replace("REPOSITORY", clone).replace("EXTRA", ",".join(EXTRAS)))
    (wanted,) = (Requirement(word) for word in words if "git+" in word)
    assert (wanted.name, wanted.extras, wanted.url) == ("validate-layout", set(EXTRAS), f"git+{clone}")


def test_every_host_starts_the_same_line():
    lines = [shlex.split(line) for line in re.findall(r"(?m)(?:^|-- )(uvx .*)", MCP)]
    for block in re.findall(r"```json\n(.*?)```", MCP, re.DOTALL):
        (servers,) = json.loads(block).values()
        lines.append([servers["validate-layout"]["command"], *servers["validate-layout"]["args"]])
    assert lines == [lines[0]] * 4
    assert lines[0][-4:] == ["validate-layout", "mcp", "--root", "FOLDER"]
