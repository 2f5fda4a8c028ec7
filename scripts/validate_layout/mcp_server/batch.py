"""One call of `check_renders` on its way: measured render by render, with one packet out at a time."""

import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from validate_layout.case import Case
from validate_layout.common.errors import Failure, InputError, attempt
from validate_layout.common.fal.ahead import AT_ONCE
from validate_layout.mcp_server.allowed import Allowed
from validate_layout.mcp_server.finding import Asked, pairs_asked
from validate_layout.model.packet_key import Key
from validate_layout.model.result import Result, Unusable
from validate_layout.run.batch import validate_pairs
from validate_layout.run.export import again, case_of, note_error, noted
from validate_layout.run.work import Options, Outcome, Pair
from validate_layout.store.notes import NotesFile
from validate_layout.store.project import Project, require_online

MOST_REFUSALS = 2  # of one packet; more tries would let a model that sees nothing guess its way through


@dataclass(frozen=True)
class Waiting:
    case: Case
    key: Key


class Batch:
    def __init__(self, allowed: Allowed, asked: Asked, refusals: Mapping[str, int] = {}) -> None:
        """Raises InputError for a wrong call. `refusals` are counted by packet."""
        self.asked, self.refusals = asked, Counter(refusals)
        self.remarks: list[str] = []  # they name files, so they are held back until the verdicts
        self.waiting: Waiting | None = None
        self.has_shown_rules = False  # those of a first look
        self.done: list[Outcome] = []
        self._allowed = allowed
        self._pairs = pairs_asked(allowed.root, asked)
        if allowed.reviewer:
            allowed.reviewer.require_consent(self._pairs)
        self._outcomes: Iterator[Outcome] = validate_pairs(
            self._pairs, Options("findings"), allowed.depth(), jobs=1
        )
        self._measured: deque[Outcome] = deque()

    @property
    def project(self) -> Project | None:
        return self._allowed.root.project(self.asked.project) if self.asked.project else None

    @property
    def total(self) -> int:
        return len(self._pairs)

    @property
    def is_finished(self) -> bool:
        return len(self.done) == self.total

    @property
    def work(self) -> object:
        """Two batches with the same work are one."""
        return [
            (pair.reference, pair.render, pair.question, pair.ignore, pair.expect)
            if isinstance(pair, Pair)
            else pair
            for pair in self._pairs
        ]

    def advance(self, until: float) -> None:
        """Up to the next packet or the end. It stops between two renders once the clock is past `until`."""
        self.waiting = None
        while not self.is_finished:
            if not self._measured:
                self._measure_some()
            outcome = attempt(self._with_packet, self._measured[0])
            if self.waiting:
                return
            self.done.append(_or_error(self._measured.popleft(), outcome))
            if time.monotonic() > until:
                return

    def record(self, answer: Mapping[str, Any]) -> str:
        """To the packet that is out. Returns what to put right, if it is refused."""
        assert self.waiting
        try:
            # The host's model knows the conversation, and so perhaps what the user hopes for.
            self.waiting.case.record(self.waiting.key, answer, blind=False)
        except InputError as error:
            return str(error)
        return ""

    def verdicts(self) -> list[Outcome]:
        """Derived once more: a batch may have lain for hours, and a picture or a decision has changed."""
        outcomes = [_or_error(each, attempt(again, each)) if _is_judged(each) else each for each in self.done]
        project = self.project
        for result in (outcome.result for outcome in outcomes):
            if project and project.is_writable and isinstance(result, Unusable):
                note_error(result, NotesFile(project.notes))
        return outcomes

    def _measure_some(self) -> None:
        reviewer = self._allowed.reviewer
        some = list(islice(self._outcomes, AT_ONCE if reviewer else 1))
        self._measured += reviewer.of(some) if reviewer else some

    def _with_packet(self, outcome: Outcome) -> Outcome:
        """Sets `waiting` where the host's model is to look, and else enters the verdict in the notes."""
        if not _is_judged(outcome):
            return outcome
        pair = outcome.pair
        assert pair
        case = case_of(pair)
        outcome = again(outcome, case)
        result = outcome.result
        assert isinstance(result, Result)
        if not self._allowed.root.holds_result(result):
            raise InputError.about(pair.render, "its depth map lies outside the folder of --root")
        if result.waiting_for and not self._allowed.reviewer:
            key = case.next_key(result.disputed)
            if (why_not := self._why_no_look(pair, key)) is None:
                noted(outcome, look_follows=True)
                self.waiting = Waiting(case, key)
                return outcome
            warning = f"{result.label}: no {result.waiting_for}, so it can't pass: {why_not}"
            outcome = replace(outcome, warnings=(warning,))
        return noted(outcome)

    def _why_no_look(self, pair: Pair, key: Key) -> str | None:
        if why_not := why_not_shown(pair):
            return why_not
        is_given_up = self.refusals[key.id] >= MOST_REFUSALS
        return "both answers were refused; check it again for another try" if is_given_up else None


def why_not_shown(pair: Pair) -> str | None:
    """A picture in a reply goes to the host's model, wherever that runs."""
    try:
        require_online(pair.project, [pair.reference, pair.render])
    except InputError as error:
        return str(error)
    return None


def _is_judged(outcome: Outcome) -> bool:
    return isinstance(outcome.result, Result)


def _or_error(before: Outcome, after: Outcome | Failure) -> Outcome:
    if isinstance(after, Outcome):
        return after
    render = Path(before.result.render or "")
    return Outcome(Unusable(before.result.id, after.message, render=render), before.pair)
