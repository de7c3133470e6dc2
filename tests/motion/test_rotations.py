import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from shosa.motion import channels, quat, vec
from shosa.motion.angles import from_rotation, to_rotation
from shosa.motion.kinematics import forward
from shosa.motion.skeleton import BONE, BONES, MIRRORED, PARENTS, REFERENCE

TURNS = Rotation.random(20, rng=1)
VECTORS = np.random.default_rng(2).normal(size=(20, 3))


def same(q, rotation):
    return (Rotation.from_quat(q) * rotation.inv()).magnitude() < 1e-7


def test_quaternions_compose_invert_and_rotate_as_scipy_does():
    for a, b, v in zip(TURNS, TURNS[::-1], VECTORS, strict=True):
        assert same(quat.mul(a.as_quat(), b.as_quat()), a * b)
        assert same(quat.inverse(a.as_quat()), a.inv())
        assert quat.rotate(a.as_quat(), v) == pytest.approx(a.apply(v))


def test_exp_is_the_rotation_vector_even_at_zero_and_past_a_half_turn():
    for v in (*VECTORS, np.zeros(3), np.array([0, 5.0, 0])):
        assert quat.exp(v) == pytest.approx(Rotation.from_rotvec(v).as_quat())


def test_between_is_the_shortest_turn():
    for a, b in zip(VECTORS[:10], VECTORS[10:], strict=True):
        assert same(quat.between(vec.unit(a), vec.unit(b)), Rotation.align_vectors(b, a)[0])


def test_opposite_and_zero_vectors_give_finite_answers():
    assert quat.between((1.0, 0.0, 0.0), (-1.0, 0.0, 0.0)) == pytest.approx(quat.IDENTITY)
    assert vec.unit((0.0, 0.0, 0.0)) == (0, 0, 0)


@pytest.mark.parametrize(("bone", "length"), [("spine", (0, 1, 0)), ("leftHand", (1, 0, 0))])
def test_angles_are_a_twist_about_the_bone_and_then_a_swing(bone, length):
    for angles in VECTORS * 0.8:
        twist = angles * length
        expected = Rotation.from_rotvec(angles - twist) * Rotation.from_rotvec(twist)
        assert same(to_rotation(BONE[bone], *angles), expected)
        for sign in (1, -1):
            assert from_rotation(BONE[bone], sign * expected.as_quat()) == pytest.approx(angles)


def placed(rotations):
    positions, orientations = REFERENCE.rest.copy(), rotations.copy()
    forward(REFERENCE.offsets, rotations, 1, len(BONES), positions, orientations)
    return positions


def test_forward_kinematics_agrees_with_chained_matrices():
    local = Rotation.random(len(BONES), rng=3)
    world = np.tile(np.eye(4), (len(BONES), 1, 1))
    world[:, :3, :3], world[:, :3, 3] = local.as_matrix(), REFERENCE.offsets
    for bone in range(1, len(BONES)):
        world[bone] = world[PARENTS[bone]] @ world[bone]
    assert placed(local.as_quat()) == pytest.approx(world[:, :3, 3])


def test_a_mirrored_row_places_the_mirror_image():
    def joints(row):
        angles = row[: channels.ANGLES].reshape(-1, 3)
        return placed(np.array([to_rotation(bone, *each) for bone, each in enumerate(angles)]))

    row = np.random.default_rng(4).uniform(-1, 1, channels.COUNT)
    assert joints(channels.mirrored(row)) == pytest.approx(joints(row)[MIRRORED] * (-1, 1, 1))
    assert np.array_equal(channels.mirrored(channels.mirrored(row)), row)
