"""`fal:MODEL`: any of OpenRouter's vision models, paid for through fal.ai."""

import re
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.common.fal import FAL, HOW_TO_SET_KEY, Account, models
from validate_layout.common.paid_calls import CallError
from validate_layout.look.reviewers.eyes import Eyes, Jpegs, Reply

# fal passes OpenRouter's complaint on as text, under whichever status.
_UNKNOWN_MODEL = re.compile(r"no such model|not a valid model|no endpoints found|model .*not found", re.I)


def fal_eyes(model: str, account: Account) -> Eyes:
    if not account.online:
        raise InputError(f"this review sends pictures to fal.ai: {HOW_TO_SET_KEY}, or name a --reviewer")
    account.require_key()
    account.expect(FAL)
    unknown = ""  # kept here and not in the account, which goes on fetching depth

    def look(jpegs: Jpegs, prompt: str, schema: dict[str, Any]) -> Reply:
        nonlocal unknown
        if unknown:
            raise CallError(unknown)
        try:
            return Reply(models.ask_vision_model(account, model, prompt, [*jpegs.values()]), model)
        except CallError as error:
            if _UNKNOWN_MODEL.search(str(error)):
                unknown = str(error)
            raise

    return Eyes(look, f"fal:{model}")
