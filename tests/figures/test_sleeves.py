import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from shosa.anim.springs import Springs
from shosa.figures.characters import CHARACTERS, HANA
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.skeleton import BONE, BONE_COUNT, HIPS, REFERENCE
from shosa.motion.skinning import in_world

ARMS = {  # degrees about x, y and z in turn, of the left upper arm and forearm
    "level": ((0, 0, 0), (0, 0, 0)),
    "saluting": ((-80, 0, 0), (0, -135, 0)),
    "swung back": ((0, 75, -75), (0, -70, 0)),
}


def hanging(upper, lower):
    """The springs, the pose, and the (rows, columns, 3) joints of the left sleeve."""
    rotations = Rotation.identity(BONE_COUNT).as_quat()
    for bone, angles in (("leftUpperArm", upper), ("leftLowerArm", lower)):
        rotations[BONE[bone]] = Rotation.from_euler("xyz", angles, degrees=True).as_quat()
    pose = Pose(*in_world(REFERENCE.offsets, REFERENCE.rest[HIPS], rotations), BLANK_FACE)
    springs = Springs(CHARACTERS["hana"].load_skin().springs, 0.0, pose)
    for tick in range(1, 121):
        springs.follow(tick / 60, pose)
    names = [joint.name for joint in springs.rig.joints]
    grid = [[names.index(f"leftSleeve{row}{each}") for each in "ABCDEF"] for row in range(5)]
    return springs, pose, springs.pose().extra[grid, :3]


@pytest.mark.parametrize("arm", ARMS)
def test_a_pocket_hangs_below_the_arm_without_stretching(arm):
    _, _, sleeve = hanging(*ARMS[arm])
    assert (sleeve[0, :, 1] - sleeve[-1, :, 1]).min() > 0.7 * HANA.sleeve_drop
    lengths = np.linalg.norm(np.diff(sleeve, axis=0), axis=2).sum(axis=0)
    assert lengths.max() < 1.08 * HANA.sleeve_drop


def test_the_cuff_slips_toward_the_elbow_of_a_raised_forearm():
    def from_elbow(*arm):
        _, pose, sleeve = hanging(*arm)
        return np.linalg.norm(sleeve[0, -1] - pose.positions[BONE["leftLowerArm"]])

    assert from_elbow((-90, 0, 0), (0, -90, 0)) < 0.5 * from_elbow(*ARMS["level"])


def test_cloth_at_rest_does_not_shiver_between_ticks():
    springs, pose, _ = hanging((0, 0, -78), (0, -10, 0))
    places = [(springs.follow(2 + n / 144, pose), springs.pose().extra[:, :3])[1] for n in range(9)]
    assert np.ptp(places, axis=0).max() < 3e-4
