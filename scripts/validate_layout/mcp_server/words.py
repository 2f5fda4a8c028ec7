"""The replies that lead a model through a check: what there is, a packet, and the verdicts."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from PIL import Image

from validate_layout.common.console import printable
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name, natural_key
from validate_layout.common.pictures import read_photo
from validate_layout.look.packet import Packet
from validate_layout.mcp_server.batch import why_not_shown
from validate_layout.mcp_server.replies import Reply, fitting, from_root, size_of
from validate_layout.model.result import Result, Unusable
from validate_layout.present import ranking, summary
from validate_layout.present.words import label_of, short_path
from validate_layout.run.work import Outcome
from validate_layout.store.file_names import is_ours
from validate_layout.store.project import Project, require_online
from validate_layout.store.root import Root
from validate_layout.verdict.advice import HOW_TO_GET_A_LOOK

MOST_PICTURES = 4
_VERDICT_BYTES, _REMARK_BYTES, _TABLE_BYTES = 9000, 1500, 2000
_MOST_FOLDERS = 200
_WORST_FIRST = ("ERROR", "FAIL", "REVIEW", "PASS")
_NEXT = {
    "FAIL": "For a FAIL, say what changed and where. `fix` gives a prompt and masks, and may mend it.",
    "REVIEW": "A REVIEW is not a pass. Say what is in doubt. If the user then rules on it, call `decide`.",
    "PASS": "`make_page` writes a page with the pictures, if the user wants one.",
}


def contents(root: Root) -> Reply:
    """A host's model may have no other way to see a folder."""
    projects = root.projects()
    lines = [
        f"project {each.name!r} (photos: {len(each.references())}, renders: {len(each.renders().paths)})"
        for each in projects
    ]
    folders = [root.folder]
    for folder in islice(folders, _MOST_FOLDERS):  # the list grows meanwhile, so the nearest come first
        with suppress(OSError):
            for path in sorted(folder.iterdir(), key=lambda path: natural_key(path.name)):
                if path.name.startswith(".") or not root.holds(path):
                    continue
                if path.is_dir() and not path.is_symlink():
                    folders.append(path)
                elif is_picture_name(path) and not is_ours(path):
                    lines.append(printable(short_path(path)))
    found = fitting(lines, _VERDICT_BYTES) or "No pictures. Ask the user to save theirs in that folder."
    how = "Call check_renders again with `project`, or with `photo` and `renders`."
    return [f"Nothing was checked yet. {how} In {root.folder} there is:\n{found}"]


def packet(shown: Packet, place: str, *, with_prompt: bool, lead: str = "") -> Reply:
    """It names no file and no score, and does not say which picture is the photo."""
    look = "A second look" if shown.key.focus else "A first look"
    reply: Reply = [f"{lead}{look} is needed: packet {shown.key.id} ({place}). Its pictures follow."]
    for label, picture in shown.pictures.items():
        reply += [f"Picture {label}:", picture]
    same_rules = (
        "Go by the same rules and JSON form as for the last first look, and judge these two pictures afresh. "
        "If you no longer have the rules, call check_renders again with the same arguments.\n"
    )
    how = (
        f'Now call record_look with your JSON as `answer`, with "packet": "{shown.key.id}". Go only by these '
        "pictures, not by what the user hopes, and tell the user no verdict yet. If you can't see the "
        "pictures, don't guess: tell the user that this host does not show them to you."
    )
    return [*reply, f"{shown.prompt if with_prompt else same_rules}\n{how}"]


def verdicts(
    outcomes: Sequence[Outcome], remarks: Sequence[str] = (), project: Project | None = None
) -> Reply:
    outcomes = sorted(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.result.overall))
    told = [outcome.told for outcome in outcomes]
    results = [each for each in told if isinstance(each, Result)]
    counts = Counter(each.overall for each in told)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(_WORST_FIRST) if counts[verdict])
    blocks = [_block(each, briefly=len(told) > 1) for each in told]
    if sum(map(size_of, blocks)) > _VERDICT_BYTES:
        blocks = list(map(_line, told))
    remarks = [*remarks, *(remark for outcome in outcomes for remark in outcome.remarks)]
    remarks += [f"warning: {warning}" for result in results for warning in result.warnings]
    table = ranking.ranked_tables(map(ranking.standing_of, results))
    sheets = dict.fromkeys(e.contact_sheet for e in told if isinstance(e, Unusable) and e.contact_sheet)
    parts = [
        " ".join([f"Done: {tally}.", *_what_was_checked(results)]),
        fitting(map(for_a_model, blocks), _VERDICT_BYTES, "And {} more, none worse. `make_page` shows all."),
        table if size_of(table) <= _TABLE_BYTES else "",
        fitting(dict.fromkeys(printable(from_root(remark)) for remark in remarks), _REMARK_BYTES),
        "Where a room is not known, choose it on the contact sheet or ask the user. Then call check_renders "
        "with `project`, that `photo` and its `renders`." * bool(sheets),
        " ".join(["Tell the user in plain words.", *(_NEXT[each] for each in _NEXT if counts[each])]),
    ]
    return ["\n\n".join(filter(None, parts)), *_pictures(outcomes, list(sheets), project)]


def for_a_model(text: str) -> str:
    """A host's model can run no command, and open no result file."""
    text = re.sub(r"(?m)\n *(Result|Its result): .*$", "", text)
    text = text.replace(HOW_TO_GET_A_LOOK, "call check_renders on it")
    return from_root(text.replace("`validate-layout fix`", "the tool `fix`"))


def picture_at(path: str | Path) -> Image.Image:
    return Image.fromarray(read_photo(Path(path)).pixels)


def _what_was_checked(results: Sequence[Result]) -> list[str]:
    if not results:
        return []
    also = f", and also its {', '.join(results[0].keep)}" * bool(results[0].keep)
    said = [
        f"The room had to keep its shape, windows, doors and fireplace{also}. All else was free to change."
    ]
    if any(result.review and result.review.blind is False for result in results):
        said.append(
            'Your looks count as "not blind", since you know this conversation. They were held against the '
            "pictures, so give these verdicts and not your own."
        )
    return said


def _pictures(outcomes: Sequence[Outcome], sheets: Sequence[Path], project: Project | None) -> Reply:
    files = {}
    for sheet in sheets:
        # It may lie outside the project whose pictures it shows.
        unplaced = (Path(each.result.render or sheet) for each in outcomes if each.pair is None)
        with suppress(InputError):
            require_online(project, [sheet, *unplaced, *(project.references() if project else ())])
            files["The contact sheet:"] = str(sheet)
    for outcome in outcomes:
        result = outcome.result
        is_wanted = (result.overall != "PASS" or len(outcomes) == 1) and len(files) < MOST_PICTURES
        if is_wanted and isinstance(result, Result) and outcome.pair and not why_not_shown(outcome.pair):
            files[f"Findings of {printable(label_of(result))} ({result.overall}):"] = (
                result.findings_picture or ""
            )
    return [part for label, path in files.items() if path for part in (label, picture_at(path))]


def _block(result: Result | Unusable, *, briefly: bool) -> str:
    return summary.describe(result, briefly=briefly) if isinstance(result, Result) else _line(result)


def _line(result: Result | Unusable) -> str:
    if isinstance(result, Unusable):
        return printable(f"{result.overall:8}{result.error}")
    finding = ranking.main_finding(result) if result.overall != "PASS" else ""
    return printable(f"{result.overall:8}{label_of(result)}{f': {finding}' * bool(finding)}")
