"""The one error that users are meant to see, and any other error put into one line."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class InputError(ValueError):
    """Something the user can put right. The message is one line: the file, then the cause."""

    @classmethod
    def about(cls, path: str | os.PathLike[str], cause: str) -> InputError:
        return cls(f"{os.fspath(path)}: {cause}")


@dataclass(frozen=True)
class Failure:
    message: str  # one line, for the user


def attempt(work: Callable[[Item], Result], item: Item) -> Result | Failure:
    try:
        return work(item)
    except ImportError:
        raise  # no item's fault: the command line says how to install it
    except Exception as error:
        return Failure(describe(error))


def describe(error: BaseException) -> str:
    """One line for any failure, naming the file where the error knows it."""
    if isinstance(error, InputError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, MemoryError):
        text = "out of memory"
    else:
        text = f"{type(error).__name__}: {error}"
    return " ".join(text.splitlines())
