import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from export.programs import assimp
from export.tumble import FRAMES, joints, tumble
from shosa.formats.bvh_writer import euler_curves, write_bvh
from shosa.motion.skeleton import BONES, PARENTS, REFERENCE


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("bvh") / "tumble.bvh"
    with path.open("wb") as file:
        write_bvh(file, REFERENCE, *tumble(), 1 / 30)
    return path


def test_assimp_finds_every_joint_within_a_millimetre(path):
    imported = assimp(path)
    errors = imported.joints() / 100 - joints(REFERENCE, *tumble())
    assert np.linalg.norm(errors, axis=-1).max() < 0.001
    assert imported.seconds == pytest.approx((FRAMES - 1) / 30)


def test_every_bone_is_named_and_every_leaf_has_an_end_site(path):
    text = path.read_text()
    assert sorted(re.findall(r"(?:ROOT|JOINT) (\w+)", text)) == sorted(BONES)
    assert text.count("End Site") == len(set(range(len(BONES))) - set(PARENTS))


def test_a_full_turn_is_360_degrees_and_no_angle_jumps(path):
    lines = path.read_text().splitlines()
    table = np.loadtxt(lines[lines.index("MOTION") + 3 :])
    channels = next(line for line in lines if "CHANNELS 6" in line).split()[2:]
    assert table[:, channels.index("Yrotation")] == pytest.approx(np.linspace(0, 360, FRAMES))
    assert np.abs(np.diff(table[:, 3:], axis=0)).max() < 30


@pytest.mark.parametrize("axis", range(3))
def test_a_wobbling_hinge_passes_90_degrees_with_no_swing(axis):
    swing = Rotation.from_rotvec(np.outer(np.linspace(0, 2.6, 100), np.eye(3)[axis]))
    turns = swing * Rotation.from_rotvec((0.01, 0.01, 0.01))
    order, angles = euler_curves(turns)
    assert np.abs(np.diff(angles, axis=0)).max() < 0.03
    assert (Rotation.from_euler(order, angles) * turns.inv()).magnitude().max() < 1e-9


def test_a_joint_that_meets_gimbal_lock_in_every_order_stays_continuous():
    circle = np.linspace(0, 2 * np.pi, 90)
    turns = Rotation.from_rotvec(np.vstack([np.outer(circle, axis) for axis in np.eye(3)]))
    order, angles = euler_curves(turns)
    assert np.abs(np.diff(angles, axis=0)).max() < 0.08
    assert (Rotation.from_euler(order, angles) * turns.inv()).magnitude().max() < 1e-9
