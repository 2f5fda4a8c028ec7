"""The routes that read and change a project. The app's pages call these."""

import io
import tempfile
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Body, Depends, Form, Response, UploadFile
from PIL import Image
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from validate_layout.app import edits
from validate_layout.app.board import Board, board_of
from validate_layout.app.renders import Render, id_of, renders_of, results_of, stamp_of
from validate_layout.app.workshop import Shared
from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_photo
from validate_layout.common.report.album import fitted
from validate_layout.model.decision import PageDecision
from validate_layout.model.profile import DEFAULT_PROFILE
from validate_layout.run.disclose import original_of, write_copies
from validate_layout.run.pages import client_page
from validate_layout.store.project import Project

router = APIRouter(prefix="/v1/projects")
_THUMBNAIL = (640, 480)


def _project(name: str, workshop: Shared) -> Project:
    if known := [project for project in workshop.root.projects() if project.name == name]:
        return workshop.root.project(str(known[0].folder))
    raise HTTPException(404, f"there is no project called {name}")


Opened = Annotated[Project, Depends(_project)]


def photo_with(id: str, project: Project) -> Path:
    if found := [photo for photo in project.references() if id_of(project, photo) == id]:
        return found[0]
    raise HTTPException(404, "this room is no longer in the project")


def _picture(id: str, project: Opened, workshop: Shared) -> Path:
    if found := [
        path for path in (*project.references(), *project.renders().paths) if id_of(project, path) == id
    ]:
        return workshop.root.inside(found[0])
    raise HTTPException(404, "this picture is no longer in the project")


Picture = Annotated[Path, Depends(_picture)]


def checked_render(picture: Picture, project: Opened, workshop: Shared) -> Render:
    if found := [each for each in renders_of(workshop.root, project) if each.path == picture and each.result]:
        return found[0]
    raise InputError.about(picture.name, "has not been checked yet")


class Fields(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")


class NewProject(Fields):
    name: str
    profile: str = DEFAULT_PROFILE


class ProjectChange(Fields):
    profile: str | None = None
    title: str | None = None
    studio: str | None = None
    label: str | None = None
    label_link: str | None = None


class PictureChange(Fields):
    room: str | None = None
    heading: str | None = None
    add_expect: str = ""
    remove_expect: str = ""


@router.get("")
def list_projects(workshop: Shared) -> list[str]:
    return [project.name.encode(errors="replace").decode() for project in workshop.root.projects()]


@router.post("", status_code=201)
def start_project(new: NewProject, workshop: Shared) -> Board:
    return board_of(workshop, edits.start_project(workshop.root, new.name, new.profile))


@router.get("/{name}")
def show_project(project: Opened, workshop: Shared) -> Board:
    """Also starts the checks that are due. Ask again until no render has a `step`."""
    return board_of(workshop, project)


@router.patch("/{name}", status_code=204)
def change_project(change: ProjectChange, project: Opened, workshop: Shared) -> None:
    edits.change_settings(workshop.root, project, change.model_dump(exclude_none=True))


@router.post("/{name}/photos", status_code=201)
def add_photo(file: UploadFile, project: Opened, workshop: Shared) -> dict[str, str]:
    """A real room. Its `id` is the room's."""
    return _added(file, project.references_folder, None, project, workshop)


@router.post("/{name}/renders", status_code=201)
def add_render(
    file: UploadFile, project: Opened, workshop: Shared, room: Annotated[str, Form()] = ""
) -> dict[str, str]:
    """Without a `room`, it is found by the file's name or by likeness."""
    return _added(
        file, project.renders_folder, photo_with(room, project) if room else None, project, workshop
    )


def _added(
    file: UploadFile, folder: Path, room: Path | None, project: Project, workshop: Shared
) -> dict[str, str]:
    def add() -> Path:
        return edits.add_picture(project, folder, file.filename or "picture", file.file.read(), room)

    path = workshop.decoding.submit(add).result()
    if folder == project.renders_folder:
        workshop.background.keep_up(project)
    return {"id": id_of(project, path), "file": path.name}


@router.get("/{name}/pictures/{id}", response_class=Response)
def show_picture(picture: Picture, workshop: Shared) -> Response:
    """As a small JPEG."""
    data = workshop.decoding.submit(_thumbnail, picture, stamp_of(picture)).result()
    return Response(data, media_type="image/jpeg")


@lru_cache(256)
def _thumbnail(picture: Path, stamp: object) -> bytes:
    fitted(Image.fromarray(read_photo(picture).pixels), *_THUMBNAIL).save(
        data := io.BytesIO(), "JPEG", quality=82
    )
    return data.getvalue()


@router.patch("/{name}/pictures/{id}", status_code=204)
def change_picture(change: PictureChange, picture: Picture, project: Opened, workshop: Shared) -> None:
    """A change that is expected of a photo is expected of all its renders."""
    is_photo = picture in project.references()
    if change.add_expect or change.remove_expect:
        room = picture if is_photo else checked_render(picture, project, workshop).room
        assert room
        edits.change_requests(
            project, room, None if is_photo else picture, change.add_expect, change.remove_expect
        )
    if change.room and not is_photo:
        edits.put_in_room(project, picture, photo_with(change.room, project))
    if change.heading is not None:
        edits.set_heading(project, picture, change.heading)


@router.delete("/{name}/pictures/{id}", status_code=204)
def remove_picture(picture: Picture, project: Opened, workshop: Shared) -> None:
    """Moves it to the project's folder `removed`."""
    if any(render.room == picture for render in renders_of(workshop.root, project)):
        raise InputError("this room still has renders; move them to another room, or remove them first")
    edits.set_aside(workshop.root, project, picture)


@router.post("/{name}/retry", status_code=204)
def retry(project: Opened, workshop: Shared) -> None:
    """Lets the checks and looks that failed be tried again."""
    workshop.background.try_again(project)


@router.post("/{name}/decisions", status_code=204)
def decide(decision: Annotated[dict[str, Any], Body()], project: Opened, workshop: Shared) -> None:
    """Takes a `PageDecision`, as the designer's page sends it."""
    edits.decide(workshop.root, project, files.convert(decision, PageDecision, "not a decision"))


@router.get("/{name}/client-page", response_class=Response)
def download_client_page(project: Opened, workshop: Shared) -> Response:
    """One HTML file with the renders that passed."""
    page = client_page(results_of(workshop.root, project), project)
    for warning in page.warnings:
        console.warn(f"{project.name}.html: {warning}")
    return _download(page.html.encode(errors="replace"), f"{project.name}.html", "text/html")


@router.get("/{name}/listing-copies", response_class=Response)
def download_listing_copies(project: Opened, workshop: Shared) -> Response:
    """A ZIP file with a labelled copy of each render that passed as a listing, and its original."""
    results = [result for result in results_of(workshop.root, project) if result.profile == "listing"]
    with tempfile.TemporaryDirectory() as folder:
        copies = write_copies(Path(folder), results, project)
        if copies.problems:
            raise copies.problems[0]
        if not copies.written:
            raise InputError("no render has passed as a listing yet")
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for path in (each for copy in copies.written for each in (copy, original_of(copy))):
                archive.write(path, path.name.encode(errors="replace").decode())
    return _download(data.getvalue(), f"{project.name} listing.zip", "application/zip")


def _download(data: bytes, name: str, kind: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, headers=headers, media_type=kind)
