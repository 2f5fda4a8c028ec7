"""The kinds of eyes that a user can name. Choosing one sends nothing, and loads no provider's client."""

import inspect
import os
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.fal.models import DEFAULT_VISION_MODEL
from validate_layout.look.reviewers.claude import claude_eyes
from validate_layout.look.reviewers.codex import codex_eyes
from validate_layout.look.reviewers.eyes import Eyes, Jpegs, Reply, Reviewer
from validate_layout.look.reviewers.fal import fal_eyes
from validate_layout.look.reviewers.provider import PROVIDERS, provider_eyes

_PROGRAMS = {"claude": claude_eyes, "codex": codex_eyes}  # they have a default model of their own
_WITH_MAKER = ("openrouter", "fal")
_IS_ASYNC = (
    "the reviewer is an async function, which this call can't wait for; use acheck(), or a plain function"
)


def default_reviewer() -> str:
    """Whom `--review` asks when no reviewer is named."""
    return os.environ.get("VALIDATE_LAYOUT_REVIEWER", "").strip() or f"fal:{DEFAULT_VISION_MODEL}"


def eyes_of(reviewer: str | Reviewer, account: Account) -> Eyes:
    """Raises InputError for a wrong name, and for a missing key, program or library."""
    if account.offline:
        raise InputError("a reviewer is sent the pictures, so leave out --offline, or the review")
    if callable(reviewer):
        return _function_eyes(reviewer)
    kind, _, model = str(reviewer).partition(":")
    kind, model = kind.strip().lower(), model.strip()
    if model.isprintable():
        if model and kind in _WITH_MAKER and not all(model.partition("/")):
            example = f"{kind}:{DEFAULT_VISION_MODEL}"
            raise InputError(
                f"{kind}:{model} lacks the model's maker; write {kind}:MAKER/MODEL, as in {example}"
            )
        if kind in _PROGRAMS:
            return _PROGRAMS[kind](model, account)
        if model and kind == "fal":
            return fal_eyes(model, account)
        if model and kind in PROVIDERS:
            return provider_eyes(kind, model, account)
    with_models = ", ".join(f"{name}:MODEL" for name in (*PROVIDERS, "fal"))
    raise InputError(f"{reviewer!r} is no reviewer; use {with_models}, {' or '.join(_PROGRAMS)}")


def _function_eyes(reviewer: Reviewer) -> Eyes:
    if any(map(inspect.iscoroutinefunction, (reviewer, type(reviewer).__call__))):
        raise InputError(_IS_ASYNC)

    def look(jpegs: Jpegs, prompt: str, schema: dict[str, Any]) -> Reply:
        answer = reviewer([*jpegs.values()], prompt, schema)
        if inspect.iscoroutine(answer):  # from a lambda, say
            answer.close()
            raise InputError(_IS_ASYNC)
        return Reply(answer)

    return Eyes(look)
