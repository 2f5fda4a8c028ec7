"""What a project has, and what to do next. Runs on the standard library alone."""

import sys
from pathlib import Path
from typing import Any

from validate_layout.common import dependencies
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import HOW_TO_SET_KEY, has_key
from validate_layout.store.project import Project, all_projects, find_project, projects_folder

_SKILL_HOMES = (".claude/skills", ".agents/skills")


def survey(name: str | None, root: Path | None, reference: Path | None) -> dict[str, Any]:
    """Never raises: whatever is wrong becomes the next step."""
    missing = dependencies.missing_packages()
    found: dict[str, Any] = {
        "schema": 1,
        "HAS_ORIGINAL_DEPTH": False,
        "HAS_RENDERS": False,
        "HAS_REFERENCE": False,
        "HAS_FAL_KEY": has_key(),
        "HAS_DEPENDENCIES": not missing,
        "project": None,
        "references": [],
        "renders": [],
        "depth_maps": {},
        "notices": [],
        "command": None,
    }
    try:
        found["notices"] += _older_skills(projects_folder(root).parent)
        project = _project(name, root)
        found["project"] = str(project.folder)
        renders = project.renders()
        found["renders"] = [str(path) for path in renders.paths]
        found["notices"] += [f"{path}: {cause}." for path, cause in renders.problems]
        found["HAS_RENDERS"] = bool(found["renders"])
        references = [project.find_reference(reference)] if reference else project.references()
        depth_maps = {str(path): str(depth) for path in references if (depth := project.depth_map(path))}
        found |= {"references": [str(path) for path in references], "depth_maps": depth_maps}
        found["HAS_REFERENCE"] = bool(references)
        found["HAS_ORIGINAL_DEPTH"] = bool(references) and len(depth_maps) == len(references)
        if not missing:
            project.settings()
        found["next_step"], found["command"] = _next_step(
            project, found, references[0] if reference else None
        )
    except (InputError, OSError, ValueError) as error:
        found["next_step"] = f"STOP. {describe(error)}."
    if missing:
        # Where there is something to validate, setting up is part of the next step.
        remedy = "" if found["command"] else f" Run once: {dependencies.install_command()}"
        found["notices"].append(f"Not installed: {', '.join(missing)}.{remedy}")
    found["notices"] += _about_depth(found)
    return found


def _about_depth(found: dict[str, Any]) -> list[str]:
    notices = ["The reference's depth map is reused."] if found["HAS_ORIGINAL_DEPTH"] else []
    if not found["HAS_FAL_KEY"]:
        notices.append(
            "No FAL_KEY, so no depth is fetched and renders are judged from pictures only. "
            f"Depth is optional; to add it, {HOW_TO_SET_KEY}"
        )
    elif found["command"] and not found["HAS_ORIGINAL_DEPTH"]:
        notices.append(
            'Depth is fetched from fal.ai only with --fetch-depth, or "fetch_depth": true in the settings.'
        )
    return notices


def _project(name: str | None, root: Path | None) -> Project:
    if name:
        return find_project(name, root)
    known = all_projects(root)
    chosen = [project for project in known if Path.cwd().is_relative_to(project.folder)] or known
    if len(chosen) == 1:
        return chosen[0]
    if chosen:
        raise InputError(f"Ask which project: {', '.join(project.name for project in known)}")
    raise InputError.about(
        projects_folder(root), "no projects; give --root DIR, or validate REFERENCE RENDER"
    )


def _next_step(project: Project, found: dict[str, Any], reference: Path | None) -> tuple[str, str | None]:
    if not found["HAS_RENDERS"]:
        return f"STOP. No renders in {project.renders_folder}. Run /render first, or put renders there.", None
    if not found["HAS_REFERENCE"]:
        return f"STOP. No reference photo. Put the room's photo in {project.references_folder}.", None
    script = dependencies.SETUP_SCRIPT.with_name("validate.py")
    program: list[str | Path] = [sys.executable, script] if script.exists() else ["validate-layout"]
    room: list[str | Path] = ["--reference", reference] if reference else []
    command = dependencies.shell_words(*program, "--project", project.folder, *room)
    steps = [] if found["HAS_DEPENDENCIES"] else [f"Set up first: {dependencies.install_command()}"]
    steps.append(f"Validate: {command}")
    if len(found["references"]) > 1:
        steps.append("If you know which photo a render was made from, add --room PHOTO RENDER.")
    return "\n".join(steps), command


def _older_skills(root: Path) -> list[str]:
    """Skills of our name that aren't ours. An agent would reach them first."""
    bases = dict.fromkeys([root, Path.cwd(), Path.home()])
    folders = [base / home / "validate-layout" for base in bases for home in _SKILL_HOMES]
    return [
        f"An older validate-layout skill shadows this one: {folder}. Remove it, or put this one there."
        for folder in folders
        if (folder / "SKILL.md").is_file() and not (folder / "scripts" / "validate_layout").is_dir()
    ]
