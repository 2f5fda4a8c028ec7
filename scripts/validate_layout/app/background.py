"""Checks what a project has waiting. What is to do follows from the files, so a restart loses nothing."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from validate_layout.app.renders import Render, renders_of
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import Account
from validate_layout.common.fal.ahead import AT_ONCE
from validate_layout.common.locks import locked
from validate_layout.look.reviewers.eyes import Eyes
from validate_layout.model.result import Unusable
from validate_layout.run.batch import validate_pairs
from validate_layout.run.depth.pairs import PairDepth
from validate_layout.run.export import case_of, export, note_error, noted
from validate_layout.run.project_pairs import KnownTags, open_project, project_pairs
from validate_layout.run.saved import pair_of
from validate_layout.run.served_pairs import pair_inside, question_for
from validate_layout.run.work import Options, Pair
from validate_layout.store.exports import earlier_result, load_result
from validate_layout.store.notes import NotesFile
from validate_layout.store.project import Project, require_online
from validate_layout.store.root import Root

Step = Literal["waiting", "measuring", "looking"]
Tried = dict[Path, tuple[object, str]]  # for each render, the inputs of its last try and any trouble
ROOM_UNKNOWN = "its room is not known"


@dataclass(frozen=True)
class Progress:
    render: Render
    step: Step | None = None  # None once all that can be done is done
    trouble: str = ""  # why it has no result, or no look


class Background:
    def __init__(self, root: Root, account: Account, eyes: Eyes | None) -> None:
        self._root, self._account, self._eyes = root, account, eyes
        self._measuring, self._looking = ThreadPoolExecutor(1), ThreadPoolExecutor(AT_ONCE)
        self._lock = threading.Lock()
        self._steps: dict[Path, Step] = {}
        # What failed is not tried again by itself: a look may be paid for each time.
        self._checked: Tried = {}
        self._looked: Tried = {}

    def stop(self) -> None:
        for pool in (self._measuring, self._looking):
            pool.shutdown(cancel_futures=True)

    def keep_up(self, project: Project) -> list[Progress]:
        """Starts what is due, and tells where each render stands."""
        before = dict(self._steps)  # one that ends while the files are read has its result next time
        renders, may_look = renders_of(self._root, project), self.may_look(project)
        has_photo = bool(project.references())
        with self._lock:
            idle = [each for each in renders if each.path not in before and each.path not in self._steps]
            due = [
                each
                for each in idle
                if has_photo and each.is_due and _outcome(self._checked, each.path, each.inputs) is None
            ]
            self._steps |= {each.path: "waiting" for each in due}
            if due:
                self._start(self._measuring, self._measure_all, project, due)
            for each in idle if may_look else ():
                result, pictures = each.result, _pictures(each)
                is_untried = (
                    each.path not in self._steps and _outcome(self._looked, each.path, pictures) is None
                )
                if result and result.waiting_for and is_untried:
                    self._steps[each.path] = "looking"
                    look = partial(self._look, project, Path(result.result_file or ""))
                    self._start(self._looking, self._attempt, look, self._looked, each.path, pictures)
            steps = before | self._steps
            return [Progress(each, steps.get(each.path), self._trouble(each)) for each in renders]

    def may_look(self, project: Project) -> bool:
        return self._eyes is not None and is_online(project)

    def try_again(self, project: Project) -> None:
        self._account.try_again()
        with self._lock:
            for tried in (self._checked, self._looked):
                for path in [path for path in tried if path.is_relative_to(project.folder)]:
                    del tried[path]

    def _trouble(self, render: Render) -> str:
        if render.result is None:
            return render.trouble or _outcome(self._checked, render.path, render.inputs) or ""
        return (render.result.waiting_for and _outcome(self._looked, render.path, _pictures(render))) or ""

    def _start(self, pool: ThreadPoolExecutor, work: Callable[..., None], *arguments: object) -> None:
        if not self._account.closed.is_set():
            pool.submit(work, *arguments)

    def _measure_all(self, project: Project, renders: Sequence[Render]) -> None:
        known_tags = cache(lambda: open_project(project)[1])
        for render in renders:
            if self._account.closed.is_set():
                return
            self._steps[render.path] = "measuring"
            self._attempt(
                partial(self._measure, project, known_tags, render),
                self._checked,
                render.path,
                render.inputs,
            )
            if self._eyes:  # its look starts now, even if no page is open
                with suppress(InputError, OSError):
                    self.keep_up(project)

    def _measure(self, project: Project, tags: Callable[[], KnownTags], render: Render) -> str:
        """Returns any trouble."""
        known_tags = tags()  # which also follows renamed files in the settings
        with locked(project.folder):  # an upload holds it until the render's room is saved too
            settings = project.settings()
        pairs = project_pairs(project, settings, known_tags, [render.path], None, out=None, jobs=1)
        # Read anew, since a command may have asked another question meanwhile.
        saved = earlier_result(Path(render.saved.result_file or "")) if render.saved else None
        question = question_for(saved, settings)
        asked = [
            pair_inside(self._root, settings, replace(pair, question=question))
            if isinstance(pair, Pair)
            else pair
            for pair in pairs
        ]
        (outcome,) = validate_pairs(asked, Options("findings"), PairDepth(self._account), jobs=1)
        if isinstance(result := outcome.result, Unusable):
            note_error(result, NotesFile(project.notes))
            return ROOM_UNKNOWN if result.contact_sheet else result.error
        if project.settings().question != settings.question:  # she has just chosen another profile
            return self._measure(project, tags, replace(render, saved=None))
        noted(outcome, look_follows=self.may_look(project))
        return ""

    def _look(self, project: Project, result_file: Path) -> str:
        assert self._eyes
        pair = self._as_saved(project, result_file)
        require_online(project, [pair.reference, pair.render])
        warnings = case_of(pair).look_with(self._eyes)
        noted(export(self._as_saved(project, result_file)))  # its question may have changed meanwhile
        return " ".join(warnings)

    def _as_saved(self, project: Project, result_file: Path) -> Pair:
        pair = pair_of(load_result(result_file), project)
        pair = replace(pair, question=replace(pair.question, require_review=True))
        return pair_inside(self._root, project.settings(), pair)

    def _attempt(self, work: Callable[[], str], tried: Tried, render: Path, inputs: object) -> None:
        try:
            trouble = work()
        except Exception as error:  # it costs one card, and the rest go on
            trouble = describe(error)
        with self._lock:
            tried[render] = inputs, trouble
            del self._steps[render]


def is_online(project: Project) -> bool:
    try:
        require_online(project, [project.settings_file])
    except InputError:
        return False
    return True


def _outcome(tried: Tried, render: Path, inputs: object) -> str | None:
    """None unless it was tried with these inputs."""
    then, trouble = tried.get(render, (None, None))
    return trouble if then == inputs else None


def _pictures(render: Render) -> object:
    """And what is asked of them."""
    result = render.result
    return result and (result.reference_sha256, result.render_sha256, result.scope)
