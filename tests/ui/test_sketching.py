"""Drawing paths, and the mouse on raised ground."""

import numpy as np
import pytest
from imgui_bundle import imgui

from shosa.view import Ring, Trail


def path(user):
    return user.session.probe.path


def draw(user, *points):
    user.move(points[0])
    user.button(True)
    for point in points[1:]:
        user.move(point)


def test_the_menu_offers_one_stroke_which_shows_as_it_is_drawn_and_escape_drops_one(user):
    corners = (-0.7, 0, 0.5), (0.2, 0, 1), (1.2, 0, 0.6)
    user.choose("Direct", "By sketch")
    draw(user, *corners)
    shown = [mark.points for mark in user.window._traces.marks() if isinstance(mark, Trail)]
    assert np.array(shown[0]) == pytest.approx(np.array(corners)[:, ::2], abs=0.03)
    assert not len(path(user))
    user.button(False)
    assert path(user)[:, 1].max() > 0.9 and path(user)[-1] == pytest.approx((1.2, 0.6), abs=0.03)

    user.click(corners[0])
    assert not len(path(user)) and user.session.probe.goal
    user.io.add_key_event(imgui.Key.mod_shift, True)
    draw(user, *corners)
    user.press("escape")
    user.button(False)
    assert not len(path(user))


def test_clicks_strokes_marks_and_the_camera_keep_to_raised_ground(start):
    with start(scene="terrain") as user:
        view, height = user.window.view, user.window.view.camera.target[1]
        user.settle()
        user.io.add_key_event(imgui.Key.mod_shift, True)
        draw(user, (-3.8, 0.42, 0.2), (0, 0.56, 1), (3.6, 0.28, 0.2))
        user.button(False)
        user.io.add_key_event(imgui.Key.mod_shift, False)
        assert path(user)[[0, -1]].ravel() == pytest.approx((-3.8, 0.2, 3.6, 0.2), abs=0.06)

        user.click((-1, 1.01, -5.2))
        assert user.session.probe.goal[:2] == pytest.approx((-1, -5.2), abs=0.08)
        view.camera.look((-6.4, height, 0.6))
        user.window.options.follow = True
        user.wait(frames=2)
        user.session.stage.step(20.0)
        user.wait(3)
        assert view.camera.target[1] == pytest.approx(height + 1.01, abs=0.03)

        def seen(point, bodies=(), marks=()):
            view.draw(bodies, marks)
            return np.array(
                view.screenshot().getpixel(tuple(view.camera.project(point).astype(int)))
            )

        view.camera.look((-4, 0.3, 0.2), yaw=-1.5, pitch=0.9, distance=3)
        for point in ((-4.65, 0.14, 0.2), (-3.85, 0.42, 0.2)):
            red, green, _ = seen(point, marks=[Ring((-4.25, 0.2), 0.414)])[:3]
            assert red > 2 * green
        beside = user.session.agent.positions[0] * (1, 0, 1) + (0.3, 1.01, -0.2)
        view.camera.look(beside, yaw=1.5)
        assert seen(beside, user.session.stage.bodies())[0] < 0.93 * seen(beside)[0]
