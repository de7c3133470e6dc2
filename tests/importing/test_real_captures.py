"""A sample of public captures. `benchmarks/reading.py` goes through them all."""

import numpy as np
import pytest

from shosa import ShosaError
from shosa.formats.clips import load_clip, read_capture, read_motion
from shosa.formats.mapping import Overrides
from shosa.motion.angles import from_rotation
from shosa.motion.skeleton import BONE, FOOT, HAND, HEAD, HIPS, REFERENCE, TOES

SAMPLE = {  # with the frame where each begins
    "mocap/cmu/02_01.bvh": 1,
    "mocap/cmu/09_03-daz.bvh": 5,
    "mocap/cmu-asf/16/16_15.amc": 0,
    "mocap/dialects/blender_walk01.bvh": 0,
    "mocap/dialects/xsens_test2.bvh": 0,
    "mocap/dialects/zup_zombie.bvh": 0,
    "mocap/styles-accad/Male1_B3_Walk.bvh": 0,
    "mocap/styles-bandai/dataset-1/dataset-1_bye_normal_001.bvh": 0,
    "characters/khronos/CesiumMan.glb": 0,
    "characters/vrm/idle_loop.vrma": 0,
}


@pytest.mark.parametrize("name", SAMPLE)
def test_a_capture_stands_untwisted_on_the_floor_and_points_as_its_source(captures, name):
    found, source = read_motion(captures / name, None, Overrides()), read_capture(captures / name)
    clip, positions = found.clip, found.clip.in_world()[0]
    assert clip.first == SAMPLE[name]
    theirs = source.positions[..., [0, 2, 1]] * (1, 1, -1) if "zup" in name else source.positions
    for side in ("left", "right"):
        for chain in (("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")):
            ours = np.diff(positions[:, [BONE[side + bone] for bone in chain]], axis=1)
            wanted = np.diff(theirs[[found.joints[side + b] for b in chain]], axis=0).swapaxes(0, 1)
            cosines = np.vecdot(ours, wanted) / np.linalg.norm([ours, wanted], axis=-1).prod(axis=0)
            assert np.percentile(cosines, 5, axis=0).min() > np.cos(np.radians(3))
    soles = positions[clip.first :, [*FOOT, *TOES], 1] - REFERENCE.rest[[*FOOT, *TOES], 1]
    assert -0.005 < soles.min() < 0.01
    assert np.median(positions[:, HEAD, 1] - positions[:, HIPS, 1]) > 0.45
    for bone in (*HAND, *FOOT, BONE["spine"], HEAD):
        angles = [from_rotation(bone, tuple(turn)) for turn in clip.rotations[:, bone]]
        assert np.abs(np.median(angles, axis=0)).max() < np.radians(45)


def test_the_same_take_as_amc_and_as_bvh_agrees_at_hips_and_ankles(captures):
    amc = read_capture(captures / "mocap/cmu-asf/16/16_01.amc")
    bvh = read_capture(captures / "mocap/cmu/16_01.bvh")
    for name in ("lfemur", "lfoot", "rfoot"):
        ours, theirs = (each.positions[each.rig.names.index(name)] for each in (amc, bvh))
        assert np.abs(ours - theirs).max() < 0.001


def test_a_wrong_frame_rate_is_noticed(captures):
    assert "about 120 frames" in load_clip(captures / "mocap/cmu/16_01.bvh").warnings[0]


def test_a_performer_who_lies_down_throughout_stays_down(captures):
    assert load_clip(captures / "mocap/styles-accad/Male1_A9_LieDown.bvh").hips[:, 1].max() < 0.25


def test_a_rig_saved_in_mid_jump_keeps_its_sides_and_uses_its_bind_pose(captures):
    found = read_motion(captures / "characters/gdquest-mannequiny.glb", "idle", Overrides())
    assert (found.rig.names[found.joints["leftFoot"]], found.rest) == ("foot.l", "file")


def test_a_fox_is_refused(captures):
    with pytest.raises(ShosaError, match="four legs"):
        load_clip(captures / "characters/khronos/Fox.glb")
