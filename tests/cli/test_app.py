import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from shosa.cli.app import app
from shosa.paths import ASSETS


def shosa(*arguments, cwd=None, python=(), **environment):
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | environment
    command = [sys.executable, *python, "-m", "shosa", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, cwd=cwd)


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
        (("--verb", "taken.toml", "--record", "./taken.toml", "--force"), "replace the input"),
        (("serve", "--scene", "taken.toml", "--record", "taken.toml", "--force"), "the input"),
        (("verb", "new", "taken.toml", "taken.toml", "--force"), "replace the input"),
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


def test_a_sheet_replaces_an_earlier_sheet_but_no_other_file(tmp_path, monkeypatch):
    def draw(*more):
        return CliRunner().invoke(app, ["verb", "sheet", "nod", str(out), *more]).exception

    monkeypatch.setattr("shosa.view.sheet.draw_sheet", lambda *_, **__: Image.new("RGB", (9, 9)))
    (out := tmp_path / "photo.jpg").write_text("mine")
    assert "--force" in str(draw()) and out.read_text() == "mine"
    assert draw("--force") is None and Image.open(out).size == (9, 9)
    assert draw() is None


@pytest.mark.parametrize(
    ("code_page", "arguments", "letters"),
    [
        ("cp1252", ("rcc", "--help"), "τ"),
        ("cp932", ("fetch",), "©"),
        ("cp1252", ("rcc", "--out", "out", "--log", "所作.csv"), "所作"),
    ],
)
def test_redirected_output_keeps_letters_that_windows_code_pages_lack(
    tmp_path, code_page, arguments, letters
):
    result = shosa(*arguments, cwd=tmp_path, PYTHONIOENCODING=code_page)
    assert letters in result.stdout + result.stderr and "Traceback" not in result.stderr
