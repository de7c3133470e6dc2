"""Rigs with wrong names, controls or spare armatures, and takes that move something else."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from importing.gltf_files import animated
from importing.performer import FRAMES, assert_performs, bvh, pose
from importing.rigs import PLAIN, RIGS, as_rig, bones_of, build, renamed
from shosa.formats.clips import load_clip, takes_of
from shosa.motion.humanoid import REQUIRED, find_humanoid

# Rigify's controls, as Blender exports them: the deforming limbs hang from the controls.
CONTROLLED = build(
    """
rig! root! DEF-spine=hips DEF-spine.001=spine DEF-spine.002=chest DEF-spine.003=upperChest
DEF-spine.003 DEF-spine.004=neck DEF-spine.005~neck DEF-spine.006=head
rig torso@hips hips@spine
torso chest@spine spine_fk@chest neck@neck head@neck
torso ORG-spine@hips thigh_fk.*@*UpperLeg shin_fk.*@hips foot_fk.*@hips
ORG-spine DEF-thigh.*=*UpperLeg DEF-shin.*=*LowerLeg DEF-foot.*=*Foot DEF-toe.*=*Toes
spine_fk ORG-spine.003@upperChest shoulder.*@upperChest
ORG-spine.003 ORG-shoulder.*@*Shoulder DEF-shoulder.*=*Shoulder
ORG-shoulder.* DEF-upper_arm.*=*UpperArm DEF-forearm.*=*LowerArm DEF-hand.*=*Hand""",
    "LR",
)
TIMES = np.arange(FRAMES) / 30


def wanted(joints):
    names = [joint.name for joint in joints]
    return {bone: names.index(name) for bone, name in bones_of(joints).items()}


@pytest.mark.parametrize("name", ["Mixamo", "Unreal", "Rigify with loose limbs", "SMPL", "Kinect"])
def test_any_one_joint_may_be_misspelt_or_renamed(name):
    joints, luck = RIGS[name], np.random.default_rng(0)
    for index, joint in enumerate(joints):
        at = int(luck.integers(len(joint.name)))
        for odd in ("Bone.001", joint.name[: at + 1] + joint.name[at:]):
            rig = as_rig([*joints[:index], joint._replace(name=odd), *joints[index + 1 :]])
            found, right = find_humanoid(rig), wanted(joints)
            bones = right if joint.is_bone else REQUIRED  # a nameless marker may pass for a bone
            assert {b: found.get(b) for b in bones} == {b: right[b] for b in bones}, (
                joint.name,
                odd,
            )


@pytest.mark.parametrize(
    "names",
    [
        {"LeftUpLeg": "LeftUppLeg", "RightUpLeg": "RightUppLeg"},
        {"LeftArm": "Bone.001", "RightArm": "Bone.002"},
        {"LeftArm": "LeftForeArm", "LeftForeArm": "LeftArm"},
        {"RightLeg": "LeftLeg"},
        {"RightFoot": "RightHand"},
    ],
)
def test_the_shape_overrules_names_that_give_a_body_odd_proportions(names):
    joints = renamed(PLAIN, lambda _, name: names.get(name, name))
    assert find_humanoid(as_rig(joints)) == wanted(PLAIN)


def test_a_mapping_that_gives_odd_proportions_is_obeyed_with_a_warning(load):
    assert not load(bvh(PLAIN)).warnings
    (warning,) = load(
        bvh(PLAIN), mapping='[bones]\nleftLowerArm = "LeftArm"\nleftUpperArm = "LeftShoulder"'
    ).warnings
    assert "proportions are odd: leftUpperArm (LeftShoulder) and" in warning


def test_rigifys_controls_are_passed_over_in_a_file_with_no_mesh(load):
    assert find_humanoid(as_rig(CONTROLLED)) == wanted(CONTROLLED)
    assert_performs(load(bvh(CONTROLLED)))


def with_skin(gltf, joints, weighted=()):
    """A skin on these nodes, with a vertex on each of the `weighted`."""
    skin = gltf.add("skins", joints=list(joints))
    if weighted:
        attributes = {
            "JOINTS_0": gltf.accessor([(joints.index(each), 0, 0, 0) for each in weighted]),
            "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * len(weighted)),
        }
        mesh = gltf.add("meshes", primitives=[{"attributes": attributes}])
        gltf.add("nodes", name="body", mesh=mesh, skin=skin)


def test_skin_weights_tell_the_body_from_its_controls(tmp_path):
    gltf = animated(renamed(CONTROLLED, lambda _, name: name.replace("DEF-", "skin_")))
    weighted = [n for n, joint in enumerate(CONTROLLED) if joint.name.startswith("DEF-")]
    with_skin(gltf, range(len(CONTROLLED)), weighted)
    assert_performs(load_clip(gltf.save(tmp_path / "clip.glb")))


def test_the_armature_that_the_take_moves_is_the_body(tmp_path):
    spare, count = RIGS["VRM"], len(RIGS["VRM"])
    used = [joint._replace(parent=joint.parent + count * (joint.parent >= 0)) for joint in PLAIN]
    gltf = animated([*spare, *used])
    channels = gltf.root["animations"][0]["channels"]
    channels[:] = [each for each in channels if each["target"]["node"] >= count]
    with_skin(gltf, range(count))
    with_skin(gltf, range(count, count + len(used)))
    assert_performs(load_clip(gltf.save(tmp_path / "clip.glb")))


def test_the_default_take_is_the_first_that_moves_the_body(tmp_path):
    gltf = animated(PLAIN)
    turning = Rotation.from_euler("y", TIMES[:, None]).as_quat()
    gltf.animate("camera")
    gltf.key(gltf.add("nodes", name="Camera"), "rotation", TIMES, turning)
    gltf.animate("pose")
    gltf.key(1, "rotation", TIMES, pose(FRAMES).orientations[:, 0])
    gltf.root["animations"].reverse()
    path = gltf.save(tmp_path / "takes.glb")
    assert takes_of(path) == ["take", "pose", "camera"]
    assert_performs(load_clip(path))
    assert load_clip(path, take="camera").warnings == ("the take 'camera' does not move the body",)
    assert not load_clip(path, take="pose").warnings
