import hashlib
import json

import pytest

from evals.plans import ablation
from evals.plans.briefs import COUNT, make_brief
from evals.plans.intervals import by_brief, estimate, paired_difference
from evals.plans.proposals import GENERATORS, heuristic_parti
from validate_layout.extras.plans.check import check
from validate_layout.extras.plans.fit import why_it_cannot_fit
from validate_layout.extras.plans.formats import plan_record


def test_the_generators_are_frozen_and_seldom_feasible():
    """The figures in docs/floor-plan-repair.md are for these very proposals."""
    briefs = [make_brief(number) for number in range(COUNT)]
    assert not any(map(why_it_cannot_fit, briefs))
    digest, feasible = hashlib.sha256(), dict.fromkeys(GENERATORS, 0)
    for name, generate in GENERATORS.items():
        for brief in briefs:
            for seed in range(ablation.SEEDS):
                rooms = generate(brief, seed)
                feasible[name] += not check(brief, rooms)
                digest.update(f"{len(rooms)} {sum(room.area for room in rooms):.0f}".encode())
    assert (feasible, digest.hexdigest()[:8]) == ({"parti": 5, "sketch": 0}, "b803d298")


def test_seeds_are_averaged_within_briefs_and_differences_are_paired():
    assert estimate(by_brief([("a", 1), ("a", 1), ("a", 1), ("b", 0), ("c", None)])).mean == 0.5
    halves = {str(n): n % 2 for n in range(100)}
    assert estimate(halves) == pytest.approx((0.5, 0.4, 0.6), abs=0.011)
    assert paired_difference({brief: value + 2 for brief, value in halves.items()}, halves) == (2, 2, 2)


def test_the_paired_differences_are_printed(capsys):
    assert ablation.main(["--briefs", "1", "--seeds", "1"]) == 0
    out = capsys.readouterr().out
    assert "| Random sketch | full − none | 100.0 (100.0 to 100.0) |" in out


def test_frozen_records_are_a_third_source(tmp_path, capsys):
    path = tmp_path / "records.jsonl"
    ablation.main(["--briefs", "2", "--write-prompts", str(path)])
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    assert '"id": "B0001"' in lines[1]["prompt"]
    brief = make_brief(0)
    answers = [f"Here:\n```json\n{json.dumps(plan_record(brief, heuristic_parti(brief, 0)))}\n```", "Sorry."]

    def run(**fields):
        records = (
            line | {"model": "stand-in", "response": a} | fields
            for line, a in zip(lines, answers, strict=True)
        )
        path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        return ablation.main(["--briefs", "0", "--records", str(path)]), *capsys.readouterr()

    status, out, _ = run()
    assert status == 0
    assert "| Language model stand-in, 2 of 72 briefs | full | 50.0 " in out
    status, _, err = run(prompt_sha256="0")
    assert status == 2 and "line 1 answers another prompt" in err
