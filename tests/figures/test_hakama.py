import pytest

import shosa
from shosa.anim.springs import Springs
from shosa.motion.skeleton import FOOT


def particles(character, posture):
    """The pose, and the (rows, columns, 3) particles round the left leg."""
    with shosa.Stage(scene="floor") as stage:
        stage.add_agent("sitter", character=character, at=(0, 0), facing=0).assume(posture)
        stage.step(5)
        who, pose = stage.bodies()[0]
    springs = Springs(who.load_skin().springs, 0.0, pose)
    names = [joint.name for joint in springs.rig.joints]
    grid = [[names.index(f"leftHakama{row}{each}") for each in "ABCDEFGH"] for row in "1234567"]
    return pose, springs.pose().extra[grid, :3]


@pytest.mark.parametrize("character", ["hana", "ren"])
def test_in_seiza_the_thigh_s_cloth_falls_to_the_floor_outside_the_shin_s(character):
    _, cloth = particles(character, "sit")
    skirt = cloth[1:3, 3]
    assert cloth[..., 1].min() > 0
    assert skirt[:, 1].max() < 0.02
    assert cloth[4:, :, 0].max() < skirt[:, 0].min() - 0.02


def test_a_kneeler_s_hem_lies_on_the_ankle_and_on_the_floor():
    pose, cloth = particles("hana", "kneel")
    heights = cloth[-1, :, 1]
    assert 0.03 < heights.max() - pose.positions[FOOT[0], 1] < 0.06
    assert (heights < 0.02).sum() >= 3
