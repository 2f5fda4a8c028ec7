"""What the user gets of a run: each result as it comes, then the ranking, the summary and the files."""

from collections.abc import Iterable
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.tables import write_table
from validate_layout.present import ranking, summary
from validate_layout.present.notes_entry import append_entry
from validate_layout.run.request import Outcome, Result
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
    ) -> None:
        self._account, self._project = account, project
        self._as_json, self._csv, self._report, self._client = as_json, csv, report, client
        self._notes = NotesFile(project.notes) if project else None
        self._tally = summary.Tally()
        self._kept: list[Result] = []
        self._rows: list[Result] = []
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
            if self._account.online:
                console.tell(self._account.summary())
        if self._csv:
            write_table(self._csv, summary.CSV_COLUMNS, self._rows)
        if self._report:
            from validate_layout.present.report import write_room_report

            name = self._project.name if self._project else ""
            write_room_report(self._report, self._kept, client=self._client, project=name)
            self._say(f"Report: {console.printable(str(self._report))}")
        if self._problem:
            raise self._problem
        return console.exit_status(self._tally.verdicts)

    def _take(self, outcome: Outcome) -> None:
        result = outcome.result
        is_judged = result["overall"] != "ERROR"
        self._tally.add(outcome)
        if self._notes and is_judged:
            try:
                append_entry(self._notes, result)
            except InputError as error:  # the verdicts still print, and the next run adds the entries
                self._problem = error
        self._show(outcome)
        if self._csv:
            self._rows.append(summary.csv_row(result))
        if self._report:
            self._kept.append(result)
        elif is_judged:
            self._kept.append(ranking.for_ranking(result))

    def _show(self, outcome: Outcome) -> None:
        result = outcome.result
        for remark in outcome.remarks:
            console.tell(console.printable(remark))
        for warning in result.get("warnings", ()):
            if warning not in self._warned:
                self._warned.add(warning)
                console.warn(warning)
        if self._as_json:
            console.emit(result)
        elif result["overall"] == "ERROR":
            console.tell(f"ERROR   {console.printable(result['error'])}")
        else:
            print(summary.describe(outcome), flush=True)

    def _sum_up(self) -> None:
        if tables := ranking.ranked_tables(self._kept):
            self._say(f"\n{tables}\n")
        if self._project and self._tally.verdicts.keys() - {"ERROR"}:
            self._say(ranking.project_summary(self._project, self._kept))
        if self._tally.verdicts != {"ERROR": 1}:
            self._say(str(self._tally))

    def _say(self, text: str) -> None:
        if self._as_json:
            console.tell(text)
        else:
            print(text, flush=True)
