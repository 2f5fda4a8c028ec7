"""Whole runs: many pairs, or many single captures."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from validate_layout.common import console, files
from validate_layout.common.batch import Failure, run_batch
from validate_layout.common.machine import usable_cores
from validate_layout.common.outputs import guard_outputs
from validate_layout.extras.screenshots import areas, captures, results
from validate_layout.extras.screenshots.compare import Settings, compare_pair, memory_needed, picture_names
from validate_layout.extras.screenshots.pairs import Matched, Pair, match, passed_over, pictures_in
from validate_layout.extras.screenshots.results import Result

_MAX_THREADS = 4
_PAIRS_WORTH_PROCESSES = 8  # fewer pairs finish on threads sooner than worker processes start


@dataclass(frozen=True)
class Options:
    style: str  # "json", "text" or "upstream": the whole report on standard output
    root: Path = Path()
    order: Sequence[str] = ()
    jobs: int | None = None
    crops: Path | None = None
    ignore: Sequence[str] = ()
    previous: Path | None = None
    target: str | None = None
    html: Path | None = None


def compare_all(reference: Path, candidate: Path, settings: Settings, options: Options) -> int:
    matched = match(reference, candidate, options.order)
    pairs = _with_areas(matched.pairs, options)
    previous = results.read_previous(options.previous) if options.previous else None
    _guard(pairs, settings, options)
    _warn_of_subfolders([reference, candidate], settings.out)
    settings.out.mkdir(parents=True, exist_ok=True)
    files.remove_abandoned_parts(settings.out)
    jobs = options.jobs or (1 if len(pairs) < _PAIRS_WORTH_PROCESSES else usable_cores())
    if jobs == 1 or len(pairs) == 1:
        settings = replace(settings, threads=min(options.jobs or usable_cores(), _MAX_THREADS))

    done, errors = [], []
    work = partial(compare_pair, settings)
    for pair, outcome in run_batch(work, pairs, jobs=jobs, memory_of=memory_needed, unit="pair"):
        result = {"id": pair.id, "error": outcome.message} if isinstance(outcome, Failure) else outcome
        if "error" in result:
            errors.append(result)
        else:
            if previous is not None:
                results.quote_previous(result, previous.get(pair.id))
            result["result"] = str(results.save_pair(result, settings.out, options.target))
            done.append(result)
        _show(result, options.style)

    unpaired = _unpaired(matched)
    for name, where in unpaired:
        console.warn(f"{name}: {where}")
    additions = {
        "errors": errors,
        "onlyReference": matched.only_reference,
        "onlyCandidate": matched.only_candidate,
    }
    report = results.pairs_report(done, settings.out, options.root, additions)
    _save(report, settings.out / results.PAIRS_REPORT, options)
    if options.html:
        from validate_layout.extras.screenshots.report.page import write_pairs_report

        inputs = [path for pair in pairs for path in (pair.reference, pair.candidate)]
        inputs += map(Path, filter(None, [options.crops, *options.ignore]))
        missing = [{"id": name, "error": where} for name, where in unpaired]
        write_pairs_report(options.html, done, errors + missing, inputs)
        console.tell(f"wrote {options.html}")
    return console.EXIT_ERROR if errors or any(each["areaErrors"] for each in done) else console.EXIT_OK


def measure_all(paths: Sequence[Path], out: Path | None, options: Options) -> int:
    found = [capture for path in paths for capture in pictures_in(path, options.order)]
    guard_outputs({"--out": out and out / results.SCENES_REPORT}, [path for _, path in found])
    _warn_of_subfolders(paths, out)
    jobs = options.jobs or (1 if len(found) < 2 * _PAIRS_WORTH_PROCESSES else None)
    done, errors = [], []
    for (id, _), outcome in run_batch(captures.measure_capture, found, jobs=jobs, unit="picture"):
        if isinstance(outcome, Failure):
            errors.append({"id": id, "error": outcome.message})
            _show(errors[-1], options.style)
            continue
        done.append(outcome)
        for message in outcome["warnings"]:
            console.warn(message)
        if options.style == "json":
            console.emit(captures.flat_capture(outcome))
        elif options.style == "text":
            _print(captures.describe_capture(outcome))
    if out is not None:
        _save(results.scenes_report(done, options.root, errors), out / results.SCENES_REPORT, options)
    return console.EXIT_ERROR if errors else console.EXIT_OK


def _guard(pairs: list[Pair], settings: Settings, options: Options) -> None:
    names = [results.PAIRS_REPORT, *(results.result_name(pair.id) for pair in pairs)]
    names += [name for pair in pairs if settings.images for name in picture_names(pair)]
    outputs = {f"--out ({name.casefold()})": settings.out / name for name in names}
    pictures = [path for pair in pairs for path in (pair.reference, pair.candidate)]
    guard_outputs(
        {**outputs, "--report": options.html}, [*pictures, options.crops, *map(Path, options.ignore)]
    )


def _warn_of_subfolders(given: Sequence[Path], out: Path | None) -> None:
    for path in given:
        for message in passed_over(path, [*given, *filter(None, [out])]) if path.is_dir() else ():
            console.warn(message)


def _with_areas(pairs: list[Pair], options: Options) -> list[Pair]:
    crops = areas.read_specs(options.crops, "crop") if options.crops else {}
    ignored = areas.read_ignored(list(options.ignore))
    names = {pair.id: [pair.id, pair.reference.name, pair.candidate.name] for pair in pairs}
    if len(pairs) == 1:  # two files of different names go by either
        names[pairs[0].id].append(pairs[0].reference.stem)
    known = {areas.EVERY_PAIR}.union(*names.values())
    if len(pairs) > 1 or not known & {*crops, *ignored}:
        for name in sorted({*crops, *ignored} - known):
            console.warn(f"no pair has the id {name!r}, so its areas were not used")

    def own(specs: dict[str, list[areas.Spec]], pair: Pair) -> list[areas.Spec]:
        keys = dict.fromkeys([*names[pair.id], areas.EVERY_PAIR])
        return [spec for name in keys for spec in specs.get(name, [])]

    return [replace(pair, crops=own(crops, pair), ignored=own(ignored, pair)) for pair in pairs]


def _unpaired(matched: Matched) -> list[tuple[str, str]]:
    sides = {"reference": matched.only_reference, "candidate": matched.only_candidate}
    return [(name, f"only the {side} folder has it") for side, names in sides.items() for name in names]


def _show(result: Result, style: str) -> None:
    for message in result.get("warnings", []):
        console.warn(message)
    for message in [result["error"]] if "error" in result else result["areaErrors"]:
        console.tell(f"error: {console.printable(message)}")
    if style == "json":
        console.emit({"schema": 1, **results.flat(result)})
    elif style == "text" and "error" not in result:
        _print(results.describe(result))


def _print(lines: list[str]) -> None:
    print("\n  ".join(map(console.printable, lines)), flush=True)


def _save(report: Result, path: Path, options: Options) -> None:
    files.write_json(path, report)
    if options.style == "upstream":
        print(json.dumps(report, indent=2), f"wrote {results.relative(path, options.root)}", sep="\n")
    else:
        console.tell(f"wrote {path}")
