"""What the user gets of a run: each result as it comes, then the ranking, the summary and the files."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from validate_layout.common import console
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import Account
from validate_layout.common.tables import write_table
from validate_layout.model.result import Result, Unusable
from validate_layout.present import ranking, summary
from validate_layout.present.groups import Groups
from validate_layout.run.project_results import current_results
from validate_layout.run.settle import noted, settled
from validate_layout.run.work import Outcome
from validate_layout.store.notes import NotesFile
from validate_layout.store.project import Project


class Delivery:
    def __init__(
        self,
        account: Account,
        project: Project | None,
        *,
        as_json: bool,
        csv: Path | None,
        report: Path | None,
        client: bool,
        disclose: Path | None = None,
        group_by: str | None = None,
    ) -> None:
        self._account, self._project = account, project
        self._as_json, self._csv, self._report, self._client = as_json, csv, report, client
        self._disclose = disclose
        self._notes_at = functools.cache(NotesFile)
        self._tally = summary.Tally()
        self._groups = Groups(group_by) if group_by else None
        # A long batch keeps a short row for each render, and whole results only for a report or copies.
        self._standings: list[ranking.Standing] = []
        self._csv_rows: list[dict[str, Any]] = []
        self._whole: list[Result | Unusable] = []
        self._warned: set[str] = set()  # a room's trouble is told once, not for each of its renders
        self._problem: InputError | None = None

    def deliver(self, outcomes: Iterable[Outcome]) -> int:
        """The exit status."""
        try:
            for outcome in outcomes:
                self._take(outcome)
            self._sum_up()
        except KeyboardInterrupt:
            console.tell(f"\n{self._tally}. These are saved: run the same command to go on.")
            raise
        finally:
            if paid := self._account.summary():
                console.tell(paid)
        if self._csv:
            write_table(self._csv, summary.csv_columns(self._csv_rows), self._csv_rows)
        if self._report:
            from validate_layout.run.pages import write_report

            write_report(self._report, self._whole, self._project, client=self._client)
            self._say(f"Report: {console.printable(str(self._report))}")
        all_copied = self._write_copies(self._disclose) if self._disclose else True
        if self._problem:
            raise self._problem
        return console.exit_status(self._tally.verdicts) if all_copied else console.EXIT_ERROR

    def _write_copies(self, folder: Path) -> bool:
        from validate_layout.run.disclose import write_copies

        written, problems = write_copies(folder, [each for each in self._whole if isinstance(each, Result)])
        for problem in problems:
            console.tell(f"error: {console.printable(str(problem))}")
        self._say(f"Labelled copies: {written} in {console.printable(str(folder))}")
        return not problems

    def _take(self, outcome: Outcome) -> None:
        result = outcome.result
        for remark in outcome.remarks:
            console.tell(console.printable(remark))
        if isinstance(result, Result):
            result = self._final(result)
            self._standings.append(ranking.standing_of(result))
            if self._groups:
                self._groups.add(result)
            for warning in result.warnings:
                if warning not in self._warned:
                    self._warned.add(warning)
                    console.warn(warning)
        self._tally.add(result, reused=outcome.reused)
        if self._as_json:
            console.emit(result.to_dict())
        elif isinstance(result, Unusable):
            console.tell(f"ERROR   {console.printable(result.error)}")
        else:
            print(summary.describe(result, reused=outcome.reused), flush=True)
        if self._csv:
            self._csv_rows.append(summary.csv_row(result))
        if self._report or self._disclose:
            self._whole.append(result)

    def _final(self, result: Result) -> Result:
        """Settled here too, since a worker on another machine can't see the reviews in this user's cache."""
        try:
            return noted(result, self._notes_at(Path(result.notes))) if result.notes else settled(result)
        except (InputError, OSError) as error:  # the verdicts still print, and the next run adds the entries
            self._problem = InputError(describe(error))
            return result

    def _sum_up(self) -> None:
        if tables := ranking.ranked_tables(self._standings):
            self._say(f"\n{tables}\n")
        if self._groups and self._standings:
            self._say(f"\n{self._groups.table()}\n")
        if self._project and self._standings:
            others = current_results(self._project, but={standing.render for standing in self._standings})
            standings = [*self._standings, *map(ranking.standing_of, others)]
            self._say(ranking.project_summary(self._project.name, self._project.references(), standings))
        if self._tally.verdicts != {"ERROR": 1}:
            self._say(str(self._tally))

    def _say(self, text: str) -> None:
        if self._as_json:
            console.tell(text)
        else:
            print(text, flush=True)
