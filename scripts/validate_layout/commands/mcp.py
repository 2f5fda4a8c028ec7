"""Serve the check to an MCP host, such as Claude Desktop, Cursor, VS Code or Codex, on standard input.

The host's own model looks at the renders. Nothing else is sent or paid for unless an option allows it.
"""

import argparse
import os
import sys
from pathlib import Path

from validate_layout.commands.options import add_server_options
from validate_layout.common import machine
from validate_layout.common.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--root",
        type=Path,
        metavar="DIR",
        help="the one folder that the tools may use (default: the current one, unless it holds your home)",
    )
    add_server_options(add)
    add("--fetch-depth", action="store_true", help="fetch missing depth maps from fal.ai, at a charge")
    add("--inpaint", action="store_true", help="let the tool `fix` have faults painted anew, at a charge")


def run(args: argparse.Namespace) -> int:
    if sys.version_info < (3, 11):  # there, an installer passes over the extra without a word
        raise InputError("the MCP server needs Python 3.11 or newer")
    machine.tune_for_pictures()
    from validate_layout.common.fal import Account
    from validate_layout.mcp_server.allowed import Allowed, root_of
    from validate_layout.mcp_server.tools import server_for

    if root := root_of(args.root):
        os.chdir(root.folder)  # so that the paths in a reply can be given back as they are
    with Account(max_calls=args.max_fetches) as account:
        server_for(Allowed(root, account, args.reviewer, args.fetch_depth, args.inpaint)).run()
    return 0
