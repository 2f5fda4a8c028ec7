"""Renders of one room, best first, and the state of a whole project."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from validate_layout.common.console import printable
from validate_layout.common.files import natural_key
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.result import Result
from validate_layout.present.words import as_text, label_of, short_path

# The words that /compare-models uses for layout.
RATINGS = {"PASS": "Good", "REVIEW": "Fair", "FAIL": "Distorted"}
IDENTICAL_SCORE = 0.95
MOST_ROWS = 100  # of one room; an overnight batch has its spreadsheet
BEST_ROWS = 3  # a new render is shown beside these
COLUMNS = ("Rank", "Render", "Verdict", "Rating", "Layout score", "Depth SSIM", "Grey SSIM", "Main finding")


@dataclass(frozen=True)
class Standing:
    """All that a ranking needs of a result, so that a long batch need not keep the rest."""

    order: tuple[object, ...]
    reference: str
    render: str | None
    result_file: str
    label: str
    overall: str
    verdict: str
    unedited: bool
    is_waiting: bool  # for a look
    cells: tuple[str, ...]


def rank_key(result: Result) -> tuple[object, ...]:
    """Best first. The photo again is no design, so it comes last. A seen PASS beats an unseen one."""
    verdict = list(RATINGS).index(result.overall)
    is_unseen_pass = result.overall == "PASS" and not result.looked
    score, label = result.layout_score or 0, natural_key(label_of(result))
    return result.unedited, verdict, is_unseen_pass, -score, bool(result.findings), label


def standing_of(result: Result) -> Standing:
    verdict = result.overall + " after review" * result.looked
    figures = (result.layout_score, result.depth_ssim, result.ssim_score)
    numbers = ("-" if figure is None else f"{figure:.2f}" for figure in figures)
    return Standing(
        order=rank_key(result),
        reference=result.reference or "",
        render=result.render,
        result_file=result.result_file or "",
        label=label_of(result),
        overall=result.overall,
        verdict=verdict,
        unedited=result.unedited,
        is_waiting=bool(result.waiting_for),
        cells=(_rating(result), *numbers, main_finding(result) or "-"),
    )


def main_finding(result: Result) -> str:
    if result.review and result.is_decided:
        return result.review.reason
    if result.unedited:
        return "Only the photo again."
    # What measuring doubts faintly in a PASS is no fault, and in this column it would read as one.
    weighty = (
        f for f in result.findings if result.overall != "PASS" or f.severity >= DOUBTFUL or f.source == "seen"
    )
    return next((finding.text for finding in weighty), "")


def ranked_tables(standings: Iterable[Standing], new: Container[str | None] | None = None) -> str:
    """A Markdown table for each room with several renders; empty where there is none.

    Given the renders that are `new`, it lists only those and the room's best.
    """
    rooms = {room: ranked for room, ranked in _by_room(standings).items() if len(ranked) > 1}
    parts = [
        f"Renders of {as_text(Path(room).name)}, best first:\n\n{_table(ranked, new)}"
        for room, ranked in rooms.items()
    ]
    if parts:
        parts.append(
            'The scores fall with any new style, and only break ties. "-" means that no depth was used.'
        )
    if any(each.verdict == each.overall for ranked in rooms.values() for each in ranked):
        parts.append('Nobody has looked at a render whose verdict is not "after review".')
    return "\n\n".join(parts)


def project_summary(name: str, references: Iterable[Path], standings: Iterable[Standing]) -> str:
    """Each room's best render and open reviews."""
    rooms: dict[str, list[Standing]] = {str(room): [] for room in references}
    lines = [f"Project {name}:"]
    for room, ranked in (rooms | _by_room(standings)).items():
        lines.append(f"  {Path(room).name}: {_best(ranked)}")
        undecided = [each for each in ranked if each.overall == "REVIEW"]
        lines += [
            f"    open review: {short_path(each.result_file)}" for each in undecided if not each.is_waiting
        ]
        if waiting := sum(each.is_waiting for each in undecided):
            lines.append(f"    waiting for a look: {waiting}")
    return "\n".join(map(printable, lines))


def _by_room(standings: Iterable[Standing]) -> dict[str, list[Standing]]:
    rooms: dict[str, list[Standing]] = {}
    for standing in sorted(standings, key=lambda each: (natural_key(each.reference), each.order)):
        rooms.setdefault(standing.reference, []).append(standing)
    return rooms


def _best(ranked: Sequence[Standing]) -> str:
    if not ranked:
        return "no validated render"
    best = ranked[0]
    if best.unedited:
        return f"no new design: {best.label} is only the photo again"
    lead = "best is" if best.overall == "PASS" else "none passes; closest is"
    return f"{lead} {best.label} ({best.verdict}) of {len(ranked)}"


def _table(ranked: Sequence[Standing], new: Container[str | None] | None) -> str:
    rows = [COLUMNS, ("---",) * len(COLUMNS)]
    shown = [
        (rank, each)
        for rank, each in enumerate(ranked, 1)
        if new is None or rank <= BEST_ROWS or each.render in new
    ][:MOST_ROWS]
    rows += [tuple(map(as_text, (rank, each.label, each.verdict, *each.cells))) for rank, each in shown]
    rest = f"\n\nAnd {len(ranked) - len(shown)} more; --csv lists all." if len(ranked) > len(shown) else ""
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) + rest


def _rating(result: Result) -> str:
    if result.unedited:
        return "Unedited"
    is_untouched = result.framing.kind == "same" and not result.findings
    if result.overall == "PASS" and is_untouched and (result.layout_score or 0) >= IDENTICAL_SCORE:
        return "Identical"
    return RATINGS[result.overall]
