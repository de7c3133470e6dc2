import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from shosa.anim.base_pose import BASE_POSE
from shosa.ik.legs import plant_feet
from shosa.motion.jit import records
from shosa.motion.kinematics import forward
from shosa.motion.skeleton import FOOT, LOWER_LEG, REFERENCE, TOES, UPPER_LEG, Skeleton

LEGS = slice(1, 9)


def plant(hips, tilt=(0, 0, 0), skeleton=REFERENCE, toes=0.0, sign=1, give=0.0):
    """Solve legs whose feet lie flat where the T-pose has them."""
    base_pose = records(1, BASE_POSE)[0]
    base_pose.ankles, base_pose.feet, base_pose.toes = skeleton.rest[[*FOOT]], (0, 0, 0, 1), toes
    base_pose.give = give
    rotations, positions, orientations = np.zeros((55, 4)), np.zeros((55, 3)), np.zeros((55, 4))
    positions[0], orientations[0] = hips, sign * Rotation.from_rotvec(tilt).as_quat()
    plant_feet(skeleton.offsets, base_pose, rotations, positions, orientations)
    return rotations, positions, orientations


def knee_bends(positions):
    thighs = positions[[*LOWER_LEG]] - positions[[*UPPER_LEG]]
    shins = positions[[*FOOT]] - positions[[*LOWER_LEG]]
    return np.degrees(np.arctan2(np.cross(thighs, shins)[:, 0], (thighs * shins).sum(axis=1)))


def test_give_lets_a_knee_straighten_more_gently_and_leaves_the_feet_in_place():
    rising, peaks = REFERENCE.rest[0] + np.outer(np.arange(-0.08, 0.08, 5e-4), (0, 1, 0)), []
    for give in (0.0, 0.03):
        poses = [plant(hips, give=give)[1] for hips in rising]
        assert max(abs(p[[*FOOT]] - REFERENCE.rest[[*FOOT]]).max() for p in poses) < 1e-9
        peaks.append(abs(np.diff([knee_bends(p)[0] for p in poses], 2)).max())
    assert peaks[1] < peaks[0] / 10


def crooked():
    rest = REFERENCE.rest * 1.07
    rest[[*LOWER_LEG]] += (0.01, 0.02, 0.015), (-0.01, 0.02, 0.015)
    return Skeleton(rest)


@pytest.mark.parametrize("skeleton", [REFERENCE, crooked()])
def test_ankles_and_toes_stay_put_wherever_the_hips_go(skeleton):
    rng = np.random.default_rng(0)
    for _ in range(60):
        hips = skeleton.rest[0] + rng.uniform(-0.12, 0.12, 3)
        _, positions, _ = plant(hips, rng.uniform(-0.8, 0.8, 3) * (1, 0.5, 0.2), skeleton)
        assert positions[[*FOOT, *TOES]] == pytest.approx(skeleton.rest[[*FOOT, *TOES]], abs=1e-9)


def test_the_local_rotations_give_the_same_legs_by_forward_kinematics():
    rotations, positions, orientations = plant((0.05, 0.85, -0.06), (0.7, 0.2, 0.05), toes=0.3)
    placed, turned = positions.copy(), orientations.copy()
    placed[LEGS] = turned[LEGS] = 0
    forward(REFERENCE.offsets, rotations, LEGS.start, LEGS.stop, placed, turned)
    assert placed == pytest.approx(positions)
    assert turned == pytest.approx(orientations)
    assert Rotation.from_quat(rotations[TOES[0]]).as_rotvec() == pytest.approx([-0.3, 0, 0])


def test_knees_are_hinges_that_bend_by_the_law_of_cosines():
    rotations, positions, _ = plant((0, 0.82, 0))
    assert positions[0, 1] == 0.82
    assert knee_bends(positions) == pytest.approx(np.degrees(2 * np.arccos(0.7 / 0.8)))
    assert rotations[[*LOWER_LEG], 1:3] == pytest.approx(0)


def test_hips_out_of_reach_come_straight_down_and_the_knees_do_not_lock():
    _, positions, _ = plant((0.08, 1.2, -0.08))
    assert positions[0] == pytest.approx([0.08, 0.12 + np.sqrt(0.8**2 - 2 * 0.08**2), -0.08], 2e-3)
    assert knee_bends(positions) == pytest.approx(5, abs=1.2)


def test_either_sign_of_the_pelvis_quaternion_gives_the_same_legs():
    poses = [plant((0, 0.85, 0), (0.1, 0.5, 0), sign=sign)[1] for sign in (1, -1)]
    assert poses[0] == pytest.approx(poses[1])


def test_knees_have_no_jolt_as_the_hips_pass_the_limit_of_reach():
    def largest_acceleration_step(count):
        path = [
            ((0.05 * u, 0.917 + 0.005 * u, 0), (0, 0, 0.01 * u)) for u in np.linspace(-1, 1, count)
        ]
        bends = np.array([knee_bends(plant(*pose)[1]) for pose in path])
        return np.abs(np.diff(bends, 3, axis=0)).max() * count**2

    assert largest_acceleration_step(800) / largest_acceleration_step(200) < 0.35  # C1 gives 1
