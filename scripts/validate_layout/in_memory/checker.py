"""One question, put to any number of renders: one reviewer, one cap and one store."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from msgspec.structs import replace

from validate_layout.case import Case, ignoring
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.machine import usable_cores
from validate_layout.common.sources import PictureInput, Source, origin_of
from validate_layout.fix.route import places_to_mend
from validate_layout.in_memory.caller import Caller, CantAwait
from validate_layout.in_memory.held import HeldPictures, snapshot
from validate_layout.model.cost import Cost
from validate_layout.model.depth_request import DepthRequest
from validate_layout.model.ignore import regions_of
from validate_layout.model.question import Question
from validate_layout.model.result import Result
from validate_layout.store.project import require_online
from validate_layout.store.store import Store

_FUNCTION = "your reviewer"
# An event loop may start hundreds of checks at once. More than this would only take more memory.
_measuring = threading.Semaphore(usable_cores())


class Checker:
    """Raises InputError at once for options that mean nothing, and for a reviewer that can't be asked."""

    def __init__(self, question: Question, ignore: object, reviewer: object, max_fetches: int) -> None:
        if not isinstance(max_fetches, int) or max_fetches < 0:
            raise InputError(f"max_fetches is a whole number, 0 or more, not {max_fetches!r}")
        self.question, self.regions, self.caller = question, regions_of(ignore), Caller.current()
        self.looked_in_vain = ""  # why the latest look could not be had
        self._store, self._max_fetches, self._eyes = Store(), max_fetches, None
        self._misuse: CantAwait | None = None
        ignoring(question, self.regions, self._store)  # refuses a wrong mask before a render is paid for
        if reviewer is not None:
            from validate_layout.look.reviewers import eyes_of

            self._account = Account(max_calls=max_fetches, tell=lambda _: None)
            self.caller.on_cancel(self._account.closed.set)
            self._eyes = eyes_of(
                self._counted(reviewer) if callable(reviewer) else str(reviewer), self._account
            )

    @property
    def is_at_cap(self) -> bool:
        return self._eyes is not None and self._account.usage.calls >= self._max_fetches

    def require_consent(self, pictures: Sequence[PictureInput]) -> None:
        if self._eyes:
            require_online(None, filter(None, map(origin_of, pictures)))

    def check(
        self, photo: Source, render: Source, depth: DepthRequest | None = None, *, edits_only: bool = False
    ) -> Result:
        """With `edits_only`, no look is paid for where the render is only the photo again."""
        with _measuring if self.caller.loop else nullcontext():
            self.caller.require_waiting()
            case = Case(photo, render, self.question, self._store, self.regions, depth)
            is_worth_a_look = not (case.measurement.unedited and edits_only)
        warnings, cost = self._looked_at(case) if is_worth_a_look else ([], Cost())
        self.looked_in_vain = " ".join(warnings)
        result = case.result()
        originals = (snapshot(photo), snapshot(render)) if places_to_mend(result) else None
        case.require_unchanged()
        result = replace(result, warnings=(*result.warnings, *warnings))
        return result.holding(HeldPictures(cost, case.drawing(), originals))

    def _looked_at(self, case: Case) -> tuple[list[str], Cost]:
        if self._eyes is None:
            return [], Cost()
        before = self._account.usage
        try:
            warnings = case.look_with(self._eyes)
        except BaseException:
            self._account.closed.set()  # such as by Ctrl+C; it ends what still runs
            raise
        if self._misuse:
            raise self._misuse
        return [_in_python(warning) for warning in warnings], Cost.between(before, self._account.usage)

    def _counted(self, reviewer: Callable[..., Any]) -> Callable[..., Any]:
        """A caller's function most likely pays for each call too."""
        plain = self.caller.plain(reviewer, "reviewer")

        def counted(*arguments: Any) -> Any:
            try:
                with self._account.paying(_FUNCTION):
                    return plain(*arguments)
            except CantAwait as error:  # a lambda shows only by its call that it is async
                self._misuse = error
                raise

        return counted


def _in_python(warning: str) -> str:
    return warning.replace("--max-fetches", "max_fetches")
