import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from importing.gltf_files import animated
from importing.performer import along_bones, assert_performs, bvh, pose
from importing.rigs import HANDY, PLAIN, RIGS, as_rig, bones_of, build, renamed
from shosa import ShosaError
from shosa.formats.clips import load_clip
from shosa.motion.capture import Rig
from shosa.motion.humanoid import REQUIRED, find_humanoid


def found(rig, **given):
    return {bone: rig.names[joint] for bone, joint in find_humanoid(rig, given).items()}


@pytest.mark.parametrize("name", RIGS)
def test_every_bone_of_a_well_known_rig_is_found(name):
    assert found(as_rig(RIGS[name])) == bones_of(RIGS[name])


@pytest.mark.parametrize("name", RIGS)
def test_motion_on_a_well_known_rig_comes_through_with_any_joint_axes(name, tmp_path):
    axes = list(Rotation.random(len(RIGS[name]), rng=1))
    assert_performs(load_clip(animated(RIGS[name], axes=axes).save(tmp_path / "clip.glb")))


@pytest.mark.parametrize("name", ["Unreal", "Rigify", "Biped", "SMPL", "Xsens", "MikuMikuDance"])
@pytest.mark.parametrize("seed", range(3))
def test_limbs_are_found_with_no_names_however_the_body_is_turned_and_sized(name, seed):
    joints = renamed(RIGS[name], lambda index, _: f"j{index}")
    rig = as_rig(joints)
    rest = Rotation.random(rng=seed).apply(rig.rest) * 100.0 ** (seed - 1)
    bones, wanted = find_humanoid(Rig(rig.names, rig.parents, rest)), bones_of(joints)
    for bone in REQUIRED[1:]:
        assert np.allclose(rest[bones[bone]], rest[rig.names.index(wanted[bone])]), bone


def test_a_rig_with_neither_names_nor_a_rest_pose_is_told_by_its_motion(load):
    joints = renamed(PLAIN, lambda index, _: f"j{index}")
    assert_performs(load(bvh(joints, axes=along_bones(joints))))


def test_sides_that_are_named_the_wrong_way_round_go_by_the_toes(load):
    swaps = {"Left": "Right", "Right": "Left"}
    joints = renamed(HANDY, lambda _, name: re.sub("Left|Right", lambda m: swaps[m[0]], name))
    assert_performs(load(bvh(joints)))


def test_feet_tucked_back_in_the_rest_pose_do_not_exchange_the_sides():
    legs = {"UpperLeg": ("X", -40), "LowerLeg": ("X", 90), "Foot": ("X", 90)}
    tucked = pose(1, **{side + b: turn for side in ("left", "right") for b, turn in legs.items()})
    rig = as_rig(RIGS["VRM"])
    assert found(Rig(rig.names, rig.parents, tucked.positions[0])) == bones_of(RIGS["VRM"])


def test_a_mapping_overrides_names_and_can_leave_a_bone_out():
    bones = found(as_rig(RIGS["Mixamo"]), head="neck", leftToes="")
    assert bones["head"] == "mixamorig:Neck" and "leftToes" not in bones
    assert len(set(bones.values())) == len(bones)


def test_an_unknown_rig_lists_the_missing_bones_and_the_way_out():
    joints = build(
        "Hips=hips Spine=spine Head=head\nHips *UpLeg=*UpperLeg *Leg=*LowerLeg *Foot=*Foot"
    )
    with pytest.raises(ShosaError, match=r"not found: leftUpperArm, .*rightHand\. .*--mapping"):
        find_humanoid(as_rig(joints))


def test_a_mapping_that_names_no_joint_lists_those_there_are():
    with pytest.raises(ShosaError, match="'Skull' for head, but the joints are: Hips, Spine,"):
        found(as_rig(PLAIN), head="Skull")


@pytest.mark.parametrize("rename", [lambda _, name: name, lambda index, _: f"j{index}"])
def test_a_quadruped_is_refused(rename):
    def on_all_fours(joint):
        x, y, z = joint.rest
        if y < 0.9:
            return joint._replace(rest=np.array([x, y * 0.6, z]))
        hanging = max(abs(x) - 0.15, 0)
        return joint._replace(
            rest=np.array([np.clip(x, -0.1, 0.1), 0.55 - hanging, 1.5 * (y - 0.92)])
        )

    with pytest.raises(ShosaError, match=r"four legs.*leftUpperArm"):
        find_humanoid(as_rig(renamed([on_all_fours(joint) for joint in PLAIN], rename)))


def test_any_tree_of_joints_is_either_mapped_one_to_one_or_refused():
    random, names = np.random.default_rng(0), [joint.name for joint in HANDY]
    refusals = 0
    for _ in range(150):
        count = int(random.integers(0, len(names)))
        parents = tuple(int(random.integers(max(j - 4, -1), j)) for j in range(count))
        rest = random.normal(size=(count, 3)).round(int(random.integers(2)))
        try:
            bones = find_humanoid(Rig(tuple(random.permutation(names)[:count]), parents, rest))
        except ShosaError:
            refusals += 1
        else:
            assert set(REQUIRED) <= set(bones) and len(set(bones.values())) == len(bones)
    assert 0 < refusals < 150
