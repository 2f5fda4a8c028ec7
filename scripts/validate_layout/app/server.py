"""Puts the routes together, behind the guard."""

from collections.abc import Collection
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from validate_layout.app import check_route, page_routes, project_routes
from validate_layout.app.guard import MOST_MEGABYTES, Guard
from validate_layout.app.refusals import Refusal, refusal
from validate_layout.app.workshop import Workshop
from validate_layout.common import console
from validate_layout.common.errors import InputError, describe
from validate_layout.common.version import __version__
from validate_layout.model.decision import PageDecision
from validate_layout.model.result import Result
from validate_layout.store.root import OutsideRoot


def create_app(workshop: Workshop, token: str, own_names: Collection[str] | None = ("127.0.0.1",)) -> FastAPI:
    app = FastAPI(
        title="validate-layout",
        version=__version__,
        description=f"Is a render still the room in the photo? A request may hold {MOST_MEGABYTES} MB.",
        responses={"4XX": {"model": Refusal}, "5XX": {"model": Refusal}},
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,  # those pages load their scripts from elsewhere
        redoc_url=None,
        telemetry={"auto_configure": False},
    )
    app.state.workshop = workshop

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        """Answers at once, also while checks are waiting."""
        return {"status": "ok", "version": __version__}

    for routes in (check_route, project_routes, page_routes):
        app.include_router(routes.router)
    for kind in (HTTPException, RequestValidationError, InputError, OSError, Exception):
        app.add_exception_handler(kind, _refused)
    app.add_middleware(Guard, token=token, own_names=own_names)
    _complete(app.openapi())
    return app


def _complete(description: dict[str, Any]) -> None:
    """With what FastAPI can't see: the guard's token, and the core's own types."""
    _, schemas = msgspec.json.schema_components(
        [Result, PageDecision], ref_template="#/components/schemas/{name}"
    )
    description["components"]["schemas"] |= schemas
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}]


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request.scope, error)
    if isinstance(error, RequestValidationError):
        status, message = 422, "; ".join(map(_fault, error.errors()))
    elif isinstance(error, InputError):
        status, message = 403 if isinstance(error, OutsideRoot) else 422, describe(error)
    else:
        status, message = 500, describe(error)[:300]
        console.tell(f"error: {console.printable(message)}")
    return refusal(request.scope, HTTPException(status, request.app.state.workshop.from_root(message)))


def _fault(fault: dict[str, Any]) -> str:
    field = next(part for part in reversed(fault["loc"]) if isinstance(part, str))
    if "UploadFile" in fault["msg"]:
        return f"{field}: send the file itself, since no path or URL is opened"
    return f"{field}: {fault['msg'][:1].lower()}{fault['msg'][1:]}"
