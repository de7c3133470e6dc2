"""Builds the wheel, installs it in a new environment, and tries it from outside the checkout."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from try_installed import try_all

ROOT = Path(__file__).resolve().parents[1]


def pip(*words: object) -> None:
    command = [sys.executable, "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*command, *map(str, words)], check=True)


def install(folder: Path) -> Path:
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    venv.create(place := folder / "所作 venv", symlinks=True)
    pip("--python", place / "bin/python", "install", "--no-deps", wheel)
    # This lends the dependencies. It does not lend the checkout, which another .pth file names.
    (packages,) = place.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return place / "bin/shosa"


if __name__ == "__main__":
    os.environ.setdefault("SHOSA_CACHE", str(ROOT / ".pytest_cache" / "shosa"))
    with tempfile.TemporaryDirectory() as folder:
        try_all(install(Path(folder)), Path(folder))
