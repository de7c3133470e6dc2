"""Writes one body's motion as BVH: Y up, in centimetres, in world space, with the VRM names."""

from collections.abc import Callable, Iterator
from typing import IO

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, BONES, HIPS, PARENTS, Skeleton

CENTIMETRES = 100.0  # in a metre
ORDERS = ("ZXY", "ZYX", "YXZ", "YZX", "XYZ", "XZY")  # the customary one first
NEAR_LOCK = np.radians(60)  # a middle angle beyond which the other two start to swing
FORWARD_TIPS = {"Toes": 0.05, "Eye": 0.02, "jaw": 0.07}  # m from a joint to its End Site
FINGER_TIP = 0.85  # times the length of the bone before
CHUNK = 500  # frames written between reports


def write_bvh(
    file: IO[bytes],
    skeleton: Skeleton,
    hips: Array,
    rotations: Array,
    frame_time: float,
    report: Callable[[float], None] = lambda share: None,
) -> None:
    """`hips` (frames, 3) is in the world, and `rotations` (frames, 55, 4) are local."""
    orders, columns = [], [hips * CENTIMETRES]
    for bone in range(BONE_COUNT):
        report(0.5 * bone / BONE_COUNT)
        order, angles = euler_curves(Rotation.from_quat(rotations[:, bone]))
        orders.append(order)
        columns.append(np.degrees(angles))
    lines = ["HIERARCHY", *_joint(HIPS, skeleton, orders)]
    lines += ["MOTION", f"Frames: {len(hips)}", f"Frame Time: {frame_time:.9f}", ""]
    file.write("\n".join(lines).encode())
    table = np.hstack([columns[0], *(columns[1 + bone] for bone in _depth_first(HIPS))])
    for first in range(0, len(table), CHUNK):
        report(0.5 + 0.5 * first / len(table))
        np.savetxt(file, table[first : first + CHUNK].round(4) + 0.0, "%.4f")  # -0.0 becomes 0.0


def euler_curves(turns: Rotation) -> tuple[str, Array]:
    """An order of intrinsic axes, and angles (frames, 3) about them that never jump.

    No one order suits a whole body: hips turn past 90° about Y, knees about X and arms about Z.
    So a joint that comes near gimbal lock gets the order that keeps it farthest away.
    """
    matrices = turns.as_matrix()

    def middle_sine(order: str) -> float:
        return float(np.abs(matrices[:, "XYZ".index(order[0]), "XYZ".index(order[2])]).max())

    order = ORDERS[0]
    if middle_sine(order) > np.sin(NEAR_LOCK):
        order = min(ORDERS, key=middle_sine)
    angles = turns.as_euler(order, suppress_warnings=True)

    # Each rotation has a second set of angles. Change sets wherever that makes the step shorter.
    twins = angles * (1, -1, 1) + np.pi
    changes = _distance(twins[1:], angles[:-1]) < _distance(angles[1:], angles[:-1])
    is_twin = np.append(False, np.logical_xor.accumulate(changes))
    return order, np.unwrap(np.where(is_twin[:, None], twins, angles), axis=0)


def _distance(angles: Array, others: Array) -> Array:
    return np.asarray(np.abs((angles - others + np.pi) % (2 * np.pi) - np.pi).sum(axis=1))


def _children(bone: int) -> list[int]:
    return [child for child, parent in enumerate(PARENTS) if parent == bone]


def _depth_first(bone: int) -> Iterator[int]:
    yield bone
    for child in _children(bone):
        yield from _depth_first(child)


def _joint(bone: int, skeleton: Skeleton, orders: list[str]) -> list[str]:
    turns = " ".join(f"{axis}rotation" for axis in orders[bone])
    if bone == HIPS:  # readers differ on whether a root's offset is added, so it has none
        inside = [_offset(np.zeros(3)), f"CHANNELS 6 Xposition Yposition Zposition {turns}"]
    else:
        inside = [_offset(skeleton.offsets[bone]), f"CHANNELS 3 {turns}"]
    for child in _children(bone):
        inside += _joint(child, skeleton, orders)
    if not _children(bone):
        inside += _block("End Site", [_offset(_tip(bone, skeleton))])
    return _block(f"{'ROOT' if bone == HIPS else 'JOINT'} {BONES[bone]}", inside)


def _tip(bone: int, skeleton: Skeleton) -> Array:
    for ending, length in FORWARD_TIPS.items():
        if BONES[bone].endswith(ending):
            return np.array([0.0, 0.0, length])
    return np.asarray(skeleton.offsets[bone] * FINGER_TIP)


def _block(title: str, inside: list[str]) -> list[str]:
    return [title, "{", *(f"\t{line}" for line in inside), "}"]


def _offset(metres: Array) -> str:
    return "OFFSET " + " ".join(f"{value + 0.0:.4f}" for value in metres * CENTIMETRES)
