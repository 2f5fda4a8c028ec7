"""Tells whether an AI render of a room is still the same room, and where it changed."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from validate_layout.common.errors import InputError
    from validate_layout.run.function import validate_layout
    from validate_layout.verdict.ssim import get_recommendation, interpret_ssim

__version__ = "0.1.0"
__all__ = ["InputError", "get_recommendation", "interpret_ssim", "validate_layout"]

# Loaded on first use, so that `--help`, preflight and the hook start at once.
_HOMES = {
    "InputError": "common.errors",
    "get_recommendation": "verdict.ssim",
    "interpret_ssim": "verdict.ssim",
    "validate_layout": "run.function",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
