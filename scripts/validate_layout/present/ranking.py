"""Renders of one room, best first, and the state of a whole project."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from validate_layout.common.console import printable
from validate_layout.common.files import natural_key
from validate_layout.model.finding import DOUBTFUL
from validate_layout.present.notes_entry import as_text, name_of
from validate_layout.present.summary import short_path
from validate_layout.run.request import Result
from validate_layout.store.project import Project
from validate_layout.store.results import VERDICTS, changed_picture, earlier_result

# The words that /compare-models uses for layout.
RATINGS = {"PASS": "Good", "REVIEW": "Fair", "FAIL": "Distorted"}
IDENTICAL_SCORE = 0.95
MOST_ROWS = 100  # of one room; an overnight batch has its spreadsheet
COLUMNS = ("Rank", "Render", "Verdict", "Rating", "Layout score", "Depth SSIM", "Grey SSIM", "Main finding")


def by_room(results: Iterable[Result]) -> dict[str, list[Result]]:
    """Each reference's results, best first: by the verdict in force, then by score. Errors are left out."""
    rooms: dict[str, list[Result]] = {}
    for result in results:
        if result["overall"] in VERDICTS:
            rooms.setdefault(result["reference"], []).append(result)
    return {room: sorted(rooms[room], key=_standing) for room in sorted(rooms, key=natural_key)}


def for_ranking(result: Result) -> Result:
    """All that this module reads of a result, so that a long batch need not keep the rest."""
    keys = ("id", "reference", "render", "result_file", "overall", "layout_score", "depth_ssim", "ssim_score")
    return {
        **{key: result.get(key) for key in keys},
        "framing": {"kind": result["framing"].get("kind")},
        "findings": result["findings"][:1],
        "review": result.get("review") and {"reason": result["review"].get("reason")},
    }


def ranked_tables(results: Iterable[Result]) -> str:
    """A Markdown table for each room with several renders; empty where there is none."""
    return "\n\n".join(
        f"Renders of {as_text(Path(room).name)}, best first:\n\n{_table(ranked)}"
        for room, ranked in by_room(results).items()
        if len(ranked) > 1
    )


def project_summary(project: Project, fresh: Iterable[Result] = ()) -> str:
    """Each room's best render and open reviews, from saved results that still hold and from `fresh` ones."""
    known = {result["render"]: result for result in fresh if result["overall"] in VERDICTS}
    for path in project.saved_results():
        result = earlier_result(path)
        is_candidate = result and result.get("render") not in known and "layout_score" in result
        if result and is_candidate and not changed_picture(result):
            known[result["render"]] = result
    rooms: dict[str, list[Result]] = {str(room): [] for room in project.references()}
    lines = [f"Project {project.name}:"]
    for room, ranked in (rooms | by_room(known.values())).items():
        lines.append(f"  {Path(room).name}: {_best(ranked)}")
        lines += [
            f"    open review: {short_path(result['result_file'])}"
            for result in ranked
            if result["overall"] == "REVIEW"
        ]
    return "\n".join(map(printable, lines))


def _standing(result: Result) -> tuple[int, float, bool, list[int | str]]:
    verdict = VERDICTS.index(result["overall"])
    return verdict, -result["layout_score"], bool(result.get("findings")), natural_key(name_of(result))


def _best(ranked: Sequence[Result]) -> str:
    if not ranked:
        return "no validated render"
    best = ranked[0]
    lead = "best is" if best["overall"] == "PASS" else "none passes; closest is"
    return f"{lead} {name_of(best)} ({_verdict(best)}, {best['layout_score']:.2f}) of {len(ranked)}"


def _table(ranked: Sequence[Result]) -> str:
    rows = [COLUMNS, ("---",) * len(COLUMNS)]
    shown = enumerate(ranked[:MOST_ROWS], 1)
    rows += [tuple(map(as_text, (rank, *_cells(result)))) for rank, result in shown]
    rest = f"\n\nAnd {len(ranked) - MOST_ROWS} more; --csv lists all." if len(ranked) > MOST_ROWS else ""
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) + rest


def _cells(result: Result) -> list[str]:
    figures = (result.get(key) for key in ("layout_score", "depth_ssim", "ssim_score"))
    numbers = ["-" if figure is None else f"{figure:.2f}" for figure in figures]
    return [name_of(result), _verdict(result), _rating(result), *numbers, _main_finding(result)]


def _main_finding(result: Result) -> str:
    """What a PASS has below DOUBTFUL is no fault, and in this column it would read as one."""
    least = DOUBTFUL if result["overall"] == "PASS" else 0
    weighty = (found["text"] for found in result["findings"] if found.get("severity", 1) >= least)
    return (result.get("review") or {}).get("reason") or next(weighty, "-")


def _verdict(result: Result) -> str:
    return result["overall"] + (" after review" if result.get("review") else "")


def _rating(result: Result) -> str:
    is_untouched = result["framing"]["kind"] == "same" and not result["findings"]
    if result["overall"] == "PASS" and is_untouched and result["layout_score"] >= IDENTICAL_SCORE:
        return "Identical"
    return RATINGS[result["overall"]]
