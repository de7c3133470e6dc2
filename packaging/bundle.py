"""Builds the desktop bundle for this system, into dist/. On Linux it needs a C compiler.

The bundle is frozen from an environment of its own, so that it holds what a wheel would bring, at
the versions in requirements.txt, and nothing else that happens to be installed.
"""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import check_system

PYINSTALLER = "pyinstaller==6.22.3"
HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
PYTHON = BUILD / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NAME = "Shosa"
WITH_SYMBOLS = ("libllvmlite.so", "libpython*.so*", "DracoPy*.so", "_cext.*.so")
LINUX_FILES = ("shosa.desktop", "add-to-menu.sh")


def run(*words: object) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.run([str(word) for word in words], env=environment, cwd=BUILD).returncode:
        sys.exit(f"No bundle was made, for this failed: {' '.join(map(str, words))}")


def install() -> None:
    if not PYTHON.exists():
        venv.create(BUILD / "venv", with_pip=True)
    pins = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    (BUILD / "pins.txt").write_text("\n".join(pin for pin in pins if "==" in pin), "utf-8")
    pip = PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    run(*pip, "--constraint", "pins.txt", PYINSTALLER, ROOT)


def freeze() -> Path:
    run(PYTHON, HERE / "icon.py", BUILD / "shosa.png")
    places = "--workpath", BUILD, "--distpath", DIST
    run(
        PYTHON, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "shosa.spec"
    )
    if sys.platform == "darwin":
        return DIST / f"{NAME}.app"  # it is signed, and has its papers inside
    folder = DIST / NAME
    for paper in (ROOT / "LICENSE", BUILD / "THIRD-PARTY-NOTICES.txt", BUILD / "shosa.png"):
        shutil.copy(paper, folder)
    if sys.platform == "linux":
        for name in LINUX_FILES:
            shutil.copy(HERE / name, folder)
        strip(folder)
    return folder


def strip(folder: Path) -> None:
    """Not every library, since stripping breaks some that were patched to fit in a wheel."""
    heavy = (path for name in WITH_SYMBOLS for path in folder.rglob(name) if not path.is_symlink())
    run("strip", "--strip-unneeded", *heavy)


def pack(folder: Path) -> str:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    stem = f"shosa-{version}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if os.name == "nt" else "gztar"
    return shutil.make_archive(str(DIST / stem), kind, DIST, folder.name)


def main() -> None:
    check_system.check()
    if sys.platform == "linux" and not all(map(shutil.which, ("cc", "nm", "strip"))):
        sys.exit(
            "A bundle needs cc, nm and strip. On Debian or Ubuntu, run: sudo apt-get install gcc"
        )
    BUILD.mkdir(exist_ok=True)
    print("Installing Shosa and PyInstaller", flush=True)
    install()
    print("Compiling the kernels", flush=True)
    run(PYTHON, HERE / "compile_kernels.py", BUILD / "cache")
    print("Freezing, which takes a few minutes", flush=True)
    folder = freeze()
    print(f"Made {folder} and {pack(folder)}")


if __name__ == "__main__":
    main()
