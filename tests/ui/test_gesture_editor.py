"""The gesture editor, worked by mouse and keys."""

import math

import numpy as np
import pytest
from imgui_bundle.imguizmo import im_guizmo

from shosa import Stage
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import BONE, EYE, HAND, LOWER_ARM
from shosa.paths import ASSETS
from shosa.ui import cast_editing
from shosa.ui.gesture_editor.parts import turn_of
from shosa.verbs.verb import HOLD
from shosa.verbs.warp import own_times

HAPPY, SAD = 0.79, 0.21  # of the way across the pad


@pytest.fixture
def user(start, tmp_path, monkeypatch):
    """Its frames are not handed to OpenGL, which would take most of the time."""
    monkeypatch.chdir(tmp_path)
    with start(size=(800, 520), scale=0.75, quality="low", scene="floor") as user:
        with monkeypatch.context() as patch:
            patch.setattr(user.window.view, "draw", lambda *_, **__: None)
            yield user
        assert user.session.notice is None


def editor_of(user):
    return user.window.menu.files.gesture_editor


def pose_of(user):
    return editor_of(user).figure.pose(editor_of(user).cursor)


def drafts_of(user):
    return [draft for draft in user.session.drafts.all if draft.work.kind == "gesture"]


def agree(user):
    user.wait(frames=2)
    user.click("prompt ok")


def edit(user, item):
    user.click("menu Verbs")
    user.click("menu Edit")
    user.click(f"item {item}")
    user.wait(frames=2)


def test_a_salute_with_a_happy_and_a_sad_variant_is_made_by_mouse_alone(user, tmp_path):
    actions = [
        lambda: user.click("menu Verbs"),
        lambda: (user.click("item New gesture"), user.wait(frames=2)),
        lambda: user.drag("handle right wrist", (-0.22, 1.47, 0.05)),
        lambda: user.drag("handle right elbow", (-0.5, 1.3, 0.05)),
        lambda: user.drag("handle right fingers", (-0.05, 1.55, 0.1)),
        lambda: user.click("hand flat"),
        lambda: user.click("palm down"),
        lambda: user.click("example pad", across=HAPPY),
        lambda: user.click("face laughing"),
        lambda: user.click("length", across=0.25),
        lambda: user.click("example pad", across=SAD),
        lambda: user.click("face sad"),
        lambda: user.drag("handle right elbow", (-0.25, 1.1, 0.2)),
        lambda: user.click("Save and try"),
        lambda: agree(user),
    ]
    for action in actions:
        action()
    user.settle()
    assert len(actions) < 40 and user.playing == ["my-gesture"] and not drafts_of(user)
    assert user.window.view.scene is user.session.stage.scene

    held, seconds = {}, {}
    for mood in (-1, 0, 1):
        stage = Stage()
        stage.load_verb(tmp_path / "my-gesture.toml")
        verb = stage.probe.library.gesture("my-gesture")
        agent = stage.add_agent("hana")
        agent.set_idle(0)
        agent.set_adverbs(mood=mood)
        agent.play("my-gesture", hold=True)
        stage.step(3)
        held[mood], seconds[mood] = stage.body_of("hana")[1], own_times(verb, {"mood": mood})[HOLD]
    joints = held[0].positions
    assert math.dist(joints[BONE["rightMiddleDistal"]], joints[EYE[1]]) < 0.12
    assert turn_of(held[0], HAND[1]).apply((0, -1, 0))[1] < -0.7  # the palm is down
    assert held[-1].positions[LOWER_ARM[1], 1] < joints[LOWER_ARM[1], 1] - 0.05
    smiles = [held[mood].face[FACE.index("smile")] for mood in (-1, 0, 1)]
    assert smiles[0] < -0.9 < smiles[1] < 0.9 < smiles[2] and seconds[1] < seconds[0] < seconds[-1]


def test_each_dot_follows_the_pointer_and_each_drag_is_one_step_to_undo(user):
    cast_editing.recast(user.session, "ren")
    user.choose("Verbs", "New gesture")
    user.wait(frames=2)
    poses = [pose_of(user).positions]
    for name, move, miss in (
        ("hips", (8, 4), 1),
        ("chest", (-12, 0), 5),
        ("head", (10, 0), 4),
        ("left wrist", (30, -110), 5),
    ):
        goal = np.add(user.pixel(f"handle {name}"), move)
        user.move(f"handle {name}")
        user.button(True)
        user.move(goal - np.divide(move, 2))
        user.move(goal)
        user.button(False)
        assert math.dist(user.pixel(f"handle {name}"), goal) < miss, name
        poses.append(pose_of(user).positions)
    user.wait()
    for keys, step in ((("z",), 3), (("z",), 2), (("y",), 3), (("mod_shift", "z"), 4)):
        user.press("mod_ctrl", *keys)
        assert (pose_of(user).positions == poses[step]).all()
    assert not user.playing and not user.session.clock.slow


