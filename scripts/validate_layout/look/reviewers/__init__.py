"""The kinds of eyes that a user can name. Choosing one sends nothing, and loads no provider's client."""

import os

from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.fal.models import DEFAULT_VISION_MODEL
from validate_layout.look.reviewers.claude import claude_eyes
from validate_layout.look.reviewers.codex import codex_eyes
from validate_layout.look.reviewers.eyes import Eyes, Reply, Reviewer
from validate_layout.look.reviewers.fal import fal_eyes
from validate_layout.look.reviewers.provider import PROVIDERS, provider_eyes

_PROGRAMS = {"claude": claude_eyes, "codex": codex_eyes}  # they have a default model of their own


def default_reviewer() -> str:
    """Whom `--review` asks when no reviewer is named."""
    return os.environ.get("VALIDATE_LAYOUT_REVIEWER", "").strip() or f"fal:{DEFAULT_VISION_MODEL}"


def eyes_of(reviewer: str | Reviewer, account: Account) -> Eyes:
    """Raises InputError for a wrong name, and for a missing key, program or library."""
    if account.offline:
        raise InputError("a reviewer is sent the pictures, so leave out --offline, or the review")
    if callable(reviewer):
        return Eyes(lambda pictures, prompt, schema: Reply(reviewer(pictures, prompt, schema)))
    kind, _, model = str(reviewer).partition(":")
    kind, model = kind.strip().lower(), model.strip()
    if model.isprintable():
        if kind in _PROGRAMS:
            return _PROGRAMS[kind](model, account)
        if model and kind == "fal":
            return fal_eyes(model, account)
        if model and kind in PROVIDERS:
            return provider_eyes(kind, model, account)
    with_models = ", ".join(f"{name}:MODEL" for name in (*PROVIDERS, "fal"))
    raise InputError(f"{reviewer!r} is no reviewer; use {with_models}, {' or '.join(_PROGRAMS)}")
