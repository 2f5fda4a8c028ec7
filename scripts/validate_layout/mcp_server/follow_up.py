"""`decide`, `fix` and `make_page`: what may follow a verdict."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from validate_layout.common import files
from validate_layout.common.console import printable
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import FAL
from validate_layout.common.outputs import guard_outputs
from validate_layout.mcp_server.allowed import Allowed
from validate_layout.mcp_server.batch import why_not_shown
from validate_layout.mcp_server.finding import path_of, saved_of
from validate_layout.mcp_server.replies import Reply, fitting
from validate_layout.mcp_server.words import for_a_model, picture_at
from validate_layout.model.decision import Word
from validate_layout.model.result import Result
from validate_layout.present import summary
from validate_layout.present.report.rooms import why_held_back
from validate_layout.present.words import label_of, short_path
from validate_layout.run import fix as fixing
from validate_layout.run.export import export, noted
from validate_layout.run.fix_words import described
from validate_layout.run.pages import client_page, designer_page
from validate_layout.run.saved import changed_picture, current, pair_of, reopened, saved_results, with_copies
from validate_layout.run.served_pairs import pair_inside, question_for
from validate_layout.run.work import Outcome
from validate_layout.store.project import Project
from validate_layout.store.root import Root


def decide(root: Root, render: str, project: str, verdict: Word, reason: str) -> Reply:
    saved = saved_of(root, render, project)
    pair, case = reopened(saved)
    case.decide(verdict, reason)
    copies = with_copies([saved], _saved_in(root, pair.project) if pair.project else ())
    result, *_ = [noted(current(each)).result for each in copies]
    assert isinstance(result, Result)
    return [for_a_model(f"The user's decision is recorded.\n{summary.describe(result)}")]


def fix(allowed: Allowed, render: str, project: str, inpaint: bool, seed: int) -> Reply:
    if inpaint and not allowed.may_inpaint:
        raise InputError("inpainting is paid for, and this server was not started with --inpaint")
    saved = saved_of(allowed.root, render, project)
    if inpaint:
        allowed.account.try_again()
        allowed.account.expect(FAL)
    fixed = fixing.fix(Path(saved.result_file or ""), None, allowed.account if inpaint else None, seed)
    new = fixed.inpainted or fixed.draft
    lines = [described(fixed), *(f"warning: {printable(warning)}" for warning in fixed.remedy.warnings)]
    lines += [f"error: {printable(describe(fixed.problem))}"] if fixed.problem else []
    lines += [f"Since the server started: {allowed.account.summary()}"] * inpaint
    if new is None:
        return [for_a_model("\n".join(lines))]
    lines.append(f"If it looks right, check it before you call it mended: check_renders {_check_of(new)}")
    label = "The inpainted render:" if fixed.inpainted else "The draft:"
    shown: Reply = [] if why_not_shown(pair_of(new)) else [label, picture_at(new.render or "")]
    return [for_a_model("\n".join(lines)), *shown]


def _check_of(result: Result) -> str:
    """The arguments that ask the same of it again. A project remembers requested and allowed changes."""
    boxes = [
        short_path(each) if isinstance(each, str) else ",".join(map(str, each)) for each in result.ignore
    ]
    project = pair_of(result).project
    arguments = {
        "photo": short_path(result.reference or ""),
        "renders": [short_path(result.render or "")],
        "profile": result.profile,
        "keep": result.keep,
        "project": project and short_path(project.folder),
        "expect": not project and result.expect,
        "ignore": not project and [*boxes, *result.ignore_names],
    }
    return json.dumps({name: value for name, value in arguments.items() if value}, ensure_ascii=False)


def make_page(root: Root, name: str, renders: Sequence[str], client: bool, file: str) -> Reply:
    project = root.project(name) if name else None
    if renders:
        saved = [saved_of(root, render, name) for render in renders]
    elif project:
        saved = [each for each in _saved_in(root, project) if not changed_picture(each)]
    else:
        raise InputError("give project, or renders")
    if not saved:
        raise InputError("no render has been checked; call check_renders first")
    folder = project.folder if project else Path(saved[0].render or "").parent
    path = path_of(root, file or str(folder / ("proposals.html" if client else "review.html")))
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError.about(file, "file takes the name of an .html file")
    guard_outputs({"--report": path}, [])
    results = [(_as_asked_by(project, root, each) if project else current(each)).result for each in saved]
    page = (client_page if client else designer_page)(results, project)
    files.write_text(path, page.html)
    warnings = list(page.warnings)
    if project and not renders:
        checked = {each.render for each in saved}
        unchecked = (render for render in project.renders().paths if str(render) not in checked)
        warnings += [f"{render}: not on the page, since it has not been checked" for render in unchecked]
    told = fitting((f"warning: {printable(for_a_model(warning))}" for warning in warnings), 4000)
    judged = [result for result in results if isinstance(result, Result)]
    shown = [printable(label_of(result)) for result in judged if not (client and why_held_back(result))]
    lines = [
        f"The page is written. Give the user its full path, to open in a browser: {path}",
        "It is one file with its pictures inside, so it can be sent as it is.",
        f"It shows {len(shown)} of {len(judged)} renders{', since a client sees only what passed' * client}:",
        fitting(shown, 3000),
        told,
    ]
    return ["\n".join(filter(None, lines))]


def _as_asked_by(project: Project, root: Root, saved: Result) -> Outcome:
    """Its settings may have changed since, or the render was last checked as a loose file."""
    settings, (pair, _) = project.settings(), reopened(saved, project)
    return noted(export(pair_inside(root, settings, replace(pair, question=question_for(saved, settings)))))


def _saved_in(root: Root, project: Project) -> list[Result]:
    return list(filter(root.holds_result, saved_results(project)))
