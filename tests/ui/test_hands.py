"""Reaching and grasping with the mouse."""

import numpy as np
import pytest

from shosa.motion.skeleton import HAND


def test_a_target_is_dragged_and_its_tasks_are_switched_and_shown(user):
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
    user.session.paused = True
    user.wait()
    before = np.asarray(user.window.view.screenshot(), float)[:, 400:]
    user.click("Show what they do")
    assert (np.asarray(user.window.view.screenshot(), float)[:, 400:] != before).any(2).sum() > 500
