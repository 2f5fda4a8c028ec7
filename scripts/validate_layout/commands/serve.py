"""Open the app in a browser, and answer the HTTP API, until Ctrl+C.

Every request needs the token. It is random unless VALIDATE_LAYOUT_TOKEN is set.
"""

import argparse
import os

from validate_layout.commands.options import add_root_option, add_server_options
from validate_layout.common import machine

USUAL_PORT = 8460


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_root_option(add)
    add("--port", type=int, default=USUAL_PORT, help="0 takes any that is free (default: %(default)s)")
    add("--host", default="127.0.0.1", help="where to listen (default: %(default)s, this computer alone)")
    add_server_options(add)
    add("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    # With a heap for each thread, as glibc makes them, memory would grow with every thread that measures.
    machine.tune_for_pictures(one_heap=True)
    from validate_layout.app.guard import token_of
    from validate_layout.app.listen import serve
    from validate_layout.app.workshop import Workshop
    from validate_layout.store.root import Root

    token = token_of(os.environ.get("VALIDATE_LAYOUT_TOKEN", ""))
    with Workshop(Root(args.root), args.reviewer, args.max_fetches) as workshop:
        return serve(workshop, token, args.host, args.port, opens_browser=not args.no_browser)
