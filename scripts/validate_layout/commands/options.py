"""Options that several commands take. `add` is the `add_argument` of a parser, or of one of its groups."""

from collections.abc import Callable
from pathlib import Path


def add_root_option(add: Callable[..., object]) -> None:
    add("--root", type=Path, metavar="DIR", help="the folder that holds projects/ (default: the current one)")


def add_server_options(add: Callable[..., object]) -> None:
    from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS  # which preflight need not load

    add("--reviewer", metavar="NAME", help="send every render to this vision model, such as anthropic:MODEL")
    add(
        "--max-fetches",
        type=int,
        default=DEFAULT_MAX_CALLS,
        metavar="N",
        help="the most paid calls until the server is started again (default: %(default)s)",
    )
