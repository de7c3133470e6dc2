"""What is done beside the frame loop, so that the window need not wait."""

import os
import sys
import time

import numpy as np
import pytest

import shosa
from shosa.cache import baked, code_digest
from shosa.ui import cache_pruning, compiling
from shosa.ui import session as sessions

KERNEL = """
from shosa.motion.jit import kernel

@kernel
def doubled(number):
    return 2 * number
"""


def test_only_what_no_version_has_used_lately_is_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOSA_CACHE", str(tmp_path))
    own = f"kernels/shosa.ik.gaze-{code_digest('shosa.ik.gaze')}/a.gz"
    kept, stale = [own, "voices/a.onnx"], ["kernels/shosa.ik.gaze-0/a.gz", "bakes/a.npz", "warm/0"]
    for name in (*kept, *stale):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    baked("used", b"", __name__, lambda: {"a": np.ones(1)})
    for path in tmp_path.rglob("*"):
        os.utime(path, (time.time() - 2 * cache_pruning.UNUSED,) * 2)
    baked("used", b"", __name__, dict)
    (anothers := tmp_path / "kernels/shosa.ik.gaze-1").mkdir()
    cache_pruning.prune()
    assert all((tmp_path / name).exists() for name in kept) and anothers.exists()
    assert not any((tmp_path / name).exists() for name in stale)
    assert "a" in baked("used", b"", __name__, dict)


def test_a_kernel_that_a_menu_lacks_is_compiled_by_another_process_while_frames_go_on(
    user, tmp_path, monkeypatch
):
    monkeypatch.setenv("SHOSA_CACHE", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "late_kernel.py").write_text(KERNEL)
    doubled, results, frames = __import__("late_kernel").doubled, [], []
    del sys.modules["late_kernel"]
    monkeypatch.setattr(user.window.view, "render", lambda: frames.append(len(results)))
    monkeypatch.setattr(user.window.menu, "_help", lambda: results.append(doubled(21)))
    with compiling.elsewhere(user.window.show_waiting):
        user.click("menu Help")
    assert results[:2] == [42, 42] and frames.count(0) > 8  # and the menu has stayed open
    assert doubled.stats.cache_hits and not doubled.stats.cache_misses


def test_a_frame_that_waits_for_work_goes_on_drawing_and_gets_its_result_or_its_error(user):
    jobs, pictures = user.session.jobs, []

    def meanwhile(words):
        user.window.show_waiting(words)
        pictures.append(user.window.view.screenshot())

    def work():
        while len(pictures) < 2:
            time.sleep(0.01)
        return 7

    jobs.meanwhile = meanwhile
    assert jobs.wait_for("Thinking", work) == 7
    gold = np.isclose(np.asarray(pictures[-1].convert("RGB")), (237, 189, 84), atol=12).all(axis=2)
    assert gold[550:580, 600:680].sum() > 10  # the caption's letters
    with pytest.raises(ZeroDivisionError):
        jobs.wait_for("Dividing", lambda: 1 / 0)
    user.click("Pause")
    assert user.session.clock.paused


@pytest.fixture
def late(tmp_path, monkeypatch):
    """A recording from late in a run, and its pose after 0.3 s."""
    monkeypatch.setattr(sessions, "LONG_RUN", 1.0)
    with shosa.Stage("room", record=tmp_path / "whole.shosa") as stage:
        stage.add_agent("ghost")
        stage.remove_agent("ghost")
        ren = stage.add_agent("guest", character="ren")
        ren.go_to(1, 1)
        ren.play("wave", hold=True)
        stage.step(2.3)
        pose = ren.positions.copy()
        stage.step(0.2)
    shosa.open_recording(tmp_path / "whole.shosa").save(tmp_path / "late.shosa", start=2.0)
    return tmp_path / "late.shosa", pose


def test_a_late_recording_plays_its_stored_poses_until_it_has_been_opened(user, late, monkeypatch):
    path, wanted = late
    with monkeypatch.context() as held:
        held.setattr(user.session.jobs, "poll", lambda: None)
        user.session.replay(path)
        user.window.frame(9.0)  # the time that asking for it took is not skipped
        user.window.frame(0.3)
    ((character, pose),) = user.session.preview.stage.bodies()
    assert character.name == "ren" and abs(pose.positions - wanted).max() < 0.002
    while user.session.preview:
        time.sleep(0.02)
        user.window.frame(0.0)
    recording = user.session.player.recording
    assert recording.exact and recording.time == pytest.approx(0.3)


def test_a_preview_follows_the_comings_and_goings_that_a_replay_has(tmp_path):
    with shosa.Stage(record=tmp_path / "a.shosa") as stage:
        stage.add_agent("guest").play("wave")
        stage.step(0.5)
        stage.remove_agent("guest")
        stage.add_agent("guest", character="ren").go_to(1, 1)
        stage.add_agent("ren")
        stage.step(1.5)
    preview, whole = (
        shosa.preview_recording(tmp_path / "a.shosa"),
        shosa.open_recording(tmp_path / "a.shosa"),
    )
    assert preview.characters == whole.characters and preview.duration == whole.duration
    for moment in (1.7, 0.3, 0.6, 2.0):
        preview.seek(moment)
        whole.seek(moment)
        assert preview.agents.keys() == whole.agents.keys()
        assert (
            abs(preview.agents["guest"].positions - whole.agents["guest"].positions).max() < 0.002
        )


def test_a_late_recording_with_a_damaged_command_says_so_and_leaves_the_stage(user, late):
    late[0].write_bytes(late[0].read_bytes().replace(b'"do":"play"', b'"do":"ploy"'))
    user.session.replay(late[0])
    user.settle()
    assert "damaged" in user.session.notice.text
    assert not (user.session.preview or user.session.player)
