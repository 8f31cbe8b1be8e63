"""Runs the wheel tests, and those of the bridges, with every dependency at the lowest version that we declare.

Usage: python .ci/lowest.py WHEEL, on Python 3.10 (with tomli) or 3.11. Later ones have no wheels of versions so old.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
WHEEL_TESTS = PYPROJECT["tool"]["cibuildwheel"]
BRIDGE_TESTS = "python -m pytest tests/interop/test_openspiel.py tests/interop/test_pettingzoo.py"


def floors() -> list[str]:
    """Each requirement of the package and of its users' extras, pinned to its lower bound."""
    project = PYPROJECT["project"]
    extras = [needs for extra, needs in project["optional-dependencies"].items() if extra != "test"]
    return [pinned(requirement) for needs in (project["dependencies"], *extras) for requirement in needs]


def pinned(requirement: str) -> str:
    if not (parts := re.fullmatch(r"([\w.\[\]-]+)>=([\d.]+)(?:,[^;]*)?(;.*)?", requirement)):
        raise ValueError(f"{requirement!r} declares no lowest version, as NAME>=VERSION.")
    return f"{parts[1]}=={parts[2]}{parts[3] or ''}"


def main(wheel: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(Path(folder, "venv"), symlinks=True)
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        environment["PATH"] = f"{folder}/venv/bin{os.pathsep}{environment['PATH']}"
        # What these need in their turn is the newest that fits, as it would be for a user.
        packages = [wheel, *floors(), *WHEEL_TESTS["test-requires"]]
        pip = [sys.executable, "-m", "pip", "--python", f"{folder}/venv"]
        subprocess.run([*pip, "install", "--quiet", "--no-compile", *packages], env=environment, check=True)
        for source in WHEEL_TESTS["test-sources"]:  # away from the checkout, as cibuildwheel runs them
            if (ROOT / source).is_dir():  # whose caches another run of the tests may be writing
                shutil.copytree(ROOT / source, Path(folder, source), ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(ROOT / source, folder)
        for command in [*WHEEL_TESTS["test-command"], BRIDGE_TESTS]:
            subprocess.run(command, shell=True, cwd=folder, env=environment, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
