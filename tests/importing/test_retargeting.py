from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from importing.performer import (
    PERFORMANCE,
    Z_UP,
    along_bones,
    assert_performs,
    bvh,
    perform,
    pose,
    resting,
)
from importing.rigs import HANDY, PLAIN, renamed
from shosa import ShosaError
from shosa.formats.clips import load_clip
from shosa.formats.mapping import find_mapping, read_mapping
from shosa.motion.angles import from_rotation
from shosa.motion.skeleton import BONE, FOOT, LOWER_ARM, LOWER_LEG, REFERENCE, TOES, Skeleton

CLEAN = bvh(PLAIN)


def degrees(clip, bone):
    return np.degrees([from_rotation(bone, tuple(turn)) for turn in clip.rotations[:, bone]])


@pytest.mark.parametrize("unit", [1, 0.01, 0.0254, 0.0564])
@pytest.mark.parametrize("rest_too", [False, True])
def test_z_up_and_any_unit_are_detected(load, unit, rest_too):
    axes = [Z_UP.inv()] * len(PLAIN) if rest_too else None
    assert_performs(load(bvh(PLAIN, world=Z_UP, unit=unit, axes=axes)))


def test_a_body_that_lies_all_the_time_is_not_stood_up(load):
    lying = pose(5, (0, 0.1, 0.9), hips=("X", 90))  # along Z, with its feet at z = 0
    assert load(bvh(PLAIN, lying)).in_world()[0][..., 1].max() < 0.3


@pytest.mark.parametrize("joints", [PLAIN, HANDY], ids=["no fingers", "fingers"])
@pytest.mark.parametrize("drop", [45, 90, None], ids=["A-pose", "arms down", "no pose"])
def test_the_rest_pose_makes_no_difference(load, joints, drop):
    axes = along_bones(joints) if drop is None else resting(joints, drop)
    assert_performs(load(bvh(joints, axes=axes)))


def test_with_arbitrary_joint_axes_the_straightest_frames_are_neutral(load):
    axes = along_bones(HANDY)
    axes[:7] = Rotation.random(7, rng=0)  # the trunk and head
    assert_performs(load(bvh(HANDY, axes=axes)), metres=0.06, degrees=8)


def test_a_t_pose_in_front_calibrates_any_axes_and_is_marked(load):
    whole = PERFORMANCE.after(pose(1))
    clip = load(bvh(PLAIN, whole, axes=list(Rotation.random(len(PLAIN), rng=0))))
    assert clip.first == 1
    assert_performs(clip, whole)


def test_a_performance_that_begins_with_arms_out_keeps_its_first_frame(load):
    lowering = np.linspace(0, 70, 24)
    arms = {"leftUpperArm": ("Z", -lowering), "rightUpperArm": ("Z", lowering)}
    assert load(bvh(PLAIN, pose(24, **arms))).first == 0


def test_a_joint_bent_across_its_axis_becomes_a_hinge(load):
    bend = np.linspace(50, 120, 24)
    askew = perform(leftLowerArm=("XY", 50, -bend), rightLowerLeg=("YX", 30, bend))
    clip = load(bvh(PLAIN, askew))
    elbow, knee = degrees(clip, LOWER_ARM[0]), degrees(clip, LOWER_LEG[1])
    assert np.allclose(elbow[:, 1], -bend, atol=1) and np.allclose(knee[:, 0], bend, atol=1)
    assert np.abs(elbow[:, 2]).max() < 1 and np.abs(knee[:, 1:]).max() < 1
    assert np.abs(clip.in_world()[0] - askew.positions)[:, BONE["leftHand"]].max() < 0.01


def test_an_elbow_that_passes_through_straight_does_not_flip_the_arm(load):
    through = perform(60, leftLowerArm=("YZ", np.linspace(-60, 15, 60), 3), leftUpperArm=("Z", -70))
    twists = degrees(load(bvh(PLAIN, through)), BONE["leftUpperArm"])[:, 0]
    assert np.abs(twists).max() < 15 and np.abs(np.diff(twists)).max() < 3


def test_the_twist_of_a_hand_is_shared_with_its_forearm(load):
    clip = load(bvh(PLAIN, perform(leftHand=("X", 80))))
    for bone in ("leftLowerArm", "leftHand"):
        assert np.allclose(degrees(clip, BONE[bone])[:, 0], 40, atol=0.5)


def test_bones_that_the_source_lacks_stay_at_rest_and_are_told(load):
    bare, handy, finger = load(CLEAN), load(bvh(HANDY)), "leftIndexProximal"
    assert finger in handy.bones - bare.bones and len(bare.bones) == 22
    assert (bare.rotations[:, BONE[finger]] == (0, 0, 0, 1)).all()


@pytest.mark.parametrize("height", [-0.92, 0.3])
def test_the_floor_is_put_at_zero(load, height):
    raised = PERFORMANCE._replace(positions=PERFORMANCE.positions + np.array([0, height, 0]))
    assert_performs(load(bvh(PLAIN, raised)))


