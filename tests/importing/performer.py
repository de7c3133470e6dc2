"""A known performance, and writers that put it on any rig, in any axes. Only scipy is used."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.skeleton import BONE, BONE_COUNT, BONES, PARENTS, REFERENCE

FRAMES = 24
Z_UP = Rotation.from_euler("x", 90, degrees=True)
NO_TURN = Rotation.identity()


class Performance(NamedTuple):
    positions: np.ndarray  # (frames, 55, 3)
    orientations: np.ndarray  # (frames, 55, 4)

    def after(self, other):
        return Performance(*map(np.concatenate, zip(other, self, strict=True)))


def pose(frames, place=REFERENCE.rest[0], **turns):
    """Each turn is an order and its angles in degrees, which may change from frame to frame."""
    positions, world = np.zeros((frames, BONE_COUNT, 3)), []
    positions[:, 0] = place
    for bone, parent in enumerate(PARENTS):
        order, *angles = turns.get(BONES[bone], ("X", 0))
        angles = np.column_stack([np.broadcast_to(each, frames) for each in angles])
        local = Rotation.from_euler(order, angles, degrees=True)
        world.append(world[parent] * local if bone else local)
        if bone:
            positions[:, bone] = positions[:, parent] + world[parent].apply(REFERENCE.offsets[bone])
    return Performance(positions, np.stack([each.as_quat() for each in world], axis=1))


def perform(frames=FRAMES, at=(0.4, -0.7), heading=30, **others):
    """Stands, then bows a little, waves, and lifts each knee as far as to leave a foot down."""
    time = np.linspace(0, 1, frames)
    effort = np.sin(np.pi * np.clip((time - 0.3) / 0.7, 0, 1)) ** 2
    left, right = (np.sin(np.pi * np.clip((time - t) / 0.3, 0, 1)) ** 2 for t in (0.35, 0.68))
    turns = {
        "hips": ("Y", heading),
        "spine": ("X", 15 * effort),
        "head": ("YX", 20 * effort, 10 * effort),
        "leftUpperArm": ("ZX", -75 + 60 * effort, -50 * effort),
        "leftLowerArm": ("YX", -10 - 80 * effort, 0),
        "leftHand": ("XZ", 40 * effort, 20 * effort),
        "rightUpperArm": ("ZY", 75 - 10 * effort, 20 * effort),
        "rightLowerArm": ("Y", 10 + 50 * effort),
        "leftUpperLeg": ("X", -50 * left),
        "leftLowerLeg": ("X", 70 * left),
        "rightUpperLeg": ("X", -40 * right),
        "rightLowerLeg": ("X", 60 * right),
        "leftIndexProximal": ("Z", -60 * effort),
    }
    return pose(frames, (at[0], REFERENCE.rest[0, 1], at[1]), **turns | others)


PERFORMANCE = perform()


def resting(joints, drop):
    """Joint axes with which, at zero rotation, the arms are so many degrees below level."""
    rest = pose(1, leftUpperArm=("Z", -drop), rightUpperArm=("Z", drop)).orientations[0]
    return [Rotation.from_quat(rest[joint.bone]).inv() for joint in joints]


def along_bones(joints):
    """Joint axes with X along each bone, as in Maya, so that zero rotation is no pose at all."""
    turns = {"Leg": ("ZX", -90, 180), "Foot": ("XY", 23.5, -90), "Toes": ("Y", -90)}

    def axes(name):
        is_arm = BONE[name] >= BONE["leftShoulder"]
        order, *angles = next((t for end, t in turns.items() if name.endswith(end)), ("Z", 90))
        turn = Rotation.from_euler(order, np.squeeze(angles), degrees=True)
        return Rotation.from_euler("X", 90, degrees=True) if is_arm else turn

    return [axes(BONES[joint.bone]) for joint in joints]


def local_motion(joints, performance, axes=None, world=NO_TURN, unit=1.0):
    """For each joint: its offset and rotation at rest, and both in every frame."""
    axes, placed = axes or [NO_TURN] * len(joints), []
    for joint, own in zip(joints, axes, strict=True):
        turn = Rotation.from_quat(performance.orientations[:, joint.bone])
        at = performance.positions[:, joint.bone] + turn.apply(
            joint.rest - REFERENCE.rest[joint.bone]
        )
        placed.append((world.apply(joint.rest), world * own, world.apply(at), world * turn * own))
    for joint, (rest, own, at, turn) in zip(joints, placed, strict=True):
        above = placed[joint.parent] if joint.parent >= 0 else (0, NO_TURN, 0, NO_TURN)
        yield (
            above[1].inv().apply(rest - above[0]) / unit,
            above[1].inv() * own,
            above[3].inv().apply(at - above[2]) / unit,
            above[3].inv() * turn,
        )


def bvh(
    joints,
    performance=PERFORMANCE,
    *,
    orders=("ZXY",),
    moved=None,
    turns_first=False,
    ends=True,
    frame_time=1 / 30,
    unit=0.01,
    **placing,
):
    """`moved` joints have position channels; by default, those that need them."""
    motion = list(local_motion(joints, performance, unit=unit, **placing))
    lines, columns = ["HIERARCHY"], []

    def write(index):
        offset, _, shifts, turns = motion[index]
        order, joint = orders[index % len(orders)], joints[index]
        angles = turns.as_euler(order, degrees=True, suppress_warnings=True)
        channels = [(f"{axis}rotation", angles[:, k]) for k, axis in enumerate(order)]
        if joint.name.endswith("_End") and not angles.round(6).any():
            channels = []
        if not np.allclose(shifts, offset) if moved is None else index in moved:
            places = [(f"{axis}position", shifts[:, k]) for k, axis in enumerate("XYZ")]
            channels = channels + places if turns_first else places + channels
        lines.extend([f"{'ROOT' if joint.parent < 0 else 'JOINT'} {joint.name}", "{"])
        lines.append("OFFSET {:.6f} {:.6f} {:.6f}".format(*offset))
        lines.append(" ".join([f"CHANNELS {len(channels)}", *(name for name, _ in channels)]))
        columns.extend(values for _, values in channels)
        children = [child for child, each in enumerate(joints) if each.parent == index]
        for child in children:
            write(child)
        if ends and not children:
            lines.extend(["End Site", "{", "OFFSET 0 0 0", "}"])
        lines.append("}")

    write(0)
    lines += ["MOTION", f"Frames: {len(columns[0])}", f"Frame Time: {frame_time:.8f}"]
    rows = (" ".join(f"{value:.6f}" for value in row) for row in np.transpose(columns))
    return "\n".join([*lines, *rows, ""])


def acclaim(joints, performance=PERFORMANCE):
    """ASF and AMC texts. Each bone turns about tilted axes; a link leads to each branch."""
    tilt = Rotation.from_euler("xyz", (10, -25, 40), degrees=True)
    motion = list(local_motion(joints, performance, unit=0.0254))
    bones, links, tracks = [], [], {}

    def bone(name, parent, reach, dof):
        length = np.linalg.norm(reach)
        way = " ".join(map(str, reach / (length or 1)))
        bones.append(f"begin\nname {name}\ndirection {way}\nlength {length}\naxis 10 -25 40 XYZ")
        bones.append(
            "dof rx ry rz\nlimits (-180 180)\n(-180 180)\n(-180 180)\nend" if dof else "end"
        )
        links.append(f"{parent} {name}")

    for joint, (offset, _, _, turns) in list(zip(joints, motion, strict=True))[1:]:
        bone(
            f"to{len(links)}", joints[joint.parent].name if joint.parent else "root", offset, False
        )
        bone(joint.name, f"to{len(links) - 1}", np.zeros(3), True)
        tracks[joint.name] = (tilt.inv() * turns * tilt).as_euler("xyz", degrees=True)
    tracks["root"] = np.hstack([motion[0][2], motion[0][3].as_euler("xyz", degrees=True)])
    root = "order TX TY TZ RX RY RZ\naxis XYZ\nposition 0 0 0\norientation 0 0 0"
    asf = [
        ":units\nangle deg\n:root",
        root,
        ":bonedata",
        *bones,
        ":hierarchy\nbegin",
        *links,
        "end",
    ]
    amc = []
    for frame in range(len(performance.positions)):
        amc.append(str(frame + 1))
        amc += [" ".join([n, *(f"{v:.6f}" for v in each[frame])]) for n, each in tracks.items()]
    return "\n".join(asf) + "\n", "\n".join(amc) + "\n"


def assert_performs(clip, performance=PERFORMANCE, *, metres=0.004, degrees=1.5):
    """Every bone that the source drives is where the performance has it, and turned so."""
    bones = [BONE[name] for name in clip.bones]
    positions, orientations = clip.in_world()
    assert len(positions) == len(performance.positions)
    ours, theirs = (
        Rotation.from_quat(each[:, bones].reshape(-1, 4))
        for each in (orientations, performance.orientations)
    )
    apart = np.degrees((ours.inv() * theirs).magnitude()).reshape(-1, len(bones)).max(axis=0)
    turned = {BONES[b]: round(a) for b, a in zip(bones, apart, strict=True) if a > degrees}
    turned.pop("leftLowerArm", None)  # which takes a share of the hand's twist
    assert not turned, turned
    farthest = np.abs(positions - performance.positions)[:, bones].max()
    assert farthest < metres, farthest
