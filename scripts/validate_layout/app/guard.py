"""What a request must pass before any of its body is read.

There is no cookie: a browser would send it to every other port of this computer too. The token is in each
address instead, which no other site can read.
"""

import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from validate_layout.app.refusals import refusal
from validate_layout.common.errors import InputError

MOST_MEGABYTES = 64  # of a request with files; a 4K PNG has about 20
MOST_UPLOADS = 64  # at once; those that wait lie in temporary files
_MOST_OTHER_MEGABYTES = 1
_OPEN_TO_ALL = ("/health", "/openapi.json")  # they tell nothing of the user's
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data: blob:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; connect-src 'self'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def token_of(given: str) -> str:
    token = given.strip() or secrets.token_urlsafe(24)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError("VALIDATE_LAYOUT_TOKEN holds a space or a character that a header can't carry")
    return token


class Guard:
    def __init__(self, app: ASGIApp, token: str, own_names: Collection[str] | None) -> None:
        """Without `own_names` it is on a network, where it goes by names that we can't know."""
        self._app, self._token = app, token
        self._names = None if own_names is None else {"localhost", *map(str.lower, own_names)}
        self._uploads = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        request = Request(scope)
        is_upload = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
        megabytes = MOST_MEGABYTES if is_upload else _MOST_OTHER_MEGABYTES
        try:
            self._require_own_site(request)
            self._require_token(request)
            length = request.headers.get("content-length", "")
            _require_at_most(megabytes, int(length) if length.isdecimal() else 0)
            if is_upload and self._uploads >= MOST_UPLOADS:
                raise HTTPException(429, "too many requests are waiting; try again", {"Retry-After": "5"})
        except HTTPException as error:
            return await refusal(scope, error)(scope, receive, send_with_headers)
        self._uploads += is_upload
        try:
            return await self._app(scope, _limited(receive, megabytes), send_with_headers)
        finally:
            self._uploads -= is_upload

    def _require_own_site(self, request: Request) -> None:
        """A site that has pointed its own name at this computer is known by that name."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._names is not None and name not in self._names:
            raise HTTPException(403, "this server answers only at the address that it printed")
        if origin is not None and origin.lower().partition("://")[2] != host:
            raise HTTPException(403, "this server answers no other site's page")

    def _require_token(self, request: Request) -> None:
        scheme, _, sent = request.headers.get("authorization", "").partition(" ")
        given = sent.strip() if scheme.lower() == "bearer" else request.query_params.get("token", "")
        if secrets.compare_digest(given.encode(errors="replace"), self._token.encode()):
            request.scope["token"] = self._token  # for the links on a page
        elif request.scope["path"] not in _OPEN_TO_ALL:
            advice = "the token is missing or wrong; send it as Authorization: Bearer TOKEN"
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})


def _limited(receive: Receive, megabytes: int) -> Receive:
    """A body need not say how long it is."""
    size = 0

    async def receive_and_count() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _require_at_most(megabytes, size)
        return message

    return receive_and_count


def _require_at_most(megabytes: int, size: int) -> None:
    if size > megabytes << 20:
        hint = "" if megabytes == MOST_MEGABYTES else "; send pictures as multipart/form-data"
        raise HTTPException(413, f"the request is larger than {megabytes} MB{hint}")
