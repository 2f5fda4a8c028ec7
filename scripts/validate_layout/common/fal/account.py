"""One run's paid calls, with its key for fal.ai."""

import argparse
from collections.abc import Callable
from typing import Any, TypeVar

from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS, CallError, PaidCalls, check_key, key_in

FAL = "fal.ai"
HOW_TO_SET_KEY = "set FAL_KEY in the environment to a key from https://fal.ai/dashboard/keys"

Value = TypeVar("Value")


def has_key() -> bool:
    return bool(_key())


def add_fal_options(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--depth-model",
        metavar="NAME",
        help="depth-anything-v2 (default), imageutils, midas, zoe, marigold, marigold-v2 or an endpoint id",
    )
    parser.add_argument(
        "--max-fetches",
        type=int,
        default=DEFAULT_MAX_CALLS,
        metavar="N",
        help="the most paid calls that this run may make (default: %(default)s)",
    )


class Account(PaidCalls):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._key = "" if self.offline else _key()

    @property
    def online(self) -> bool:
        """Whether fal can be called."""
        return bool(self._key)

    def require_key(self) -> None:
        if not self._key:
            raise CallError(f"no key for fal.ai; {HOW_TO_SET_KEY}")
        check_key(self._key, "FAL_KEY")

    def call(self, endpoint: str, arguments: dict[str, Any], collect: Callable[[Any], Value]) -> Value:
        """One paid call. `collect` turns the model's reply into the value, within the same deadline."""
        from validate_layout.common.fal.request import Job

        self.require_key()
        with self.paying(FAL):
            return Job(self._key, self).run(endpoint, arguments, collect)


def _key() -> str:
    """From the environment alone: a stored `fal auth login` is no consent to send photos of a home."""
    whole, name, secret = map(key_in, ("FAL_KEY", "FAL_KEY_ID", "FAL_KEY_SECRET"))
    return whole or (f"{name}:{secret}" if name and secret else "")
