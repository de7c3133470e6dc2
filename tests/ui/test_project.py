"""A scene file as the project: setting up, saving, quitting and opening it again."""

import math
import shutil
import tomllib

import pytest

import shosa
from shosa.paths import ASSETS
from shosa.scenes.files import load_scene
from shosa.ui import cast_editing, scene_changes

SMALL = (640, 480)


@pytest.fixture
def folder(tmp_path):
    """A user's own character, verb and clip."""
    from shosa.cli.app import app

    folder = tmp_path / "game"
    (folder / "art").mkdir(parents=True)
    text = (ASSETS / "verbs" / "nod.toml").read_text().replace('"nod"', '"agree"')
    (folder / "art" / "agree.toml").write_text(text)
    with shosa.Stage(record=tmp_path / "take.shosa") as stage:
        stage.add_agent("ren").play("wave")
        stage.step(0.3)
    for name in ("hero.glb", "wave.bvh"):
        app(
            ["export", str(tmp_path / "take.shosa"), str(folder / "art" / name)],
            standalone_mode=False,
        )
    return folder


def answer(user, text):
    user.wait(frames=2)
    user.press("mod_ctrl", "a")
    user.type(str(text))


def test_a_set_up_is_saved_moved_and_opened_again(start, folder, tmp_path):
    with start(scene="solo", size=SMALL) as user:
        session = user.session
        for name in ("hero.glb", "agree.toml", "wave.bvh"):
            user.window.opener.open(folder / "art" / name)
            user.settle()
        user.choose("Scene", "Rename Hero...")
        answer(user, 'Kai "the" ##1')
        user.choose("Scene", "Workshop")
        session.agent.set_adverbs(mood=0.5, run=1)
        user.click("menu Scene")
        user.click("menu Add an agent")
        user.click("item Ren")
        session.live.voices["ren"] = "deep"
        user.window.view.camera.look((1, 1, 0), yaw=7.0, pitch=0.2, distance=3.0)
        user.choose("File", "Quit")
        assert not session.quit
        user.wait()
        user.click("quit save")
        answer(user, folder / "mine.toml")
        assert session.quit and not session.drafts.all
    written = tomllib.loads((folder / "mine.toml").read_text())
    assert written["verbs"] == ["art/agree.toml"] and written["clips"] == ["art/wave.bvh"]
    assert written["cast"][0]["character"] == "art/hero.glb"

    with start(size=SMALL) as user:
        user.click("menu File")
        user.click("menu Recent")
        user.click("item mine.toml")
        user.settle()
        session, camera = user.session, user.window.view.camera
        assert list(session.live.agents) == ['Kai "the" ##1', "ren"]
        assert session.probe.character.name == "hero" and session.agent.adverbs["run"] == 1
        assert "agree" in session.live.gestures and list(session.kit.clips) == ["wave.bvh"]
        assert session.live.voices["ren"] == "deep" and not session.project.is_changed
        assert (camera.yaw, camera.distance) == pytest.approx((7 - math.tau, 3), abs=0.01)
        session.selected = "ren"
        user.choose("Scene", "Remove Ren")
        user.press("mod_ctrl", "s")
        assert not session.project.is_changed and not session.clock.slow

    moved = shutil.move(folder, tmp_path / "elsewhere")
    stage = shosa.Stage(f"{moved}/mine.toml", record=tmp_path / "again.shosa")
    shosa.add_cast(stage)
    (kai,) = stage.agents.values()
    kai.play("agree")
    stage.step(0.2)
    stage.close()
    assert kai.adverbs["mood"] == 0.5 and shosa.open_recording(tmp_path / "again.shosa").exact


def test_changes_outlast_another_scene_and_a_window_that_is_ended(start, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('format = 1\nverbs = ["gone.toml"]\n\n[[cast]]\nname = "a"  # the lead\n')
    with start(scene="solo", size=SMALL) as user:
        session = user.session
        session.agent.set_adverbs(mood=1)
        user.click((0.5, 0, 0.5))
        assert not session.project.is_changed  # one who only plays is asked nothing
        scene_changes.open_scene(session, str(path))
        assert "gone.toml" in session.notice.text
        cast_editing.add_agent(session, "ren")
        scene_changes.open_scene(session, "floor")
    with start(scene="solo", size=SMALL) as user:
        session, (draft,) = user.session, user.session.drafts.all
        session.drafts.restore(draft, session.project)
        assert list(session.live.agents) == ["a", "ren"] and session.project.is_changed
        user.press("mod_ctrl", "s")
        assert not session.drafts.all
        cast_editing.rename(session, "b")
        user.choose("File", "Quit")
        user.wait()
        user.click("Don't save")
        assert session.quit
    assert "# the lead" in path.read_text() and "gone.toml" in path.read_text()
    assert [mark.name for mark in load_scene(path).cast] == ["a", "ren"]
    assert not session.drafts.all
