"""fal's failures in words that say what to do."""

import re
from typing import Any

from validate_layout.common.paid_calls import CallError, quoted

FalError = CallError


def from_status(status: int, detail: Any, key: str) -> FalError:
    said = quote(detail, key)
    if status == 402 or (status == 403 and re.search("balance|locked", said, re.IGNORECASE)):
        return FalError("the fal.ai account has no balance; top it up at fal.ai/dashboard/billing", True)
    if status in (401, 403):
        return FalError(f"fal.ai refused the key (HTTP {status}); check FAL_KEY", True)
    if status == 404:
        return FalError(f"fal.ai has no such model or request (HTTP 404){said}")
    if status == 422:
        return FalError(f"fal.ai rejected the picture or request (HTTP 422){said}")
    if status == 429:
        return FalError("fal.ai is rate-limiting this key (HTTP 429); try again later", True)
    if status >= 500:
        return FalError(f"fal.ai had a server error (HTTP {status}){said}; try again later")
    return FalError(f"fal.ai answered HTTP {status}{said}")


def quote(detail: Any, key: str) -> str:
    if isinstance(detail, list):
        detail = "; ".join(str(item.get("msg", "")) for item in detail if isinstance(item, dict))
    return quoted(detail, key)
