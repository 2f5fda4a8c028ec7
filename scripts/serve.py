#!/usr/bin/env python3
"""The same as `validate-layout serve`."""

from validate_layout.cli import run

if __name__ == "__main__":
    raise SystemExit(run("serve"))
