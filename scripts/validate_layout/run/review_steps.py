"""The review command's steps over many results. A bad result or answer costs one line, and the rest go on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from validate_layout.common import console, files
from validate_layout.common.answers import parse_answers
from validate_layout.common.errors import InputError, describe
from validate_layout.model.measurement import Verdict
from validate_layout.model.result import Result
from validate_layout.present import ranking, summary
from validate_layout.present.words import label_of, short_path
from validate_layout.run import decisions, review
from validate_layout.run.project_results import current_results, latest_results
from validate_layout.run.settle import current
from validate_layout.store.packets import clear_away, open_packets
from validate_layout.store.project import Project
from validate_layout.verdict.decide import wants_a_look

MOST_PACKETS_A_TASK = 8  # a reviewer's attention wanes over a long list


class ReviewSteps:
    """Each step returns the exit status."""

    def __init__(self, project: Project | None, *, as_json: bool) -> None:
        self._project, self._as_json = project, as_json
        self._has_errors = False

    def write_packets(self, named: Sequence[Path]) -> int:
        rooms: dict[str | None, list[Path]] = {}
        for result in self._results(named, wants_a_look):
            with self._reported():
                folder = review.packet_for(result, reuse=not named).folder
                assert folder
                rooms.setdefault(result.reference, []).append(folder)
                if self._as_json:
                    places = {
                        "folder": folder,
                        "prompt": folder / "prompt.md",
                        "answer": folder / "answer.json",
                    }
                    about = {"id": result.id, "reference": result.reference, "result": result.result_file}
                    console.emit(
                        {**{key: str(path) for key, path in places.items()}, "task": _task([folder]), **about}
                    )
        step = MOST_PACKETS_A_TASK
        tasks = [
            _task(folders[at : at + step])
            for folders in rooms.values()
            for at in range(0, len(folders), step)
        ]
        if not tasks and not self._has_errors:
            console.tell("No validated render is waiting for a look.")
        elif len(tasks) == 1 and not self._as_json:
            (folders,) = rooms.values()
            print(f"Packet: {folders[0]}\n" * (len(folders) == 1), end="")
            print(f"Give a fresh reviewer these words and nothing else:\n\n{tasks[0]}")
        elif tasks and not self._as_json:
            print("Give each task to a fresh reviewer of its own, in these words and with nothing else.")
            print("".join(f"\nTask {number}:\n{task}\n" for number, task in enumerate(tasks, 1)), end="")
        return console.EXIT_ERROR if self._has_errors else console.EXIT_OK

    def record(self, named: Sequence[Path], texts: Mapping[str, str], *, blind: bool) -> int:
        """`texts` hold answers, by where they came from. Without any, the packets' own are taken."""
        results = self._results(named, lambda result: True)
        if not results:
            return self._finish([])
        answers = self._answers(texts or _saved_answers(results))
        if not answers and not self._has_errors:
            raise InputError("no answer to record: name its file, or - to read it from standard input")
        done: dict[str | None, Result] = {}
        recorded = []
        for source, answer in answers:
            with self._reported(source):
                result, packet = review.answered_packet(results, answer)
                done[result.result_file] = review.record_look(result, packet, answer, blind=blind)
                recorded.append((packet, result))
        for result in filter(open_packets, results):
            if (in_force := current(result).review) and in_force.is_decision:
                recorded += [(packet, result) for packet in open_packets(result)]  # no answer is needed now
        # Only now, since one packet's folder may hold the answers to all.
        for packet, result in recorded:
            with self._reported():
                clear_away(packet, result)
        waiting = [
            r for r in results if r.result_file not in done and open_packets(r) and wants_a_look(current(r))
        ]
        if waiting and len(results) > 1:
            console.warn(f"still waiting for an answer: {', '.join(map(label_of, waiting))}")
        return self._finish(list(done.values()))

    def decide(self, named: Sequence[Path], verdict: Verdict, reason: str) -> int:
        results = self._results(named, lambda result: result.overall == "REVIEW")
        if not results and not self._has_errors:
            raise InputError("no render of this project is in REVIEW; name the ones to decide")
        done = []
        for result in results:
            with self._reported():
                done.append(review.record_decision(result, verdict, reason))
        return self._finish(done)

    def decide_from(self, path: Path, named: Sequence[Path], root: Path | None) -> int:
        """`path` is the file that the designer's page saved."""
        saved, saved_at = decisions.read_decisions(path), path.stat().st_mtime
        if named:
            places = [[Path(result.result_file or "") for result in self._results(named, lambda _: True)]]
        else:
            places = [self._project.saved_results()] if self._project else []
        found = decisions.results_for(saved, places or decisions.likely_results(saved, path, root))
        if not any(found):
            names = ", ".join(decision.render for decision in saved.decisions)
            cause = (
                "Either the pictures have changed, or they are elsewhere: give --project NAME or RESULT..."
            )
            raise InputError.about(path, f"found no result for {names}. {cause}")
        done: dict[str | None, Result] = {}
        for decision, results in zip(saved.decisions, found, strict=True):
            with self._reported(f"{path}: {decision.render}"):
                done |= {
                    result.result_file: result for result in decisions.record(decision, results, saved_at)
                }
        return self._finish(list(done.values()))

    def _results(self, named: Sequence[Path], is_due: Callable[[Result], bool]) -> list[Result]:
        """Those named, by their file or in a project by their render; else the project's that are due."""
        saved = latest_results(self._project) if self._project else []
        if not named:
            return [result for result in saved if is_due(current(result))]
        results: dict[str | None, Result] = {}
        for path in named:
            with self._reported():
                if self._project is None or path.suffix.lower() == ".json":
                    found = [review.open_result(path)]
                else:
                    found = _of_render(self._project, path, saved)
                results |= {result.result_file: result for result in found}
        return list(results.values())

    def _answers(self, texts: Mapping[str, str]) -> list[tuple[str, dict[str, Any]]]:
        answers = []
        for source, text in texts.items():
            found, fault = parse_answers(text)
            answers += [(source, answer) for answer in found]
            if fault:
                self._report(f"{source}: {fault}")
        return answers

    def _finish(self, done: Sequence[Result]) -> int:
        with self._reported():
            review.note_copies(done)
        for result in done:
            if result.reopened:
                console.warn(result.reopened)
            if self._as_json:
                console.emit(result.to_dict())
            else:
                print(summary.describe(result) if len(done) == 1 else summary.describe_briefly(result))
        if not self._as_json:
            if tables := ranking.ranked_tables(map(ranking.standing_of, self._with_their_rooms(done))):
                print(f"\n{tables}\n")
            for notes in dict.fromkeys(result.notes for result in done if result.notes):
                print(console.printable(f"Noted in: {short_path(notes)}"))
        return console.exit_status([*(result.overall for result in done), *["ERROR"] * self._has_errors])

    def _with_their_rooms(self, done: Sequence[Result]) -> Sequence[Result]:
        if self._project is None or len(done) < 2:
            return done
        rooms = {result.reference for result in done}
        others = current_results(self._project, but={result.render for result in done})
        return [*done, *(result for result in others if result.reference in rooms)]

    @contextmanager
    def _reported(self, source: str = "") -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self._report(f"{source}: {describe(error)}" if source else describe(error))

    def _report(self, error: str) -> None:
        self._has_errors = True
        console.tell(f"error: {console.printable(error)}")


