"""The pages that a browser shows."""

import base64
import io
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse
from PIL import Image

from validate_layout.app.board import board_of
from validate_layout.app.guard import MOST_MEGABYTES
from validate_layout.app.pages import link, page
from validate_layout.app.project_routes import Opened, checked_render, photo_with
from validate_layout.app.renders import Render, id_of, renders_of
from validate_layout.app.workshop import Shared, Workshop
from validate_layout.model.request import CHANGES
from validate_layout.present.report.designer import Served
from validate_layout.present.report.disclosure import Label
from validate_layout.present.report.pictures import measured_picture
from validate_layout.run.fix import remedy_of
from validate_layout.run.pages import designer_page

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


@router.get("/")
def home(request: Request, workshop: Shared) -> str:
    projects = [
        (
            project.name,
            [id_of(project, photo) for photo in project.references()],
            len(project.renders().paths),
        )
        for project in workshop.root.projects()
    ]
    return _page("home.html", request, workshop, projects=projects)


@router.get("/projects/{name}")
def project_page(request: Request, project: Opened, workshop: Shared) -> str:
    board = board_of(workshop, project)
    return _page(
        "project.html",
        request,
        workshop,
        board=board,
        changes=CHANGES,
        megabytes=MOST_MEGABYTES,
        usual_label=Label.words,
    )


@router.get("/projects/{name}/decide")
def decide_page(request: Request, project: Opened, workshop: Shared, room: str = "") -> str:
    """One room's page is ready sooner, since it holds all its pictures."""
    token, photo = request.scope["token"], photo_with(room, project) if room else None
    renders = [each for each in renders_of(workshop.root, project) if photo in (None, each.room)]
    remedies = {
        str(each.path): link(token, "projects", project.name, "remedy", id_of(project, each.path))
        for each in renders
        if each.result and each.result.overall == "FAIL"
    }
    served = Served(
        link("", "v1", "projects", project.name, "decisions"),
        {"Authorization": f"Bearer {token}"},
        link(token, "projects", project.name),
        remedies,
    )
    html = designer_page([each.result for each in renders if each.result], project, served).html
    return html.encode(errors="replace").decode()


@router.get("/projects/{name}/remedy/{id}")
def remedy_page(
    request: Request, render: Annotated[Render, Depends(checked_render)], project: Opened, workshop: Shared
) -> str:
    assert render.result
    remedy = remedy_of(Path(render.result.result_file or ""))
    pictures = {"mask": remedy.mask, "alpha mask": remedy.alpha_mask, "draft": remedy.draft}
    if remedy.mask:  # upright and at the mask's size, which the file itself may not be
        pictures["render"] = measured_picture(render.result, "render")
    return _page(
        "remedy.html",
        request,
        workshop,
        project=project.name,
        id=id_of(project, render.path),
        result=render.result,
        remedy=remedy,
        pictures={name: _uri(image) for name, image in pictures.items() if image},
    )


def _page(template: str, request: Request, workshop: Workshop, **values: Any) -> str:
    return page(template, token=request.scope["token"], workshop=workshop, **values)


def _uri(image: Image.Image) -> str:
    image.save(data := io.BytesIO(), "PNG", compress_level=3)
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"
