import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from shosa.paths import ASSETS


def shosa(*arguments, cwd=None, python=(), **environment):
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | environment
    command = [sys.executable, *python, "-m", "shosa", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=cwd)


def test_help_loads_none_of_the_heavy_packages():
    result = shosa("--help", python=("-X", "importtime"))
    assert result.returncode == 0 and "replay" in result.stdout
    assert not any(f" {name}\n" in result.stderr for name in ("numba", "panda3d", "scipy"))


def test_a_sheet_of_a_verb_file_is_drawn_with_no_display(tmp_path):
    result = shosa("verb", "sheet", ASSETS / "verbs" / "wave.toml", tmp_path / "wave.png")
    assert result.returncode == 0, result.stderr
    sheet = np.asarray(Image.open(tmp_path / "wave.png"), float)
    small, large = np.split(sheet[860:1080], 2, axis=1)  # the row for size
    assert np.abs(small - large).mean() > 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("verb", "sheet", "wav", "out.png"), "did you mean 'wave'"),
        (("verb", "sheet", "wave", "out.tiff"), "must end in .png"),
        (("verb", "sheet", "wave", "nowhere/out.png"), "no folder"),
        (("verb", "sheet", "taken.toml", "out.png"), "taken.toml: not valid TOML"),
        (("--scene", "moon"), "choose from: crowd, floor, maze, room"),
        (("--size", "big"), "such as 1600x900"),
        (("--record", "taken.toml"), "--force"),
        (("--record", "new.shosa", "replay", "x"), "put the options after 'replay'"),
        (("replay", "taken.toml"), "taken.toml, line 1: this is not a Shosa recording"),
    ],
)
def test_bad_input_gives_one_message_and_writes_nothing(tmp_path, arguments, cause):
    (tmp_path / "taken.toml").write_text("mine")
    result = shosa(*arguments, cwd=tmp_path)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(sys.platform != "linux", reason="it hides Mesa's drivers")
def test_a_machine_with_no_opengl_is_told_what_to_install(tmp_path):
    hidden = {"__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)}
    result = shosa("verb", "sheet", "nod", tmp_path / "nod.png", **hidden)
    assert result.returncode == 1 and "apt-get install libgl1" in result.stderr
