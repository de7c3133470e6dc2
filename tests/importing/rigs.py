"""Small rigs, named and arranged as various programs make them.

A line is a chain of joints, whose first is already there unless it is a root. `name=bone` is that
bone; `name@bone` only sits where it does, `name~bone` is halfway along it, `name+bone` is just past
it, and `name!` is on the floor. `*` stands for each side, as the rig spells it.
"""

import re
from typing import NamedTuple

import numpy as np

from shosa.motion.capture import Rig
from shosa.motion.skeleton import BONE, BONES, FINGERS, PARENTS, REFERENCE, SIDES


class Joint(NamedTuple):
    name: str
    parent: int
    bone: int  # that it moves with
    rest: np.ndarray
    is_bone: bool


def build(text, sides=("Left", "Right")):
    joints, index = [], {}
    for line in text.strip().splitlines():
        for side, spelt in zip(SIDES, sides, strict=True):
            parent = -1
            for word in line.split():
                name, mark, bone = re.fullmatch(r"([^=@~+!]+)(.?)(.*)", word).groups()
                name, bone = name.replace("*", spelt).replace("␣", " "), bone.replace("*", side)
                if name not in index:
                    index[name], bone = len(joints), BONE.get(bone, 0)
                    joints.append(Joint(name, parent, bone, _place(mark, bone), mark == "="))
                parent = index[name]
    return joints


def _place(mark, bone):
    rest = REFERENCE.rest
    if mark == "~":
        return (rest[bone] + rest[bone + 1]) / 2
    if mark == "+":
        way = np.array([0, 0, 1.0]) if "Toes" in BONES[bone] else rest[bone] - rest[PARENTS[bone]]
        way = np.array([0, 2.5, 0]) if BONES[bone] == "head" else way / np.linalg.norm(way)
        return rest[bone] + way * (0.02 if "Distal" in BONES[bone] else 0.07)
    return np.zeros(3) if mark == "!" else rest[bone]


def fingers(hand, pattern, names, numbers="123"):
    lines = []
    for finger, name in zip(FINGERS, names.split(), strict=True):
        bones = [bone.replace("left", "*") for bone in BONES if bone.startswith("left" + finger)]
        joints = (f"{pattern.format(name, n)}={b}" for n, b in zip(numbers, bones, strict=True))
        lines.append(" ".join([hand, *joints]))
    return "\n" + "\n".join(lines)


def as_rig(joints):
    names, parents, _, rest, _ = zip(*joints, strict=True)
    return Rig(names, parents, np.array(rest))


def bones_of(joints):
    return {BONES[joint.bone]: joint.name for joint in joints if joint.is_bone}


def renamed(joints, rename):
    return [j._replace(name=rename(index, j.name)) for index, j in enumerate(joints)]


_PLAIN = """
Hips=hips Spine=spine Spine1=chest Spine2=upperChest Neck=neck Head=head HeadTop_End+head
Spine2 *Shoulder=*Shoulder *Arm=*UpperArm *ForeArm=*LowerArm *Hand=*Hand
Hips *UpLeg=*UpperLeg *Leg=*LowerLeg *Foot=*Foot *ToeBase=*Toes *Toe_End+*Toes"""
PLAIN = build(_PLAIN + "\n*Hand *Hand_End+*Hand")
HANDY = build(_PLAIN + fingers("*Hand", "*Hand{}{}", "Thumb Index Middle Ring Pinky"))

