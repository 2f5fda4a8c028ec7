"""How often does repair make a proposal feasible, and how far does it move it? Prints Markdown tables."""

import argparse
import importlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from evals.plans.briefs import COUNT, make_brief
from evals.plans.intervals import Estimate, by_brief, estimate, paired_difference
from evals.plans.proposals import GENERATORS
from evals.plans.random_search import random_search
from evals.plans.records import read_records, write_prompts
from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import write_json
from validate_layout.extras.plans.check import check
from validate_layout.extras.plans.distance import distance
from validate_layout.extras.plans.model import Brief, Room
from validate_layout.extras.plans.repair.run import Repair, repair

SEEDS = 3
SOURCES = {"parti": "Heuristic parti", "sketch": "Random sketch"}
METHODS: dict[str, Callable[[Brief, Sequence[Room]], Repair] | None] = {
    "none": None,
    "random search": random_search,
    "light": partial(repair, mode="light"),
    "full": partial(repair, mode="full"),
}
COLUMNS = {
    "feasible": ("Feasible, %", 100, 1),  # heading, factor, decimals
    "displacement": ("Displacement, m", 1, 2),
    "iou": ("IoU", 1, 2),
    "adjacency_edit_distance": ("Adjacency edit distance", 1, 2),
    "topological_edits": ("Topological edits", 1, 1),
    "evaluations": ("Evaluations", 1, 0),
}
CONTRASTS = (("light", "none"), ("full", "none"), ("full", "light"), ("full", "random search"))
Run = dict[str, Any]


class Case(NamedTuple):
    source: str
    brief: Brief
    proposal: list[Room] | None


def run_case(case: Case) -> Iterator[Run]:
    for name, method in METHODS.items():
        run: Run = {"source": case.source, "brief": case.brief.id, "method": name, "feasible": False}
        plan = case.proposal
        if plan is not None and method:
            started = time.process_time()
            repaired = method(case.brief, plan)
            run |= {"seconds": time.process_time() - started, **asdict(distance(plan, repaired.rooms))}
            run |= {"topological_edits": repaired.topological_edits, "evaluations": repaired.evaluations}
            plan = repaired.rooms
        yield run | {"feasible": plan is not None and not check(case.brief, plan)}


def tables(runs: Sequence[Run]) -> str:
    def chosen(source: str, method: str) -> list[Run]:
        return [run for run in runs if (run["source"], run["method"]) == (source, method)]

    def means(source: str, method: str, column: str) -> dict[str, float]:
        return by_brief((run["brief"], run.get(column)) for run in chosen(source, method))

    sources = list(dict.fromkeys(run["source"] for run in runs))
    main = [["Source", "Repair", *(heading for heading, _, _ in COLUMNS.values())]]
    paired = [["Source", "Difference", "Feasible, points", "Displacement, m"]]
    timed = [["Source", "Repair", "Mean CPU seconds", "Slowest"]]
    for source in sources:
        for method in METHODS:
            main.append([source, method, *(_cell(estimate(means(source, method, c)), c) for c in COLUMNS)])
            seconds = [run["seconds"] for run in chosen(source, method) if "seconds" in run]
            if seconds:
                timed.append([source, method, f"{sum(seconds) / len(seconds):.2f}", f"{max(seconds):.2f}"])
        for a, b in CONTRASTS:
            gaps = {c: paired_difference(means(source, a, c), means(source, b, c)) for c in list(COLUMNS)[:2]}
            paired.append([source, f"{a} − {b}", *(_cell(gap, column) for column, gap in gaps.items())])
    return "\n\n".join(map(_markdown, (main, paired, timed)))


def _cell(value: Estimate | None, column: str) -> str:
    _, factor, decimals = COLUMNS[column]
    if value is None:
        return "–"
    mean, low, high = (f"{number * factor:.{decimals}f}" for number in value)
    return f"{mean} ({low} to {high})"


def _markdown(rows: list[list[str]]) -> str:
    ruled = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in ruled)


def _recorded_cases(path: Path) -> list[Case]:
    records = list(read_records(path, [make_brief(number) for number in range(COUNT)]))
    cases = []
    for brief, model, proposal in records:
        answered = len({other.id for other, name, _ in records if name == model})
        cases.append(
            Case(f"Language model {' '.join(model.split())}, {answered} of {COUNT} briefs", brief, proposal)
        )
    return cases


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m evals.plans.ablation", description=__doc__)
    parser.add_argument("--briefs", type=int, default=COUNT, help="how many briefs to generate proposals for")
    parser.add_argument("--seeds", type=int, default=SEEDS, help="proposals for each brief and generator")
    parser.add_argument("--records", type=Path, help="a language model's frozen answers, as JSON Lines")
    parser.add_argument("--write-prompts", type=Path, metavar="FILE", help="write the prompts, and stop")
    parser.add_argument("--runs", type=Path, metavar="FILE", help="save every run's figures as JSON")
    args = parser.parse_args(argv)
    briefs = [make_brief(number) for number in range(args.briefs)]
    try:
        if args.write_prompts:
            write_prompts(args.write_prompts, briefs)
            return console.EXIT_OK
        cases = [
            Case(SOURCES[name], brief, generate(brief, seed))
            for name, generate in GENERATORS.items()
            for brief in briefs
            for seed in range(args.seeds)
        ]
        cases += _recorded_cases(args.records) if args.records else []
        importlib.import_module(
            "validate_layout.extras.plans.repair.search"
        )  # or the first plan's time has SciPy's
        runs = [run for case in tqdm(cases, unit="proposal", disable=None) for run in run_case(case)]
        print(tables(runs))
        if args.runs:
            write_json(args.runs, runs)
    except InputError as error:
        console.tell(f"error: {error}")
        return console.EXIT_ERROR
    return console.EXIT_OK


if __name__ == "__main__":
    raise SystemExit(main())
