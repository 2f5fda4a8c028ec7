#!/usr/bin/env python3
"""Installs the dependencies into an environment of their own, in your cache folder.

The other scripts then use it by themselves. No project and no other Python is touched.
"""

from __future__ import annotations

import argparse
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from validate_layout.common import dependencies
from validate_layout.common.dependencies import EXTRAS, REQUIREMENTS, SKILL_FOLDER, python_of
from validate_layout.common.errors import InputError, describe


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--with", dest="extras", action="append", default=[], choices=EXTRAS, help="also install this extra"
    )
    then = parser.add_mutually_exclusive_group()
    then.add_argument("--sample", action="store_true", help="then check the bundled sample project")
    then.add_argument(
        "--test", nargs=argparse.REMAINDER, help="install the test tools, then run pytest with what follows"
    )
    args = parser.parse_args()
    if args.test is not None:
        python = set_up(dependencies.own_environment("test-venv"), f"--editable={SKILL_FOLDER}[test]")
        return subprocess.call([python, "-m", "pytest", *args.test], cwd=SKILL_FOLDER)
    python = set_up(dependencies.own_environment(), f"--requirement={REQUIREMENTS}")
    for extra in args.extras:
        add_extra(dependencies.own_environment(), extra)
    print(f"Ready: {python}", flush=True)
    if not args.sample:
        return 0
    return subprocess.call([python, SKILL_FOLDER / "scripts" / "sample.py"])


def set_up(environment: Path, wanted: str) -> Path:
    """Running it again repairs an environment that has lost a package."""
    python = python_of(environment)
    environment.parent.mkdir(parents=True, exist_ok=True)
    # One set-up at a time. SQLite has the only lock in the standard library that works on every system.
    with closing(sqlite3.connect(f"{environment}.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not dependencies.is_ready(environment):
            print(f"Installing into {environment}. This takes about a minute, once.", file=sys.stderr)
            create(environment)
        if any(python.parent.glob("pip*")):
            install = [str(python), "-m", "pip", "install", "--disable-pip-version-check"]
        else:
            install = ["uv", "pip", "install", f"--python={python}"]
        if subprocess.call([*install, "--quiet", wanted]):
            raise InputError("the installation failed (see above); check the network and run this again")
        dependencies.ready_mark(environment).touch()
    return python


def add_extra(environment: Path, extra: str) -> None:
    python = set_up(environment, f"{SKILL_FOLDER}[{extra}]")
    # An installer passes over, without a word, what is meant for a newer Python.
    if subprocess.run([python, "-c", f"import {EXTRAS[extra][0]}"], capture_output=True).returncode:
        remedy = f"delete {environment}, and run this again with a newer Python"
        raise InputError(f'the extra "{extra}" does not load in this Python; {remedy}')
    dependencies.ready_mark(environment, extra).touch()


def create(environment: Path) -> None:
    newer = filter(None, (shutil.which(f"python3.{minor}") for minor in range(20, 9, -1)))
    pythons = list(newer) if dependencies.python_is_too_old() else [sys.executable]
    ways = [[python, "-m", "venv"] for python in pythons]
    if shutil.which("uv"):
        ways.append(["uv", "venv", "--python=>=3.10"])
    problem = "Python 3.10 or newer is needed"
    for way in ways:
        shutil.rmtree(environment, ignore_errors=True)
        done = subprocess.run([*way, str(environment)], capture_output=True, text=True, errors="replace")
        if done.returncode == 0:
            return
        problem = " ".join((done.stdout + done.stderr).split())
    raise InputError.about(environment, f"can't be made: {problem}")


if __name__ == "__main__":
    try:
        raise SystemExit(main())
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except Exception as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        raise SystemExit(2) from None
