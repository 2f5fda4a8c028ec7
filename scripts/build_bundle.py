#!/usr/bin/env python3
"""Builds the MCP server as a bundle, which Claude Desktop installs with a double click."""

import argparse
import json
import re
import zipfile
from pathlib import Path

from validate_layout import __version__
from validate_layout.common.dependencies import REQUIREMENTS, SKILL_FOLDER
from validate_layout.common.errors import describe


def build(path: Path) -> None:
    manifest = json.loads((SKILL_FOLDER / "bundle/manifest.json").read_text("utf-8"))
    package = sorted(SKILL_FOLDER.glob("scripts/validate_layout/**/*.*"))
    own = [SKILL_FOLDER / "LICENSE", SKILL_FOLDER / manifest["server"]["entry_point"], *package]
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.writestr("manifest.json", json.dumps({**manifest, "version": __version__}, indent=2))
        bundle.writestr("pyproject.toml", project_file(manifest["compatibility"]["runtimes"]["python"]))
        for file in own:
            name = file.relative_to(SKILL_FOLDER)
            if not any(part.startswith((".", "__pycache__")) for part in name.parts):
                bundle.write(file, name)


def project_file(python: str) -> str:
    """The host installs this project's dependencies and no extra, so the SDK has to be among them."""
    (extra,) = re.findall(r"(?m)^mcp = (\[.*\])$", (SKILL_FOLDER / "pyproject.toml").read_text("utf-8"))
    values = {
        "name": "validate-layout-bundle",
        "version": __version__,
        "requires-python": python,
        "dependencies": [*REQUIREMENTS.read_text("utf-8").splitlines(), *json.loads(extra)],
    }
    return "[project]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="default: %(default)s")
    file = parser.parse_args().out / "validate-layout.mcpb"
    try:
        build(file)
    except OSError as error:
        parser.exit(2, f"error: {describe(error)}\n")
    print(file)
