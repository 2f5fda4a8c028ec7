"""The review command's steps over many results. A bad result or answer costs one line, and the rest go on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from validate_layout.common import console, files
from validate_layout.common.answers import parse_answers
from validate_layout.common.errors import InputError, describe
from validate_layout.model.result import Result
from validate_layout.present import ranking, summary
from validate_layout.present.words import label_of, short_path
from validate_layout.run import decisions
from validate_layout.run.export import export, noted
from validate_layout.run.handouts import Handout, hand_out, instructions_for
from validate_layout.run.recording import Recording
from validate_layout.run.saved import (
    changed_picture,
    current,
    derived,
    reopened,
    saved_beside,
    saved_results,
    with_copies,
)
from validate_layout.store.exports import load_result
from validate_layout.store.project import Project, projects_around


class ReviewSteps:
    """Each step returns the exit status."""

    def __init__(self, project: Project | None, *, as_json: bool) -> None:
        self._project, self._as_json = project, as_json
        self._in_project = saved_results(project) if project else []
        self._has_errors = False

    def write_packets(self, named: Sequence[Path]) -> int:
        handouts = []
        for saved in self._saved(named):
            if named or not changed_picture(saved):
                with self._reported():
                    pair, case = reopened(saved, self._project)
                    result = export(pair, case=case).result
                    if isinstance(result, Result) and (named or result.waiting_for):
                        handouts.append(hand_out(pair, case, result, another=bool(named)))
        if not handouts and not self._has_errors:
            console.tell("No validated render is waiting for a look.")
        for handout in {handout.key.id: handout for handout in handouts}.values() if self._as_json else ():
            console.emit(handout.to_dict())
        if handouts and not self._as_json:
            print(instructions_for(handouts, self._project))
        return console.EXIT_ERROR if self._has_errors else console.EXIT_OK

    def record(self, named: Sequence[Path], texts: Mapping[str, str], *, blind: bool) -> int:
        """`texts` hold answers, by where they came from. Without any, the packets' own are taken."""
        if not (saved := self._saved(named)) and self._has_errors:
            return console.EXIT_ERROR
        recording = Recording(saved, self._project, blind=blind)
        sources = [(source, text, "") for source, text in texts.items()]
        for path, id in () if texts else recording.answer_files():
            with self._reported():
                sources.append((str(path), files.read_text(path), id))
        if not sources and not self._has_errors:
            raise InputError("no answer to record: name its file, or - to read it from standard input")
        done = []
        for source, text, id in sources:
            answers, fault = parse_answers(text)
            if fault:
                self._report(f"{source}: {fault}")
            for answer in answers:
                with self._reported(source):
                    done.append(recording.record(answer, id))
        done.sort(key=lambda result: files.natural_key(result.render or ""))
        unanswered = [each for each in recording.clear_away() if each not in done]
        if unanswered and len(saved) > 1:
            console.warn(f"still waiting for an answer: {', '.join(map(label_of, unanswered))}")
        return self._finish(done, recording.refused)

    def decide(self, named: Sequence[Path], verdict: Literal["PASS", "FAIL"], reason: str) -> int:
        if self._project and (wide := [path for path in named if _is_all_renders(self._project, path)]):
            raise InputError.about(wide[0], "is every render; name the ones to decide")
        done = []
        for saved in self._saved(named):
            if named or not changed_picture(saved):
                with self._reported():
                    _, case = reopened(saved, self._project)
                    if named or case.result().overall == "REVIEW":
                        case.decide(verdict, reason)
                        done.append(saved)
        if not done and not self._has_errors:
            raise InputError("no render of this project is in REVIEW; name the ones to decide")
        return self._finish(done)

    def decide_from(self, path: Path, named: Sequence[Path], root: Path | None) -> int:
        """`path` is the file that the designer's page saved."""
        file = decisions.read_decisions(path)
        places = (
            [self._saved(named)] if named or self._project else decisions.likely_results(file, path, root)
        )
        found = decisions.results_for(file, places)
        if not any(found):
            names = ", ".join(decision.render for decision in file.decisions)
            cause = (
                "Either the pictures have changed, or they are elsewhere: give --project NAME or RESULT..."
            )
            raise InputError.about(path, f"found no result for {names}. {cause}")
        done = []
        for decision, results in zip(file.decisions, found, strict=True):
            with self._reported(f"{path}: {decision.render}"):
                done += decisions.record(decision, results, self._project, path.stat().st_mtime)
        return self._finish(done)

    def _saved(self, named: Sequence[Path]) -> list[Result]:
        """Those named, by their file or in a project by their render; else all the project's."""
        results: dict[str | None, Result] = {}
        for path in named:
            with self._reported():
                if self._project is None or path.suffix.lower() == ".json":
                    found = [load_result(path)]
                else:
                    found = _of_render(self._project, path, self._in_project)
                results |= {result.result_file: result for result in found}
        return list(results.values()) if named else self._in_project

    def _finish(self, done: Sequence[Result], refused: Sequence[Handout] = ()) -> int:
        results, handouts = [], list(refused)
        wanted = {result.result_file for result in done}
        for saved in self._with_copies(done):
            with self._reported():
                outcome = noted(current(saved, self._project), look_follows=True)
                if not (isinstance(result := outcome.result, Result) and saved.result_file in wanted):
                    continue
                results.append(result)
                if result.waiting_for and not self._as_json:
                    handouts.append(hand_out(*reopened(result, self._project), result))
        for result in results:
            if result.reopened:
                console.warn(f"{label_of(result)}: {result.reopened}")
            if self._as_json:
                console.emit(result.to_dict())
            else:
                print(summary.describe(result, briefly=len(results) > 1, look_follows=True))
        if not self._as_json:
            self._sum_up(results, handouts)
        return console.exit_status([*(result.overall for result in results), *["ERROR"] * self._has_errors])

    def _sum_up(self, results: Sequence[Result], handouts: Sequence[Handout]) -> None:
        settled = {result.render: result.reference for result in results if not result.waiting_for}
        rooms = set(settled.values())
        project = self._project or next((Project(Path(r.notes).parent) for r in results if r.notes), None)
        saved = self._in_project or (saved_results(project) if project else saved_beside(results))
        told = {result.render for result in results}
        others = derived(
            (each for each in saved if each.reference in rooms and each.render not in told), project
        )
        ranked = [result for result in (*results, *others) if result.reference in rooms]
        if tables := ranking.ranked_tables(map(ranking.standing_of, ranked), settled):
            print(f"\n{tables}\n")
        for notes in dict.fromkeys(r.notes for r in results if r.notes and r.render in settled):
            print(console.printable(f"Noted in: {short_path(notes)}"))
        if handouts:  # last, since whatever followed might be passed on to the reviewer too
            print(f"\nThese need another look.\n{instructions_for(handouts, self._project)}")

    def _with_copies(self, done: Sequence[Result]) -> list[Result]:
        around = [] if self._project else projects_around(Path(result.render or "") for result in done)
        others = self._in_project or [saved for project in around for saved in saved_results(project)]
        return with_copies(done, others)

    @contextmanager
    def _reported(self, source: str = "") -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self._report(f"{source}: {describe(error)}" if source else describe(error))

    def _report(self, error: str) -> None:
        self._has_errors = True
        console.tell(f"error: {console.printable(error)}")


def _is_all_renders(project: Project, given: Path) -> bool:
    """As `renders/$NAME` is, where the variable is not set."""
    with suppress(InputError):
        return project.renders_folder.is_relative_to(project.find_render(given))
    return False


def _of_render(project: Project, given: Path, saved: Sequence[Result]) -> list[Result]:
    """A render by its label, path, name or stem, or all that are in a folder."""
    if by_label := [result for result in saved if result.label == given.as_posix()]:
        return [result for result in by_label if not changed_picture(result)] or by_label
    path = project.find_render(given)
    if found := [result for result in saved if Path(result.render or "").is_relative_to(path)]:
        return [result for result in found if not changed_picture(result)] or found
    raise InputError.about(path, "has no result; validate it first")
