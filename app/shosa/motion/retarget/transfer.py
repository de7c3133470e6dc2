"""Poses the one skeleton as a calibrated source is posed."""

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.retarget import footing
from shosa.motion.retarget.body import ARMS, LEGS, Body
from shosa.motion.retarget.calibration import Fits, above
from shosa.motion.retarget.limbs import aim_limb
from shosa.motion.skeleton import BONE_COUNT, FOOT, HIPS, TOES, UPPER_LEG, Skeleton
from shosa.motion.turns import IDENTITY, between, inverse, mul, rotate

CHUNK = 4_000  # frames posed at once, which the processor's cache then holds


def local_rotations(
    body: Body, righting: Array, fits: Fits, hinges: Fits, skeleton: Skeleton
) -> Array:
    """(frames, 55, 4). A bone that the source lacks is not turned."""
    rotations = np.empty((body.capture.frames, BONE_COUNT, 4), np.float32)
    rotations[:] = IDENTITY
    for first in range(0, len(rotations), CHUNK):
        frames = slice(first, first + CHUNK)
        part = body.part(frames)
        world = {bone: mul(part.turn(bone), fit) for bone, fit in fits.items()}
        for limb in LEGS + ARMS:
            upper, lower, end = limb
            world[upper], world[lower] = aim_limb(part, skeleton, limb, hinges[upper], world[end])
        for bone, turn in world.items():
            outer = righting if bone == HIPS else inverse(world[above(body, bone)])
            rotations[frames, bone] = mul(outer, turn)
    return rotations


def stand(
    rotations: Array, pelvis: Array, soles: footing.Soles, skeleton: Skeleton, frame_time: float
) -> Array:
    """The hips' path. Swings each leg a little from its hip, in place, to keep its foot still.

    `pelvis` (frames, 3) is midway between the source's hip joints. Knees are not bent to fit,
    since near full stretch a centimetre would take twelve degrees.
    """
    trunk, leg = rotations[:, HIPS].astype(float), skeleton.leg_length
    hips = pelvis - rotate(trunk, skeleton.offsets[list(UPPER_LEG)].mean(axis=0))
    heights = np.empty_like(soles.heights)
    for side, (thigh, shin, foot) in enumerate(LEGS):
        top = hips + rotate(trunk, skeleton.offsets[thigh])
        upper = mul(trunk, rotations[:, thigh])
        lower = mul(upper, rotations[:, shin])
        sole = mul(lower, rotations[:, foot])
        reach = rotate(upper, skeleton.offsets[shin]) + rotate(lower, skeleton.offsets[foot])
        to_ball = rotate(sole, skeleton.offsets[TOES[side]])
        shift = footing.steadying(soles, side, top + reach + to_ball, leg, frame_time)
        swing = between(reach, reach + shift)
        rotations[:, thigh] = mul(inverse(trunk), swing, upper)
        rotations[:, foot] = mul(inverse(mul(swing, lower)), sole)
        ankle = (top + rotate(swing, reach))[:, 1]
        heights[side, 0] = ankle - skeleton.rest[FOOT[side], 1]
        heights[side, 1] = ankle + to_ball[:, 1] - skeleton.rest[TOES[side], 1]
    hips[:, 1] += footing.lift(soles, heights, leg)
    return np.asarray(hips)


def keep_hemisphere(rotations: Array) -> None:
    """Give each rotation the sign nearer to the one before, in place."""
    first = np.where(rotations[:1, :, 3] < 0, -1, 1).astype(np.int8)
    steps = np.where(np.vecdot(rotations[1:], rotations[:-1]) < 0, np.int8(-1), np.int8(1))
    rotations *= np.cumprod(np.concatenate([first, steps]), axis=0, dtype=np.int8)[..., None]
