"""Makes blind packets for a labelled pairs file, and scores the answers.

    python -m evals.review.agreement packets PAIRS WORK    then give each of WORK/tasks to a fresh reviewer
    python -m evals.review.agreement score PAIRS WORK

PAIRS is JSON Lines with `id`, `reference`, `render` and `shell` ("kept" or "changed"), and maybe `changes`
(each with a `box`), `listing` ("kept" or "changed"), `kind`, and `of`, the pair that it was made from.
"""

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace
from scipy.stats import binomtest

from evals.rooms.labelled import is_on
from validate_layout import InputError, Result, check
from validate_layout.common import files
from validate_layout.common.answers import read_answer
from validate_layout.common.pictures import read_photo
from validate_layout.look.interpret import interpret
from validate_layout.look.key import Key
from validate_layout.look.packet import make_packet
from validate_layout.model.profile import PROFILES
from validate_layout.model.review import Review
from validate_layout.verdict.decide import decide

RIGHT = {"kept": "PASS", "changed": "FAIL"}


class Made(msgspec.Struct):
    """What is kept of a pair until its packet is answered."""

    result: Result
    key: Key


@dataclass(frozen=True)
class Answered:
    row: dict[str, Any]
    measured: Result
    review: Review | None  # None for a malformed answer

    def verdict(self, profile: str = "redesign") -> Result:
        asked = replace(self.measured, profile=profile, keep=PROFILES[profile].keep)
        return decide(asked, [self.review] if self.review else [])


def labelled_rows(pairs: Path) -> list[dict[str, Any]]:
    rows = (json.loads(line) for line in files.read_text(pairs).split("\n") if line.strip())
    return [row for row in rows if row.get("shell") in RIGHT or row.get("listing") in RIGHT]


def make_packets(pairs: Path, work: Path, per_task: int) -> None:
    rows = labelled_rows(pairs)
    random.Random(0).shuffle(rows)
    # Dealt out in turn, so that no reviewer gets two versions of one pair.
    rows.sort(key=lambda row: (row["reference"], row.get("of", "")))
    versions = max(Counter(row.get("of", row["id"]) for row in rows).values())
    tasks: list[list[Path]] = [[] for _ in range(max(versions, math.ceil(len(rows) / per_task)))]
    made = {}
    for number, row in enumerate(rows):
        paths = [pairs.parent / row[role] for role in ("reference", "render")]
        result = check(paths[0], paths[1])
        packet = make_packet(read_photo(paths[0]).pixels, read_photo(paths[1]).pixels, result, None)
        folder = work.resolve() / "packets" / packet.key.id
        for name, data in {**packet.pictures, "prompt.md": packet.prompt.encode()}.items():
            files.write_bytes(folder / name, data)
        made[row["id"]] = Made(result, packet.key)
        tasks[number % len(tasks)].append(folder)
    files.write_bytes(work / "keys.json", msgspec.json.encode(made))
    for number, folders in enumerate(tasks, 1):
        files.write_text(
            work / "tasks" / f"{number}.txt", "".join(f"{folder}\n" for folder in sorted(folders))
        )
    print(f"{len(made)} packets. Each file in {work / 'tasks'} lists those for one fresh reviewer.")


def answered(pairs: Path, work: Path) -> Iterator[Answered]:
    made = msgspec.json.decode(files.read_bytes(work / "keys.json"), type=dict[str, Made])
    for row in labelled_rows(pairs):
        pair = made.get(row["id"])
        if pair is None or not (answer := work / "packets" / pair.key.id / "answer.json").exists():
            continue
        reference, render = (read_photo(pairs.parent / row[role]).pixels for role in ("reference", "render"))
        try:
            review = interpret(read_answer(answer), pair.key, reference, render, by="agent")
        except InputError as error:
            print(f"{row['id']}: malformed: {error}")
            review = None
        yield Answered(row, pair.result, review)


def share(hits: Sequence[bool]) -> str:
    if not hits:
        return ""
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits)} of {len(hits)}, {sum(hits) / len(hits):.0%} ({low:.0%} to {high:.0%})"


def figures(cases: Sequence[Answered], results: Sequence[Result]) -> dict[str, list[bool]]:
    """A REVIEW is never right."""
    pairs = [
        (case.row, result) for case, result in zip(cases, results, strict=True) if case.row["shell"] in RIGHT
    ]
    changed = [(row, result) for row, result in pairs if row["shell"] == "changed"]
    found = {
        "right": [result.overall == RIGHT[row["shell"]] for row, result in pairs],
        "changed rooms that PASS": [result.overall == "PASS" for _, result in changed],
        "kept rooms that FAIL": [result.overall == "FAIL" for row, result in pairs if row["shell"] == "kept"],
        "left to REVIEW": [result.overall == "REVIEW" for _, result in pairs],
        "first finding named, and on a change": [
            any(first.name and is_on(first.box, box) for first in result.findings[:1] for box in boxes)
            for row, result in changed
            if (boxes := [tuple(change["box"]) for change in row.get("changes", []) if change.get("box")])
        ],
    }
    for row, result in pairs:
        if "kind" in row:
            found.setdefault(f"right: {row['kind']}", []).append(result.overall == RIGHT[row["shell"]])
    return found


def score(pairs: Path, work: Path) -> None:
    cases = list(answered(pairs, work))
    if not cases:
        raise InputError.about(work, "none of its packets has an answer yet")
    results = [case.verdict() for case in cases]
    seen, measured = figures(cases, results), figures(cases, [case.measured for case in cases])
    print("| count, share (95% interval) | with a look | measuring alone |\n|---|---|---|")
    for name in seen:
        print(f"| {name} | {share(seen[name])} | {share(measured[name])} |")
    listings = [(case, case.verdict("listing")) for case in cases if case.row.get("listing") in RIGHT]
    if listings:
        print(
            f"| right as a listing | {share([r.overall == RIGHT[c.row['listing']] for c, r in listings])} | |"
        )
    print()
    for label, judged in (("shell", zip(cases, results, strict=True)), ("listing", listings)):
        for case, result in judged:
            if RIGHT.get(case.row[label], result.overall) != result.overall:
                said = " ".join(
                    [*(f.text for f in result.findings[:2]), case.review.reason if case.review else ""]
                )
                print(f"{case.row['id']}: {label} labelled {case.row[label]}, {result.overall}. {said}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("packets", "score"))
    parser.add_argument("pairs", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the packets and their keys")
    parser.add_argument("--per-task", type=int, default=16, metavar="N", help="packets for one reviewer")
    args = parser.parse_args()
    try:
        if args.step == "packets":
            make_packets(args.pairs, args.work, args.per_task)
        else:
            score(args.pairs, args.work)
    except InputError as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
