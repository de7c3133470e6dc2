import numpy as np
import pytest

import shosa
from shosa.anim.springs import Springs
from shosa.motion.skeleton import FOOT, LOWER_LEG


def particles(character, act, seconds=5, side="left"):
    """The pose, and the (rows, columns, 3) particles round a leg."""
    with shosa.Stage(scene="floor") as stage:
        act(stage.add_agent("sitter", character=character, at=(0, 0), facing=0))
        stage.step(seconds)
        who, pose = stage.bodies()[0]
    springs = Springs(who.load_skin().springs, 0.0, pose)
    names = [joint.name for joint in springs.rig.joints]
    grid = [[names.index(f"{side}Hakama{row}{each}") for each in "ABCDEFGH"] for row in "1234567"]
    return pose, springs.pose().extra[grid, :3]


@pytest.mark.parametrize("character", ["hana", "ren"])
def test_in_seiza_the_thigh_s_cloth_falls_to_the_floor_outside_the_shin_s(character):
    _, cloth = particles(character, lambda agent: agent.assume("sit"))
    skirt = cloth[1:3, 3]
    assert cloth[..., 1].min() > 0
    assert skirt[:, 1].max() < 0.02
    assert cloth[4:, :, 0].max() < skirt[:, 0].min() - 0.02


def test_a_kneeler_s_hem_lies_on_the_ankle_and_on_the_floor():
    pose, cloth = particles("hana", lambda agent: agent.assume("kneel"))
    heights = cloth[-1, :, 1]
    assert 0.03 < heights.max() - pose.positions[FOOT[0], 1] < 0.06
    assert (heights < 0.02).sum() >= 3
    assert np.ptp(cloth[-1, heights > 0.1, 0]) < 0.11  # it clings to the ankle
    assert cloth[3, 2, 1] > heights.max() - 0.02  # and the back of the knee is filled to its height


def test_there_is_no_gap_between_the_knees_in_a_running_stride():
    widest = 0.0
    for seconds in (2.0, 2.1, 2.2, 2.3):
        (pose, left), (_, right) = (
            particles("hana", lambda agent: agent.steer(0, 3.4), seconds, side)
            for side in ("left", "right")
        )
        rear, front = sorted((left[3, :, 2], right[3, :, 2]), key=np.mean)
        assert front.min() < rear.max()
        widest = max(widest, np.ptp(pose.positions[list(LOWER_LEG), 2]))
    assert widest > 0.35
