"""The pages of `references/`, which hold the prompts of the side jobs."""

from pathlib import Path

from validate_layout.common.files import read_text

_PACKAGE = Path(__file__).resolve().parents[2]


def reference_page(name: str) -> str:
    """A page of `references/`, which a wheel carries inside the package."""
    packaged = _PACKAGE / "references" / name
    return read_text(packaged if packaged.exists() else _PACKAGE.parents[1] / "references" / name)
