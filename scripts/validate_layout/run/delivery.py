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
from validate_layout.present.words import label_of, short_path
from validate_layout.run.export import case_of, note_error, noted
from validate_layout.run.handouts import Handout, hand_out, instructions_for
from validate_layout.run.saved import current_results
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
        packets: bool = False,
        only_new: bool = False,
    ) -> None:
        """With `packets`, a look follows. With `only_new`, a verdict that was told before is only counted."""
        self._packets, self._only_new = packets, only_new
        self._handouts: list[Handout] = []
        self._news: dict[str | None, str | None] = {}  # the rooms of the renders that were told
        self._sheets: set[Path] = set()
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
        if self._handouts:  # last, since whatever followed might be passed on to the reviewer too
            self._say(f"\n{instructions_for(self._handouts, self._project)}")
        if self._problem:
            raise self._problem
        return console.exit_status(self._tally.verdicts) if all_copied else console.EXIT_ERROR

    def _write_copies(self, folder: Path) -> bool:
        from validate_layout.run.disclose import write_copies

        results = [each for each in self._whole if isinstance(each, Result)]
        copies = write_copies(folder, results, self._project)
        for warning in copies.warnings:
            console.warn(warning)
        for problem in copies.problems:
            console.tell(f"error: {console.printable(str(problem))}")
        self._say(f"Labelled copies: {len(copies.written)} in {console.printable(str(folder))}")
        return not copies.problems

    def _take(self, outcome: Outcome) -> None:
        for remark in outcome.remarks:
            console.tell(console.printable(remark))
        outcome = self._noted(outcome)
        result = outcome.told
        is_told = outcome.is_new or bool(outcome.warnings) or not self._only_new
        if isinstance(result, Result):
            self._standings.append(ranking.standing_of(result))
            if self._groups:
                self._groups.add(result)
            if self._packets and result.waiting_for and outcome.pair:
                self._handouts.append(hand_out(outcome.pair, case_of(outcome.pair), result))
            if is_told:
                self._news[result.render] = result.reference
            for warning in result.warnings if is_told or self._as_json else result.depth_warnings:
                if warning == result.reopened:
                    warning = f"{label_of(result)}: {warning}"
                if warning not in self._warned:
                    self._warned.add(warning)
                    console.warn(warning)
        elif result.contact_sheet:
            self._sheets.add(result.contact_sheet)
        self._tally.add(result, reused=outcome.reused)
        if self._as_json:
            console.emit(result.to_dict())
        elif isinstance(result, Unusable):
            line = f"{result.overall:8}{console.printable(result.error)}"
            (self._say if result.contact_sheet else console.tell)(line)
        elif is_told and not (self._packets and result.waiting_for):
            was = outcome.was if outcome.reused and outcome.was not in (result.overall, "REVIEW") else None
            print(summary.describe(result, reused=outcome.reused and not outcome.is_new, was=was), flush=True)
        if self._csv:
            self._csv_rows.append(summary.csv_row(result))
        if self._report or self._disclose:
            self._whole.append(result)

    def _noted(self, outcome: Outcome) -> Outcome:
        result, pair = outcome.result, outcome.pair
        project = pair.project if pair else self._project
        if not (project and project.is_writable):
            return outcome
        try:
            notes = self._notes_at(project.notes)
            if isinstance(result, Result):
                return noted(outcome, notes, look_follows=self._packets)
            note_error(result, notes)
        except (InputError, OSError) as error:  # the verdicts still print, and the next run adds the entries
            self._problem = InputError(describe(error))
        return outcome

    def _sum_up(self) -> None:
        # A room is ranked once, when its last verdict is in.
        rooms = set(self._news.values()) - {handout.result.reference for handout in self._handouts}
        if tables := ranking.ranked_tables(
            (each for each in self._standings if each.reference in rooms), self._news
        ):
            self._say(f"\n{tables}\n")
        if self._groups and self._standings:
            self._say(f"\n{self._groups.table()}\n")
        if self._project and self._standings and not self._handouts:
            others = current_results(self._project, but={standing.render for standing in self._standings})
            standings = [*self._standings, *map(ranking.standing_of, others)]
            self._say(ranking.project_summary(self._project.name, self._project.references(), standings))
        if self._tally.verdicts != {"ERROR": 1}:
            self._say(str(self._tally))
        for sheet in self._sheets:
            self._say(f"Choose the rooms on this sheet: {console.printable(short_path(sheet))}")

    def _say(self, text: str) -> None:
        if self._as_json:
            console.tell(text)
        else:
            print(text, flush=True)
