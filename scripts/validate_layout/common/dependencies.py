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
    "fal_client": "fal-client",
    "httpx": "httpx",
    "msgspec": "msgspec",
    "chardet": "chardet",
    "filelock": "filelock",
    "jinja2": "jinja2",
    "tqdm": "tqdm",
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


def ready_mark(environment: Path) -> Path:
    """Written last, so that an interrupted set-up is never used."""
    return environment / "ready"


def is_ready(environment: Path) -> bool:
    return ready_mark(environment).exists() and python_of(environment).exists()


def switch_if_needed(words: list[str]) -> None:
    """Where this Python can't do the work and the set-up script has made one that can, go on in that."""
    if os.environ.pop(_SWITCHED, None) or not SETUP_SCRIPT.exists() or not REQUIREMENTS.exists():
        return
    if not (python_is_too_old() or missing_packages()) or not is_ready(own_environment()):
        return
    python = str(python_of(own_environment()))
    search_path = filter(None, [str(SETUP_SCRIPT.parent), os.environ.get("PYTHONPATH")])
    environment = {**os.environ, _SWITCHED: "1", "PYTHONPATH": os.pathsep.join(search_path)}
    # Run as a file, since -m would let the user's own `numpy.py` or `tests/` shadow a library.
    command = [python, str(SETUP_SCRIPT.parent / "validate_layout" / "__main__.py"), *words]
    if os.name == "nt":  # there, exec returns to the shell before the new process ends
        import subprocess

        raise SystemExit(subprocess.call(command, env=environment))
    os.execve(python, command, environment)


def install_command() -> str:
    if SETUP_SCRIPT.exists():
        return shell_words(sys.executable, SETUP_SCRIPT)
    return _pip_install(*(missing_packages() or _PACKAGE_OF_MODULE.values()))


def advice(error: ImportError) -> str:
    module = (error.name or "").partition(".")[0]
    if module in ("dask", "distributed"):
        return f"Dask is not installed. Run: {_pip_install('dask[distributed]')}"
    if isinstance(error, ModuleNotFoundError) and module:
        problem = f"{_PACKAGE_OF_MODULE.get(module, module)} is not installed"
    else:
        problem = f"a library can't be loaded ({' '.join(str(error).split())[:200]})"
    if not SETUP_SCRIPT.exists():
        return f"{problem}. Run: {install_command()}"
    return f"{problem}. Run: {install_command()}  (or, for this Python: {_pip_install('-r', REQUIREMENTS)})"


def shell_words(*words: str | Path) -> str:
    import shlex
    import subprocess

    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([str(word) for word in words])


def _pip_install(*words: str | Path) -> str:
    return shell_words(sys.executable, "-m", "pip", "install", *words)


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False
