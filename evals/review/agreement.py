"""Makes review packets for a labelled pairs file, and scores the answers.

    python -m evals.review.agreement packets PAIRS WORK    then give each line of WORK/tasks.txt to a reviewer
    python -m evals.review.agreement score PAIRS WORK [--answers DIR]

PAIRS is JSON Lines with `id`, `reference`, `render` and `shell` ("kept" or "changed"; any other is left out).
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from scipy.stats import binomtest

from validate_layout.common import files
from validate_layout.common import packet as packets
from validate_layout.common.errors import InputError
from validate_layout.look.released_answer import interpret
from validate_layout.run import review
from validate_layout.run.batch import validate_pairs
from validate_layout.run.pairs_file import read_pairs
from validate_layout.run.request import Options, Result

RIGHT = {"kept": "PASS", "changed": "FAIL"}


def labels_of(pairs: Path) -> dict[str, str]:
    """The right verdict for each id."""
    rows = [json.loads(line) for line in files.read_text(pairs).split("\n") if line.strip()]
    return {row["id"]: RIGHT[row["shell"]] for row in rows if row.get("shell") in RIGHT}


def measure(pairs: Path, work: Path) -> dict[str, Result]:
    labels = labels_of(pairs)
    labelled = [pair for pair in read_pairs(pairs, work.resolve() / "results") if pair.id in labels]
    results = [outcome.result for outcome in validate_pairs(labelled, Options(images=False), jobs=1)]
    if errors := [result["error"] for result in results if result["overall"] == "ERROR"]:
        raise InputError("; ".join(errors))
    return {result["id"]: result for result in results}


def make_packets(pairs: Path, work: Path) -> None:
    results = list(measure(pairs, work).values())
    random.Random(0).shuffle(results)  # neighbours in a pairs file share a room, and often a label
    made = {result["id"]: review.make_packet(Path(result["result_file"])) for result in results}
    index = {name: {"packet": packet.key.id, "answer": str(packet.answer)} for name, packet in made.items()}
    files.write_json(work / "index.json", index)
    files.write_text(work / "tasks.txt", "".join(f"{packet.task}\n" for packet in made.values()))
    print(f"{len(made)} packets. Give each line of {work / 'tasks.txt'} to a fresh reviewer.")


def read_verdicts(results: Mapping[str, Result], work: Path, answers: Path | None) -> dict[str, str]:
    """Each answered pair's verdict, or MALFORMED. An answer lies in its packet, or anywhere in `answers`."""
    loose = {path: files.read_text(path) for path in sorted(answers.glob("*.json"))} if answers else {}
    verdicts = {}
    for name, entry in files.read_json(work / "index.json").items():
        path = next((path for path, text in loose.items() if entry["packet"] in text), Path(entry["answer"]))
        if not path.exists():
            continue
        try:
            answer = {"packet": entry["packet"], **packets.read_answer(path)}
            opinion = interpret(answer, packets.open_key(Path(results[name]["result_file"]), answer, path))
            verdicts[name], reason = opinion["verdict"], opinion["reason"]
        except InputError as error:
            verdicts[name], reason = "MALFORMED", str(error)
        results[name]["reviewer_said"] = reason
    return verdicts


def row(title: str, verdicts: Mapping[str, str], labels: Mapping[str, str], reviews: int) -> str:
    """An answer that is unsure or malformed does not agree."""
    counts = Counter((labels[name], verdict) for name, verdict in verdicts.items())
    agree, total = counts["PASS", "PASS"] + counts["FAIL", "FAIL"], len(verdicts)
    wrong = counts["FAIL", "PASS"], counts["PASS", "FAIL"]
    low, high = binomtest(agree, total).proportion_ci(method="wilson")
    share = f"{agree}/{total} = {agree / total:.1%} ({low:.0%} to {high:.0%})"
    return f"| {title} | {share} | {wrong[0]} | {wrong[1]} | {total - agree - sum(wrong)} | {reviews} |"


def score(pairs: Path, work: Path, answers: Path | None) -> None:
    labels, results = labels_of(pairs), measure(pairs, work)
    reviewed = read_verdicts(results, work, answers)
    if not reviewed:
        raise InputError.about(work, "none of its packets has an answer yet")
    measured = {name: results[name]["overall"] for name in reviewed}
    doubtful = {name: reviewed[name] for name, verdict in measured.items() if verdict == "REVIEW"}
    print(f"{len(reviewed)} of {len(labels)} labelled pairs are answered.\n")
    print("| method | agrees (95% interval) | changed, PASS | kept, FAIL | undecided | reviews |")
    print("|---|---|---|---|---|---|")
    print(row("measure only", measured, labels, 0))
    print(row("measure, then review REVIEW", measured | doubtful, labels, len(doubtful)))
    print(row("review every pair", reviewed, labels, len(reviewed)), end="\n\n")
    for name, verdict in sorted(reviewed.items()):
        if verdict != labels[name]:
            print(f"{name}: labelled {labels[name]}, reviewed {verdict}. {results[name]['reviewer_said']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("packets", "score"))
    parser.add_argument("pairs", type=Path)
    parser.add_argument("work", type=Path, help="a folder for results and keys, which no reviewer may see")
    parser.add_argument("--answers", type=Path, metavar="DIR")
    args = parser.parse_args()
    try:
        if args.step == "packets":
            make_packets(args.pairs, args.work)
        else:
            score(args.pairs, args.work, args.answers)
    except InputError as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
