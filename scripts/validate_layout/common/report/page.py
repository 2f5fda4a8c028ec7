"""Fills a job's template, which extends `frame.html`, and saves the page."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from validate_layout.common import files

_FOLDERS = re.compile(r"""(?<![^\s"'(])(?:[A-Za-z]:|\.\.|~)?[/\\](?!\s)(?:[^:]*[/\\])?""")


@dataclass(frozen=True)
class Page:
    html: str
    warnings: tuple[str, ...] = ()  # of what it lacks, for whoever made it


def write_page(path: Path, template: Path, **values: Any) -> None:
    files.write_text(path, filled(template, **values))


def filled(template: Path, **values: Any) -> str:
    return _environment(template.parent).get_template(template.name).render(values)


@cache  # it keeps its templates compiled, which a server needs
def _environment(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, Path(__file__).parent]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


def without_folders(message: str) -> str:
    """Pages get passed on, and a path tells of the machine and of other clients."""
    return _FOLDERS.sub("", message)
