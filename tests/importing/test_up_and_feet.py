"""Which way is up where the floor is not at zero, and how feet are levelled."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from importing.performer import FRAMES, PERFORMANCE, Z_UP, Performance, along_bones, bvh, pose
from importing.rigs import PLAIN
from shosa.motion.skeleton import FOOT, HEAD, HIPS, TOES

SWAY = 10 * np.sin(np.linspace(0, 2 * np.pi, FRAMES))
ARMS_DOWN = {"leftUpperArm": ("Z", -75), "rightUpperArm": ("Z", 75)}
AHEAD = {"leftUpperArm": ("Y", SWAY - 85), "rightUpperArm": ("Y", SWAY + 85)}


def both(**turns):
    return {side + bone: turn for side in ("left", "right") for bone, turn in turns.items()}


POSTURES = {
    "all fours": {"hips": ("X", 85), **AHEAD}
    | both(UpperLeg=("X", -85), LowerLeg=("X", 90), Foot=("X", 50)),
    "bear crawl": {"hips": ("X", 105), **AHEAD} | both(UpperLeg=("X", -100), LowerLeg=("X", 50)),
    "plank": {"hips": ("X", 72), **AHEAD},
    "prone": {"hips": ("X", 90), **ARMS_DOWN} | both(Foot=("X", 60)),
    "handstand": {"hips": ("X", 180), "leftUpperArm": ("Z", 88), "rightUpperArm": ("Z", -88)}
    | both(Foot=("X", 55)),
    "seated": ARMS_DOWN | both(UpperLeg=("X", -85), LowerLeg=("X", 85)),
    "standing": ARMS_DOWN | {"spine": ("X", SWAY)},
}


def trunk_slope(positions):
    """Degrees from upright, in each frame."""
    trunk = positions[:, HEAD] - positions[:, HIPS]
    return np.degrees(np.arccos(trunk[:, 1] / np.linalg.norm(trunk, axis=1)))


def seen_from(performance, turn, shift=(0, 0, 0)):
    """Only the motion is turned, and not the rest pose."""
    places, turns = (each.reshape(-1, each.shape[-1]) for each in performance)
    turned = (turn * Rotation.from_quat(turns)).as_quat().reshape(FRAMES, -1, 4)
    return Performance(turn.apply(places).reshape(FRAMES, -1, 3) + shift, turned)


@pytest.mark.parametrize("world", [Rotation.identity(), Z_UP])
@pytest.mark.parametrize("heading", [0, 90, 180])
@pytest.mark.parametrize("posture", POSTURES)
def test_a_posture_is_kept_when_the_root_is_relative(load, posture, heading, world):
    turn = Rotation.from_euler("y", heading, degrees=True)
    performance = seen_from(pose(FRAMES, (0, -0.45, 0), **POSTURES[posture]), turn)
    axes = [world.inv()] * len(PLAIN)  # so that the rest pose stands in this world too
    positions = load(bvh(PLAIN, performance, axes=axes, world=world)).in_world()[0]
    assert trunk_slope(positions) == pytest.approx(trunk_slope(performance.positions), abs=3)


@pytest.mark.parametrize("heading", [0, 90, 180])
@pytest.mark.parametrize("posture", ["standing", "seated"])
def test_motion_with_z_up_is_upright_on_a_rest_pose_with_y_up(load, posture, heading):
    turn = Z_UP * Rotation.from_euler("y", heading, degrees=True)
    performance = seen_from(pose(FRAMES, (0, 0, 0), **POSTURES[posture]), turn)
    assert trunk_slope(load(bvh(PLAIN, performance)).in_world()[0]).max() < 15


def test_a_crawl_is_kept_on_a_rig_whose_rest_pose_is_no_pose(load):
    crawl = pose(FRAMES, (0, -0.45, 0), **POSTURES["all fours"])
    positions = load(bvh(PLAIN, crawl, axes=along_bones(PLAIN))).in_world()[0]
    assert trunk_slope(positions).min() > 70


@pytest.mark.parametrize("height", [0.05, 0.9, 1.55])  # the last puts the head at zero
@pytest.mark.parametrize("pitch", [0, 20, -30])
def test_a_clip_in_a_cameras_axes_stands_upright(load, pitch, height):
    camera = Rotation.from_euler("x", 180 + pitch, degrees=True)
    positions = load(bvh(PLAIN, seen_from(PERFORMANCE, camera, (0, height, 4)))).in_world()[0]
    assert trunk_slope(positions) == pytest.approx(trunk_slope(PERFORMANCE.positions), abs=4)


def test_a_foot_is_levelled_less_by_degrees_as_it_rises_onto_its_toes(load):
    def pitch(tilt):
        standing = pose(FRAMES, **POSTURES["standing"], **both(Foot=("X", tilt)))
        positions = load(bvh(PLAIN, standing)).in_world()[0][0]
        _, drop, ahead = positions[TOES[0]] - positions[FOOT[0]]
        return np.degrees(np.arctan2(-drop, ahead))

    pitches = np.array([pitch(tilt) for tilt in range(0, 56, 4)])
    assert pitches[5] == pytest.approx(pitches[0], abs=0.5)
    assert pitches[-1] == pytest.approx(pitches[0] + 52, abs=0.5)
    assert np.abs(np.diff(pitches)).max() < 10
