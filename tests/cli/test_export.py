"""Runs `shosa export` as a user does."""

import os
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

import shosa
from export.demo import record_demo
from export.programs import need_video
from shosa.export.outputs import export
from shosa.export.request import Request

posix_only = pytest.mark.skipif(os.name != "posix", reason="about signals and resource limits")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    record_demo(path := tmp_path_factory.mktemp("demo") / "demo.shosa")
    return path


def start(*arguments, **options):
    command = [sys.executable, "-m", "shosa", "export", *map(str, arguments)]
    headless = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=headless, text=True, **pipes, **options)


def finish(process):
    try:
        out, err = process.communicate(timeout=300)
    finally:
        process.kill()
    assert "Traceback" not in err
    return process.returncode, out, err


def test_a_file_is_replaced_only_with_force(demo, tmp_path):
    (out := tmp_path / "所作 1.PNG").write_text("old")
    code, _, err = finish(start(demo, out))
    assert (code, out.read_text()) == (1, "old")
    assert "--force" in err

    options = "--at", 1.5, "--size", "201x101", "--fps", 5, "--force"
    notice = "--fps has no effect on this .png.\n"
    assert finish(start(demo, out.name, *options, cwd=tmp_path)) == (
        0,
        f"Wrote {out.name}\n",
        notice,
    )
    assert Image.open(out).size == (201, 101)


def test_a_camera_that_turns_in_the_room_does_not_hang_a_software_renderer(tmp_path):
    with shosa.Stage("room", record=tmp_path / "a.shosa") as stage:
        for frame in range(4):
            stage.journal.note_camera(stage.scene.camera._replace(yaw=0.005 * frame))
            stage.step(0.05)
    assert finish(start("a.shosa", "a.gif", cwd=tmp_path))[0] == 0
    assert Image.open(tmp_path / "a.gif").n_frames == 5


@pytest.mark.parametrize(
    ("options", "cause"), [((), "absent.shosa"), (("--size", "big"), "--size must be")]
)
def test_bad_input_gives_one_line(tmp_path, options, cause):
    code, _, err = finish(start("absent.shosa", "a.gif", *options, cwd=tmp_path))
    assert (code, len(err.splitlines())) == (1, 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_video_leaves_nothing(demo, tmp_path, name):
    need_video()

    def listen():  # a shell's background jobs inherit a deaf ear
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = start(demo, tmp_path / "a.mp4", "--fps", 120, preexec_fn=listen)
    while process.poll() is None and not list(tmp_path.glob(".shosa-*")):
        time.sleep(0.02)
    process.send_signal(getattr(signal, name))
    assert finish(process) == (130, "", "shosa: cancelled; nothing was written\n")
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize("name", ["a.mp4", "a.bvh"])
def test_running_out_of_room_is_reported_and_leaves_nothing(demo, tmp_path, name):
    import resource

    def cramp():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    if name == "a.mp4":
        need_video()
    export(Request(demo, tmp_path / name, fps=2, size=(160, 90)))  # fills the caches
    (tmp_path / name).unlink()
    process = start(demo, tmp_path / name, "--size", "160x90", "--fps", 2, preexec_fn=cramp)
    code, _, err = finish(process)
    assert code == 1
    assert f"{name}: cannot be written: File too large" in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "answer"), [(["--help"], "--rcc"), (["a", "a.gif", "--fps", "0"], "frame rate")]
)
def test_help_and_refusals_load_nothing_heavy(arguments, answer):
    command = [sys.executable, "-X", "importtime", "-m", "shosa", "export", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert answer in done.stdout + done.stderr
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "panda3d", "av"}
