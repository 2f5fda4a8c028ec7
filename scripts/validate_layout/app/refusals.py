"""Every error has one form: a type for programs, and a line for people."""

from typing import Literal, TypeAlias

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response
from starlette.types import Scope

from validate_layout.app.pages import page

Kind: TypeAlias = Literal[
    "bad_request",
    "unauthorized",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "too_large",
    "bad_input",
    "busy",
    "internal",
]
KINDS: dict[int, Kind] = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    413: "too_large",
    422: "bad_input",
    429: "busy",
    500: "internal",
}


class Error(BaseModel):
    type: Kind
    message: str


class Refusal(BaseModel):
    error: Error


def refusal(scope: Scope, error: HTTPException) -> Response:
    """As a page, where a browser was going to show one."""
    status, message = error.status_code, error.detail.encode(errors="replace").decode()
    if b"text/html" in dict(scope["headers"]).get(b"accept", b""):
        html = page("refused.html", status=status, message=message, token=scope.get("token", ""))
        return HTMLResponse(html, status, error.headers)
    body = Refusal(error=Error(type=KINDS.get(status, "bad_request"), message=message))
    return Response(body.model_dump_json(), status, error.headers, "application/json")
