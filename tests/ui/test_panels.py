"""The panels, menus and debug overlay, through the real window drawn offscreen."""

from itertools import pairwise

import numpy as np
import pytest

import shosa
from shosa.ui import cast_editing, widgets


def test_sliders_pad_and_presets_set_the_selected_agents_adverbs(user):
    user.click("agent ren")
    user.drag("size", user.pixel("size", across=1.2))
    user.click("pad", across=0.01, down=0.01)
    unset = {"speed": 0, "flow": 0, "run": 0}
    assert user.session.agent.adverbs == {"mood": -1, "energy": 1, "size": 1.5} | unset
    user.click("size", button=1)
    assert user.session.agent.adverbs["size"] == 0
    user.click("happy")
    assert user.session.stage.agents["ren"].adverbs == unset | shosa.EMOTIONS["happy"]
    assert user.session.stage.agents["hana"].adverbs == unset | shosa.EMOTIONS["neutral"]


def test_the_size_slider_moves_the_hands_of_a_held_gesture(user):
    def width():
        user.wait(2)
        hands = user.session.agent.positions[
            [shosa.BONES.index(s + "Hand") for s in ("left", "right")]
        ]
        return np.linalg.norm(hands[0] - hands[1])

    user.click("Hold")
    user.click("play show-width")
    user.click("size", across=0.18)
    assert width() < 0.33
    user.click("size", across=0.85)
    assert width() > 0.8


def test_the_open_floor_is_one_menu_choice_away(user):
    room = np.asarray(user.window.view.screenshot(), float)
    user.choose("Scene", "Floor")
    assert user.session.stage.scene.ground.bounds is None
    assert np.abs(np.asarray(user.window.view.screenshot(), float) - room).mean() > 15


def test_the_hint_goes_with_the_first_walk_and_help_is_a_key_away(user):
    assert user.window.options.hint
    user.click((0, 0, 0.7))
    widgets.places.clear()
    user.press("h")
    assert "help" in widgets.places and "hint" not in widgets.places


def test_clicks_and_background_trials_fill_in_the_rcc(user):
    user.press("d")
    for goal in ((-0.3, 0, 0.9), (-1.0, 0, -1.5), (-0.6, 0, 0.8)):
        user.click(goal)
        user.wait(2)
    tab = user.window.overlay.responsiveness
    assert len(tab.meter.points) >= 2 and tab.meter.running.rho > 0.8
    assert tab.meter.running.slip < 0.03  # however slow the frames were
    for _ in range(2000):
        if tab.curve:
            break
        user.wait()
    assert [point.tau for point in tab.curve] == list(shosa.measures.TAUS)


def test_the_joint_plot_marks_splices_and_switches_the_transition(user):
    user.press("d")
    user.click("tab Joint")
    user.press("1")
    user.wait(1)
    user.click("spring")
    interrupted = user.session.stage.time
    user.press("8")
    assert user.session.probe.transition == "spring"
    assert user.window.overlay.joint.splices[-1][0] == pytest.approx(interrupted)


def test_the_joint_plots_caption_names_the_transition_that_is_drawn(user):
    joint = user.window.overlay.joint
    user.press("d")
    user.click("tab Joint")
    user.click("cut")
    user.press("1")
    user.click("spring")
    assert "is a cut. No transition" in joint.caption and "next will be a spring" in joint.caption
    user.press("8")
    assert [each.transition for each in joint.splices] == ["cut", "spring"]
    assert "is a spring" in joint.caption and "cut" not in joint.caption


def test_a_character_keeps_its_own_place_from_scene_to_scene(user):
    def cast():
        bodies = sorted(user.session.stage.bodies(), key=lambda each: each[1].positions[0, 0])
        return [character.name for character, _ in bodies]

    session = user.session
    session.selected = "ren"
    cast_editing.recast(session, "hana")
    user.choose("Scene", "Floor")
    assert cast() == ["hana", "hana"]
    user.choose("Scene", "Workshop")  # which has one place
    assert cast() == ["hana"]
    user.click("menu Scene")
    user.click("menu Change Hana's character")
    user.click("item Ren")
    user.choose("Scene", "Room")
    assert cast() == ["ren", "hana"]


def test_each_overlay_changes_the_picture(user):
    user.press("d")
    user.click((-0.3, 0, 0.9))
    user.press("1")
    user.wait(1.5)
    user.press("space")
    pictures = []
    for name in ("tab Adverbs", "tab Display", "Skeleton", "Footprints", "Hand trails"):
        user.click(name)
        pictures.append(np.asarray(user.window.view.screenshot(), int))
    assert (pictures[0] != pictures[1])[:, 870:].mean() > 0.1
    for before, after in pairwise(pictures[1:]):
        assert (before != after)[:600, 250:860].any(axis=-1).sum() > 50


def test_a_tiny_window_survives_every_panel(start):
    with start(size=(40, 30)) as user:
        user.press("d")
        user.press("h")
        user.press("1")
        for tab in ("Joint", "Adverbs", "Display"):
            user.window.options.debug_tab = tab
            user.wait()
        assert user.playing == ["wave"]


def test_posture_and_gaze_are_chosen_in_the_panel_and_the_gaze_follows_the_camera(user):
    user.click("More")
    user.click("posture")
    user.click("posture sit")
    user.click("look at")
    user.click("look at the camera")
    user.wait(5)
    assert user.session.agent.positions[0, 1] < 0.4
    camera, gazes = user.window.view.camera, user.session.stage._simulation.cast.gazes
    camera.orbit(0.5, 0)
    user.wait(frames=2)
    assert gazes.viewer == pytest.approx(camera.eye)


def test_escape_closes_a_menu_and_leaves_the_gesture(user):
    user.press("1")
    user.click("menu View")
    user.press("escape")
    widgets.places.clear()
    user.wait()
    assert "item Panels" not in widgets.places and user.playing == ["wave"]


def test_the_following_camera_keeps_up_with_a_runner(user):
    user.choose("Scene", "Floor")
    user.press("f")
    user.session.agent.steer(-4.0, 0.0)
    for _ in range(14):
        user.wait(0.2)
    x = user.session.probe.place[0]
    assert x < -5 and abs(user.window.view.camera.target[0] - x) < 0.6
