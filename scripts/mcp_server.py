#!/usr/bin/env python3
"""The same as `validate-layout mcp`."""

from validate_layout.cli import run

if __name__ == "__main__":
    raise SystemExit(run("mcp"))