RIGS = {
    "VRM": [
        Joint(name, int(PARENTS[bone]), bone, REFERENCE.rest[bone], True)
        for bone, name in enumerate(BONES)
    ],
    "Mixamo": renamed(HANDY, lambda _, name: "mixamorig:" + name),
    "Mixamo with no colon": renamed(HANDY, lambda _, name: "mixamorig" + name),
    "capitals": renamed(HANDY, lambda _, name: name.upper()),
    "small letters": renamed(HANDY, lambda _, name: name.lower()),
    "nameless": renamed(HANDY, lambda index, _: f"Bone.{index:03}"),
    "Cyrillic": renamed(HANDY, lambda index, _: f"Кость {index}"),
    "Unreal": build(
        """
root! ik_foot_root! ik_foot_*@*Foot
root ik_hand_root! ik_hand_*@*Hand
root pelvis=hips spine_01=spine spine_02~spine spine_03=chest spine_04~chest spine_05=upperChest
spine_05 neck_01=neck neck_02~neck head=head
spine_05 clavicle_*=*Shoulder upperarm_*=*UpperArm upperarm_twist_01_*~*UpperArm
upperarm_* lowerarm_*=*LowerArm lowerarm_twist_01_*~*LowerArm
lowerarm_* hand_*=*Hand index_metacarpal_*~*Hand
index_metacarpal_* index_01_*=*IndexProximal index_02_*=*IndexIntermediate index_03_*=*IndexDistal
hand_* thumb_01_*=*ThumbMetacarpal thumb_02_*=*ThumbProximal thumb_03_*=*ThumbDistal
pelvis thigh_*=*UpperLeg thigh_twist_01_*~*UpperLeg
thigh_* calf_*=*LowerLeg foot_*=*Foot ball_*=*Toes""",
        "lr",
    ),
    "Rigify": build(
        """
root! DEF-spine=hips DEF-spine.001=spine DEF-spine.002=chest DEF-spine.003=upperChest
DEF-spine.003 DEF-spine.004=neck DEF-spine.005~neck DEF-spine.006=head
DEF-spine.003 DEF-breast.*@upperChest
DEF-spine DEF-pelvis.*@hips
DEF-spine.003 DEF-shoulder.*=*Shoulder DEF-upper_arm.*=*UpperArm DEF-upper_arm.*.001~*UpperArm
DEF-upper_arm.*.001 DEF-forearm.*=*LowerArm DEF-forearm.*.001~*LowerArm DEF-hand.*=*Hand
DEF-spine DEF-thigh.*=*UpperLeg DEF-thigh.*.001~*UpperLeg DEF-shin.*=*LowerLeg
DEF-shin.* DEF-shin.*.001~*LowerLeg DEF-foot.*=*Foot DEF-toe.*=*Toes"""
        + fingers("DEF-hand.*", "DEF-{}.0{}.*", "thumb f_index f_middle f_ring f_pinky"),
        "LR",
    ),
    "Rigify with loose limbs": build(
        """
rig! DEF-spine=hips DEF-spine.001=spine DEF-spine.002=chest DEF-spine.003=upperChest
DEF-spine.003 DEF-spine.004=neck DEF-spine.005~neck DEF-spine.006=head
rig DEF-shoulder.*=*Shoulder
rig DEF-upper_arm.*=*UpperArm DEF-forearm.*=*LowerArm DEF-hand.*=*Hand
rig DEF-thigh.*=*UpperLeg DEF-shin.*=*LowerLeg DEF-foot.*=*Foot DEF-toe.*=*Toes""",
        "LR",
    ),
    "Character Creator": renamed(
        build(
            """
BoneRoot! Hip=hips Pelvis@hips *_Thigh=*UpperLeg *_Calf=*LowerLeg *_KneeShareBone@*LowerLeg
*_Thigh *_ThighTwist01@*UpperLeg *_ThighTwist02~*UpperLeg
*_Calf *_Foot=*Foot *_ToeBaseShareBone@*Toes
*_Foot *_ToeBase=*Toes *_PinkyToe1+*Toes
Hip Waist=spine Spine01=chest Spine02=upperChest NeckTwist01=neck NeckTwist02~neck Head=head
Head FacialBone@head JawRoot=jaw
FacialBone *_Eye=*Eye
Spine02 *_Clavicle=*Shoulder *_Upperarm=*UpperArm *_Forearm=*LowerArm *_Hand=*Hand
*_Forearm *_ElbowShareBone@*LowerArm"""
            + fingers("*_Hand", "*_{}{}", "Thumb Index Mid Ring Pinky"),
            "LR",
        ),
        lambda _, name: "CC_Base_" + name,
    ),
    "Biped": renamed(
        build(
            """
␣@hips Footsteps!
␣ Pelvis=hips Spine=spine Spine1=chest Spine2=upperChest Neck=neck Head=head HeadNub+head
Neck *␣Clavicle=*Shoulder *␣UpperArm=*UpperArm *␣Forearm=*LowerArm *␣Hand=*Hand
Spine *␣Thigh=*UpperLeg *␣Calf=*LowerLeg *␣Foot=*Foot *␣Toe0=*Toes"""
            + fingers("*␣Hand", "*␣Finger{}{}", "0 1 2 3 4", ("", "1", "2")),
            "LR",
        ),
        lambda _, name: f"Bip01 {name}".strip(),
    ),
    "SMPL": build(
        """
m_avg_root! m_avg_Pelvis=hips m_avg_Spine1=spine m_avg_Spine2=chest m_avg_Spine3=upperChest
m_avg_Spine3 m_avg_Neck=neck m_avg_Head=head
m_avg_Pelvis m_avg_*_Hip=*UpperLeg m_avg_*_Knee=*LowerLeg m_avg_*_Ankle=*Foot m_avg_*_Foot=*Toes
m_avg_Spine3 m_avg_*_Collar=*Shoulder m_avg_*_Shoulder=*UpperArm m_avg_*_Elbow=*LowerArm
m_avg_*_Elbow m_avg_*_Wrist=*Hand m_avg_*_Hand+*Hand""",
        "LR",
    ),
    "LaFAN": build(_PLAIN.replace("ToeBase", "Toe").replace(" HeadTop_End+head", "")),
    "100STYLE": build(
        """
Hips=hips Chest=spine Chest2~spine Chest3=chest Chest4=upperChest Neck=neck Head=head
Chest4 *Collar=*Shoulder *Shoulder=*UpperArm *Elbow=*LowerArm *Wrist=*Hand
Hips *Hip=*UpperLeg *Knee=*LowerLeg *Ankle=*Foot *Toe=*Toes"""
    ),
    "Xsens": build(
        """
Reference! Pelvis=hips L5=spine L3~spine T12=chest T8=upperChest Neck=neck Head=head
T8 *Shoulder=*Shoulder *UpperArm=*UpperArm *ForeArm=*LowerArm *Hand=*Hand
Pelvis *UpperLeg=*UpperLeg *LowerLeg=*LowerLeg *Foot=*Foot *Toe=*Toes"""
    ),
    "Kinect": build(
        """
SpineBase=hips SpineMid=spine SpineShoulder@upperChest Neck=neck Head=head
SpineShoulder Shoulder*=*UpperArm Elbow*=*LowerArm Wrist*=*Hand Hand*+*Hand
SpineBase Hip*=*UpperLeg Knee*=*LowerLeg Ankle*=*Foot Foot*=*Toes""".replace(
            "@upperChest", "=chest"
        )
    ),
    "MikuMikuDance": build(
        """
全ての親! *足ＩＫ@*Foot *つま先ＩＫ@*Toes
全ての親 センター@hips 腰=hips 上半身=spine 上半身2=chest 首=neck 頭=head *目=*Eye
上半身2 *肩P@*Shoulder *肩=*Shoulder *肩C@*UpperArm *腕=*UpperArm *腕捩~*UpperArm *ひじ=*LowerArm
*ひじ *手捩~*LowerArm *手首=*Hand
腰 下半身@hips *足=*UpperLeg *ひざ=*LowerLeg *足首=*Foot *つま先=*Toes"""
        + fingers("*手首", "*{}{}", "親指 人指 中指 薬指 小指", "１２３"),
        "左右",
    ),
}