def _of_render(project: Project, given: Path, saved: Sequence[Result]) -> list[Result]:
    """A render by its label, path, name or stem, or all that are in a folder."""
    if by_label := [result for result in saved if result.label == given.as_posix()]:
        return by_label
    path = project.find_render(given)
    if found := [result for result in saved if Path(result.render or "").is_relative_to(path)]:
        return found
    raise InputError.about(path, "has no result, or has changed since; validate it first")


def _saved_answers(results: Sequence[Result]) -> dict[str, str]:
    paths = (
        packet.folder / "answer.json"
        for result in results
        for packet in open_packets(result)
        if packet.folder
    )
    return {str(path): files.read_text(path) for path in paths if path.is_file()}


def _task(folders: Sequence[Path]) -> str:
    """All that a reviewer may be told."""
    if len(folders) == 1:
        return (
            f"Read {folders[0] / 'prompt.md'} and do what it says. Its pictures are in the same folder; "
            f"open nothing outside it. Save your answer as {folders[0] / 'answer.json'}, "
            "or reply with it if you can't write files."
        )
    return (
        "Each folder below is a packet. For each one, by itself and afresh, read its prompt.md and do what "
        "it says; open nothing else. Save each answer as answer.json in its folder or, if you can't write "
        "files, reply with all the answers as one JSON array.\n" + "\n".join(map(str, folders))
    )
