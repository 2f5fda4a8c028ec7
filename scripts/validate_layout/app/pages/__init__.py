"""The app's own pages. Each is filled here, and a script keeps it up to date."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from validate_layout.common.report.page import filled


def page(template: str, *, token: str, **values: Any) -> str:
    html = filled(Path(__file__).with_name(template), token=token, link=partial(link, token), **values)
    return html.encode(errors="replace").decode()  # a file's name need not be UTF-8


def link(token: str, *parts: str, **query: str) -> str:
    path = "/".join(quote(part, safe="", errors="replace") for part in parts)
    given = {name: value for name, value in {**query, "token": token}.items() if value}
    return f"/{path}?{urlencode(given)}".rstrip("?")
