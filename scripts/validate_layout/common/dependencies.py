"""What to do when a library is missing. Runs on the standard library alone."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import sys
from pathlib import Path

from validate_layout.common.files import cache_folder

SKILL_FOLDER = Path(__file__).resolve().parents[3]
REQUIREMENTS = SKILL_FOLDER / "requirements.txt"
SETUP_SCRIPT = SKILL_FOLDER / "scripts" / "setup_env.py"
OLDEST_PYTHON = (3, 10)

_PACKAGE_OF_MODULE = {
    "numpy": "numpy",
    "cv2": "opencv-python-headless",
    "skimage": "scikit-image",
    "scipy": "scipy",
    "PIL": "pillow",
    "pillow_heif": "pillow-heif",
    "tifffile": "tifffile",
    "fal_client": "fal-client",
    "httpx": "httpx",
    "msgspec": "msgspec",
    "filelock": "filelock",
    "jinja2": "jinja2",
    "tqdm": "tqdm",
}
# The extras of pyproject.toml that users need, by their modules. The first shows that one is installed.
EXTRAS = {
    "dask": ("distributed", "dask"),
    "reviewers": ("pydantic_ai", "openai", "anthropic", "google"),
    "mcp": ("mcp", "mcp_types"),
    "serve": ("fastapi", "starlette", "uvicorn", "python_multipart"),
}
_SWITCHED = "VALIDATE_LAYOUT_SWITCHED"


def missing_packages() -> list[str]:
    return [package for module, package in _PACKAGE_OF_MODULE.items() if not _is_installed(module)]


def python_is_too_old() -> bool:
    return sys.version_info < OLDEST_PYTHON


def own_environment(purpose: str = "venv") -> Path:
    """Named for the requirements, so that an update of the skill never runs on stale libraries."""
    return cache_folder() / f"{purpose}-{hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()[:8]}"


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def ready_mark(environment: Path, extra: str = "") -> Path:
    """Written last, so that an interrupted set-up is never used."""
    return environment / (f"ready-{extra}" if extra else "ready")


def is_ready(environment: Path) -> bool:
    return ready_mark(environment).exists() and python_of(environment).exists()


def switch_if_needed(words: list[str]) -> None:
    """Go on in the Python that the set-up script made, if it has a library that this one lacks."""
    if os.environ.pop(_SWITCHED, None) or not SETUP_SCRIPT.exists() or not REQUIREMENTS.exists():
        return
    own = own_environment()
    if not is_ready(own):
        return
    lacks_extra = any(ready_mark(own, extra).exists() and not _has_extra(extra) for extra in EXTRAS)
    if not (python_is_too_old() or lacks_extra or missing_packages()):
        return
    python = str(python_of(own))
    search_path = filter(None, [str(SETUP_SCRIPT.parent), os.environ.get("PYTHONPATH")])
    environment = {**os.environ, _SWITCHED: "1", "PYTHONPATH": os.pathsep.join(search_path)}
    # Run as a file, since -m would let the user's own `numpy.py` or `tests/` shadow a library.
    command = [python, str(SETUP_SCRIPT.parent / "validate_layout" / "__main__.py"), *words]
    if os.name == "nt":  # there, exec returns to the shell before the new process ends
        import subprocess

        raise SystemExit(subprocess.call(command, env=environment))
    os.execve(python, command, environment)


def install_command(extra: str | None = None) -> str:
    """The command that adds what is missing. The bare name would be sought in an index."""
    if SETUP_SCRIPT.exists():
        return shell_words(sys.executable, SETUP_SCRIPT, *(["--with", extra] if extra else []))
    wanted = f"validate-layout[{extra}]" if extra else "validate-layout"
    return f'your install command again, with "{wanted} @ git+REPOSITORY"'


def command_line(name: str, *words: str | Path) -> str:
    """As this user can type it: a clone has scripts, and no `validate-layout` on the PATH."""
    if SETUP_SCRIPT.exists():
        return shell_words(sys.executable, SETUP_SCRIPT.with_name(f"{name}.py"), *words)
    return shell_words("validate-layout", name, *words)


def advice(error: ImportError) -> str:
    module = (error.name or getattr(error.__cause__, "name", None) or "").partition(".")[0]
    for extra, modules in EXTRAS.items():
        if module in modules:
            return f'the extra "{extra}" is not installed. Run: {install_command(extra)}'
    if isinstance(error, ModuleNotFoundError) and module:
        problem = f"{_PACKAGE_OF_MODULE.get(module, module)} is not installed"
    else:
        problem = f"a library can't be loaded ({' '.join(str(error).split())[:200]})"
    return f"{problem}. Run: {install_command()}"


def shell_words(*words: str | Path) -> str:
    import shlex
    import subprocess

    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([str(word) for word in words])


def _has_extra(extra: str) -> bool:
    return _is_installed(EXTRAS[extra][0])


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False
