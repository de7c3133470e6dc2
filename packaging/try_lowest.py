"""Runs the tests with the lowest version of each dependency that pyproject.toml allows.

The environment is its own, in build/lowest. Arguments go to pytest.
"""

import os
import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "build" / "lowest"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TEST_TOOLS = ("grimp", "hypothesis", "pytest", "pytest-xdist")


def lowest_pins() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    del extras["japanese"]  # it is large, and the tests have a stand-in for it
    groups = project["dependencies"], *extras.values()
    return [re.sub(r">=([\d.]+).*", r"==\1", each) for group in groups for each in group]


def tool_pins() -> list[str]:
    pins = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    return [pin for pin in pins if pin.partition("==")[0] in TEST_TOOLS]


def run(*words: object) -> None:
    environment = os.environ | {"SHOSA_CACHE": str(FOLDER / "cache")}
    if status := subprocess.run([PYTHON, "-m", *map(str, words)], env=environment).returncode:
        sys.exit(status)


if __name__ == "__main__":
    os.chdir(ROOT)
    if not PYTHON.exists():
        venv.create(FOLDER, with_pip=True)
    pip = "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"
    run(*pip, *lowest_pins(), *tool_pins(), "--editable", ROOT)
    run("pytest", "-p", "no:cacheprovider", *sys.argv[1:])
