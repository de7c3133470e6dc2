"""Reaching and grasping with the mouse."""

import numpy as np
import pytest

from shosa.motion.skeleton import HAND
from shosa.ui import reach


def test_a_target_is_dragged_and_its_tasks_are_switched_and_shown(user):
    user.click("More")
    user.click("reach left")
    user.settle()
    user.wait(2)
    agent, place = user.session.agent, user.place
    wrist = agent.positions[HAND[0]]
    goal = np.add(wrist, (0.2, -0.4, 0))
    user.drag(wrist, goal)
    user.wait(2)
    assert user.pixel(agent.positions[HAND[0]]) == pytest.approx(user.pixel(goal), abs=2)
    assert user.place == pytest.approx(place, abs=0.25)

    user.click("balance")
    assert agent.reach_tasks == {"sensors": True, "gravity": True, "balance": False}
    user.session.clock.paused = True
    user.wait()
    before = np.asarray(user.window.view.screenshot(), float)[:, 400:]
    user.click("Show what they do")
    assert (np.asarray(user.window.view.screenshot(), float)[:, 400:] != before).any(2).sum() > 500

    assert not reach.missed(user.session)
    agent.reach("left", (0, 3, 0))
    user.session.stage.step(3)
    assert reach.missed(user.session) == {0}


def test_clicks_fetch_a_thing_and_put_it_down(user):
    session = user.session

    def middle():
        return np.add(session.stage.things["bowl"].place, (0, 0.04, 0))

    def is_drawn():
        red, _, blue = user.window.view.screenshot().getpixel(user.pixel(middle()))[:3]
        return blue > red + 30

    assert is_drawn()
    user.click(middle())
    user.settle()
    session.stage.step(8)
    assert session.agent.holding == "bowl"
    user.click(np.add(session.stage.things["tray"].place, (0, 0.05, 0)))
    assert "Put down the bowl first" in session.remark
    user.click((0, 0, 0.8))
    session.stage.step(6)
    user.wait(frames=2)
    assert middle()[1] > 0.9 and session.agent.holding == "bowl"
    user.click(middle())
    user.click((-0.8, 0, 0.9))
    session.stage.step(8)
    session.agent.go_to(1.5, 0)
    user.wait(4)
    assert middle() == pytest.approx((-0.8, 0.04, 0.9), abs=0.01) and is_drawn()