def test_the_gizmo_turns_the_palm_and_moves_a_wrist_along_one_axis(user):
    edit(user, "present")
    user.click("handle right wrist")
    middle, before = np.array(user.pixel("handle right wrist")), pose_of(user)

    def find(way, handle):
        for pixels in range(60, 14, -3):
            user.move(middle + np.multiply(way, pixels))
            if im_guizmo.get_hovered_handle_type() == handle:
                return pixels
        pytest.fail("the gizmo is not there")

    radius = find((1, 0), im_guizmo.MOVETYPE.mt_rotate_screen)
    user.drag(
        np.add(middle, (radius, 0)), middle + radius * np.array([0.94, -0.34])
    )  # 20° to the left
    turn = turn_of(pose_of(user), HAND[1]) * turn_of(before, HAND[1]).inv()
    assert turn.as_rotvec(degrees=True) == pytest.approx((0, 0, 20), abs=6)
    user.click("Arrows")
    up = find((0, -1), im_guizmo.MOVETYPE.mt_move_y)
    user.drag(middle - (0, up), np.add(middle, (20, -up - 20)))
    x, y, z = pose_of(user).positions[HAND[1]] - before.positions[HAND[1]]
    assert y > 0.05 and abs(x) < 0.01 and abs(z) < 0.01


def test_keys_and_phases_are_dragged_added_and_played_and_the_pad_blends(user):
    edit(user, "wave")
    cursor, document = editor_of(user).cursor, editor_of(user).document
    times = cursor.draft.times
    user.drag("key 7", np.add(user.pixel("key 7"), (40, 0)))
    later = cursor.draft.times - times
    assert not later[:6].any() and later[6] > 0.1 and np.ptp(later[6:]) < 1e-9
    user.drag("phase hold", "key 5")
    assert [key.phase for key in cursor.draft.file.keys[4:7]] == ["hold", None, None]
    user.click(np.add(user.pixel("key 7"), (25, 0)))
    assert not cursor.is_on_key
    user.drag("handle head", np.add(user.pixel("handle head"), (10, 0)))
    assert cursor.key == 7 and len(cursor.draft.times) == len(times) + 1
    user.press("delete")
    assert len(cursor.draft.times) == len(times) and "pose-1" not in cursor.draft.file.pose

    before, height = document.draft, pose_of(user).positions[HAND[1], 1]
    user.drag("example pad", user.pixel("example pad", across=0.35))
    assert cursor.example is None and pose_of(user).positions[HAND[1], 1] < height - 0.02
    user.press("space")
    user.wait(frames=6)
    assert 0.2 < cursor.phase < 0.4 and document.draft is before


def test_a_built_in_verb_is_saved_as_a_copy_and_no_work_is_lost(user, tmp_path):
    original, path = (ASSETS / "verbs" / "wave.toml").read_text(), tmp_path / "wave.toml"
    shot = user.window.view.camera.eye
    edit(user, "wave")
    document = editor_of(user).document
    user.click("hand fist")
    user.press("mod_ctrl", "s")
    agree(user)
    user.settle()
    expected = original.replace('-22, hand = "open"', '-22, hand = "fist"')
    assert sorted(path.read_text().splitlines()) == sorted(expected.splitlines())
    assert user.session.kit.verb_files == [path] and document.unsaved() is None

    user.click("hand point")
    path.write_text(f"# Changed elsewhere.\n{original}")
    user.settle()
    user.press("mod_ctrl", "s")
    agree(user)  # which only warns that there is such a file
    user.click("Cancel")
    assert path.read_text().startswith("# Changed elsewhere.")

    tables = document.draft.tables
    user.choose("Verbs", "New gesture")
    [draft] = drafts_of(user)
    user.session.drafts.restore(draft, document)
    assert document.draft.tables == tables and document.path == path
    user.wait()
    user.click("Discard...")
    user.click("item Discard the changes")
    assert document.draft.file.pose["out"].right.hand == "open" and not drafts_of(user)
    user.click("close gesture")
    assert user.window.view.camera.eye == pytest.approx(shot)
    with pytest.raises(ValueError, match="as a copy"):
        document.save(ASSETS / "verbs" / "wave.toml", pytest.fail)
