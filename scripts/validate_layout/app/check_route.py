"""`POST /v1/check`: one pair, in memory. Nothing of it is kept."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, File, Request, Response, UploadFile
from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field

from validate_layout.app.workshop import Shared, Workshop
from validate_layout.case import Case
from validate_layout.common.boxes import Box
from validate_layout.common.sources import Source
from validate_layout.model.ignore import regions_without_files
from validate_layout.model.profile import ASPECTS, DEFAULT_PROFILE, PROFILES
from validate_layout.model.question import Question, question_of
from validate_layout.model.result import Result
from validate_layout.store.project import require_online
from validate_layout.store.store import Store

router = APIRouter()


class Check(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelled `profile` would make the check laxer, unseen

    photo: UploadFile = Field(description="The real room.")
    render: UploadFile = Field(description="The picture that was made from it.")
    profile: str = Field("", description=f"{' or '.join(PROFILES)}; by default {DEFAULT_PROFILE}.")
    keep: list[str] = Field([], description=f"What else must stay: {', '.join(ASPECTS)}.")
    expect: list[str] = Field([], description="Changes that were asked for, each as NAME: CHANGE.")
    ignore: list[str | UploadFile] = Field(
        [], description="Where anything may change: a box such as 0.1,0.2,0.35,0.6, a name, or a mask's file."
    )


@router.post(
    "/v1/check",
    responses={200: {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Result"}}}}},
)
async def check(form: Annotated[Check, File()], request: Request, workshop: Shared) -> Response:
    """Is the render still the room in the photo? The status is 200 for any verdict, so read `overall`."""
    question = question_of(form.profile or DEFAULT_PROFILE, form.keep, expect=form.expect)
    checking = asyncio.wrap_future(workshop.checking.submit(_checked, workshop, form, question))
    leaving = asyncio.ensure_future(request.receive())  # the body is read, so only a goodbye can follow
    either: list[asyncio.Future[Any]] = [checking, leaving]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    leaving.cancel()
    if checking.cancel():  # no look is paid for where the caller gave up in the queue
        return Response(status_code=408)
    return Response(json.dumps(checking.result().to_dict()), media_type="application/json")


def _checked(workshop: Workshop, form: Check, question: Question) -> Result:
    pictures = Source("photo", data=form.photo.file.read()), Source("render", data=form.render.file.read())
    case = Case(*pictures, question, Store(), list(_regions(form.ignore)))
    case.measure()
    warnings = []
    if workshop.eyes:
        require_online(None, [workshop.root.folder / "upload"])
        workshop.account.try_again()
        warnings = case.look_with(workshop.eyes)
    result = case.result()
    return replace(result, warnings=(*result.warnings, *warnings))


def _regions(given: Sequence[str | UploadFile]) -> Iterator[Box | Source | str]:
    for each in given:
        if isinstance(each, str):
            yield from regions_without_files(each)
        else:
            yield Source("ignore", data=each.file.read())