def test_a_planted_foot_stays_still_on_a_body_of_other_proportions(tmp_path):
    bend = np.linspace(0, 40, 60)
    legs = {"UpperLeg": ("X", -bend), "LowerLeg": ("X", 2 * bend), "Foot": ("X", -bend)}
    squat = pose(60, **{side + b: turn for side in ("left", "right") for b, turn in legs.items()})
    squat.positions[:] -= squat.positions[:, FOOT[:1]] - REFERENCE.rest[FOOT[0]]
    (tmp_path / "a.bvh").write_text(bvh(PLAIN, squat))
    rest = REFERENCE.rest * 0.7
    rest[LOWER_LEG, 1] += 0.03  # copied angles alone would slide the feet by 4 cm
    toes = load_clip(tmp_path / "a.bvh", skeleton=Skeleton(rest)).in_world()[0][:, TOES]
    assert np.ptp(toes[..., ::2], axis=0).max() < 0.003
    assert np.abs(toes[..., 1] - rest[TOES[0], 1]).max() < 0.003


def test_a_jump_that_falls_too_slowly_suggests_the_true_rate(load):
    times = np.linspace(-0.5, 0.5, 121)
    hips = REFERENCE.rest[0] + np.outer(np.maximum(0.4 - 9.81 / 2 * times**2, 0), (0, 1, 0))
    jump = pose(121, hips)
    assert "about 120 frames a second, not 30" in load(bvh(PLAIN, jump)).warnings[0]
    clip = load(bvh(PLAIN, jump), mapping="fps = 120")
    assert not clip.warnings and np.allclose(clip.hips, hips, atol=0.003)


def test_hips_that_face_away_from_the_legs_are_reported(load):
    wrung = perform(leftUpperLeg=("Y", 120), rightUpperLeg=("Y", 120))
    assert "hips face away" in load(bvh(PLAIN, wrung)).warnings[0]


def test_a_floor_that_drifts_is_levelled_but_a_step_up_is_kept(load):
    for rise, until, kept in ((0.1, 240, 0.0), (0.5, 70, 0.5)):
        heights = np.interp(np.arange(300), (60, until), (0, rise))
        clip = load(bvh(PLAIN, pose(300, REFERENCE.rest[0] + np.outer(heights, (0, 1, 0)))))
        assert clip.hips[-1, 1] - clip.hips[0, 1] == pytest.approx(kept, abs=0.01)


def test_a_mapping_overrides_the_up_axis_the_scale_and_the_start(load):
    clip = load(CLEAN, mapping="up = '-y'\nfirst = 3")
    assert clip.first == 3 and (np.diff(clip.in_world()[0][5, [BONE["head"], FOOT[0]], 1]) > 1)
    assert np.allclose(load(CLEAN, mapping="scale = 0.02").hips[0, ::2], (0.8, -1.4), atol=0.005)


def test_a_mapping_chooses_the_neutral_pose(load):
    bowed = bvh(PLAIN, perform(head=("X", 20)))
    assert degrees(load(bowed), BONE["head"])[0, 0] == pytest.approx(20, abs=0.1)
    assert abs(degrees(load(bowed, mapping="rest = 'first-frame'"), BONE["head"])[0, 0]) < 0.1


def test_a_mapping_mends_misleading_names(load):
    swaps = {"Head": "Spine1", "Spine1": "Head"}
    text = bvh(renamed(PLAIN, lambda _, name: swaps.get(name, name)))
    assert_performs(load(text, mapping="[bones]\nhead = 'Spine1'"))


def test_a_files_own_mapping_comes_before_its_folders(tmp_path):
    assert find_mapping(tmp_path / "a.bvh") is None
    for name in ("mapping.toml", "a.mapping.toml"):
        (tmp_path / name).touch()
        assert find_mapping(tmp_path / "a.bvh") == tmp_path / name


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ("up = 'north'", "line 2, up: unknown word"),
        ("scale = 0", "line 2, scale"),
        ("[bones]\nleftArm = 'a'", "line 3, bones.leftArm: unknown bone"),
        ("[bones]\nhead = 'a'\nneck = 'a'", "line 4, bones.neck: 'a' is head already"),
        ("[bones]\nhead = 'Skull'", r"clip.bvh \(with .*mapping.toml\): .*'Skull'"),
        ("first = 24", "the last frame is 23"),
    ],
)
def test_a_faulty_mapping_gives_its_place(load, mapping, cause):
    with pytest.raises(ShosaError, match=cause):
        load(CLEAN, mapping=mapping)


def test_a_mapping_of_format_1_is_still_read():
    path = Path(__file__).with_name("mapping_format_1.toml")
    given = read_mapping(path)
    assert (given.up, given.scale, given.fps, given.rest, given.first) == (
        "z",
        0.01,
        120,
        "file",
        1,
    )
    assert given.bones == {"hips": "Bone.001", "jaw": ""}
    assert given.skeleton == path.with_name("16.asf")
