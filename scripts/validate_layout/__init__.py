"""Tells whether an AI render of a room is still the same room, and where it changed."""

import importlib
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from validate_layout.common.version import __version__ as __version__

if TYPE_CHECKING:
    from validate_layout.check import acheck, check
    from validate_layout.common.errors import InputError
    from validate_layout.in_memory.label import label_as_staged
    from validate_layout.in_memory.until_kept import Attempt, Run, arender_until_kept, render_until_kept
    from validate_layout.model.cost import Cost
    from validate_layout.model.finding import Finding
    from validate_layout.model.look import Element
    from validate_layout.model.profile import Profile
    from validate_layout.model.remedy import Remedy
    from validate_layout.model.result import Result
    from validate_layout.run.function import validate_layout
    from validate_layout.verdict.ssim import get_recommendation, interpret_ssim

__all__ = [
    "Attempt",
    "Cost",
    "Element",
    "Finding",
    "InputError",
    "Profile",
    "Remedy",
    "Result",
    "Run",
    "acheck",
    "arender_until_kept",
    "check",
    "get_recommendation",
    "interpret_ssim",
    "label_as_staged",
    "render_until_kept",
    "validate_layout",
]

# Loaded on first use, so that `--help`, preflight and the hook start at once.
_HOMES = {
    "Attempt": "in_memory.until_kept",
    "Cost": "model.cost",
    "Element": "model.look",
    "Finding": "model.finding",
    "InputError": "common.errors",
    "Profile": "model.profile",
    "Remedy": "model.remedy",
    "Result": "model.result",
    "Run": "in_memory.until_kept",
    "acheck": "check",
    "arender_until_kept": "in_memory.until_kept",
    "check": "check",
    "get_recommendation": "verdict.ssim",
    "interpret_ssim": "verdict.ssim",
    "label_as_staged": "in_memory.label",
    "render_until_kept": "in_memory.until_kept",
    "validate_layout": "run.function",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


class _Package(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        # Importing check.py would put that module where users expect the function of the same name.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
