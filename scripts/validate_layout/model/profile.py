"""What must be kept besides the shell. Needs no library, so that `--help` can list the choices."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from validate_layout.common.errors import InputError

ASPECTS = ("floor", "walls", "ceiling", "cabinets", "fixtures", "view", "damage", "furniture")
GATES = ("layout", "ssim")


@dataclass(frozen=True)
class Profile:
    name: str
    keep: tuple[str, ...] = ()  # of ASPECTS


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("redesign"),
        Profile("listing", ("floor", "walls", "ceiling", "cabinets", "fixtures", "view", "damage")),
    )
}
DEFAULT_PROFILE = "redesign"


def profile_named(name: str) -> Profile:
    if not isinstance(name, str) or name.strip().lower() not in PROFILES:
        raise InputError(f"the profile is {' or '.join(PROFILES)}, not {name!r}")
    return PROFILES[name.strip().lower()]


def aspects_named(names: str | Iterable[str]) -> tuple[str, ...]:
    """In the order of ASPECTS. Each text may list several, in the singular or the plural."""
    texts = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    words = [word for text in texts for word in re.findall(r"[^\s,;]+", str(text).lower())]
    by_singular = {aspect.removesuffix("s"): aspect for aspect in ASPECTS}
    for word in words:
        if word.removesuffix("s") not in by_singular:
            raise InputError(f"{word!r} is nothing that can be kept; choose from {', '.join(ASPECTS)}")
    chosen = {by_singular[word.removesuffix("s")] for word in words}
    return tuple(aspect for aspect in ASPECTS if aspect in chosen)
