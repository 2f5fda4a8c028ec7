"""The kinds of eyes that a user can name."""

import os
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.fal import HOW_TO_SET_KEY, Account, models
from validate_layout.look.ask import Reviewer


def reviewer_named(name: str) -> Reviewer:
    kind, _, model = str(name).partition(":")
    if kind != "fal" or not model:
        raise InputError(f"{name!r} is no reviewer; give fal:MODEL, or a function")
    return fal_reviewer(Account(tell=lambda _: None), model)


def default_model() -> str:
    return os.environ.get("VALIDATE_LAYOUT_REVIEW_MODEL") or models.DEFAULT_VISION_MODEL


def fal_reviewer(account: Account, model: str) -> Reviewer:
    if not account.online:
        raise InputError(f"--review sends pictures to fal.ai: {HOW_TO_SET_KEY}, and leave out --offline")

    def ask(pictures: list[bytes], prompt: str, schema: dict[str, Any]) -> str:
        return models.ask_vision_model(account, model, prompt, pictures)

    return ask
