"""Poses the one skeleton as a calibrated source is posed."""

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.quaternions import IDENTITY, X, about, between, inverse, mul, rotate, twist
from shosa.motion.retarget import footing
from shosa.motion.retarget.body import ARMS, LEGS, Body, Fits
from shosa.motion.retarget.limbs import aim_limb
from shosa.motion.skeleton import BONE_COUNT, HIPS, TOES, UPPER_LEG, Skeleton

TOE_RANGE = np.radians((-80, 45))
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
            outer = righting if bone == HIPS else inverse(world[body.above(bone)])
            rotations[frames, bone] = mul(outer, turn)
        flexion = twist(rotations[frames, TOES], X)  # captured toes are noisy, and only bend
        rotations[frames, TOES] = about(X, flexion.clip(*TOE_RANGE))
    return rotations


def stand(rotations: Array, pelvis: Array, soles: footing.Soles, skeleton: Skeleton) -> Array:
    """The hips' path. Swings each leg a little from its hip, in place, to keep its foot still.

    `pelvis` (frames, 3) is midway between the source's hip joints. Knees are not bent to fit,
    since near full stretch a centimetre would take twelve degrees.
    """
    trunk, leg = rotations[:, HIPS].astype(float), skeleton.leg_length
    hips = pelvis - rotate(trunk, skeleton.offsets[list(UPPER_LEG)].mean(axis=0))
    thighs, shins, feet = (list(bones) for bones in zip(*LEGS, strict=True))
    trunk, offsets = trunk[:, None], skeleton.offsets
    upper = mul(trunk, rotations[:, thighs])
    lower = mul(upper, rotations[:, shins])
    sole = mul(lower, rotations[:, feet])
    tops = hips[:, None] + rotate(trunk, offsets[thighs])
    reach = rotate(upper, offsets[shins]) + rotate(lower, offsets[feet])
    to_ball = rotate(sole, offsets[list(TOES)])

    balls = tops + reach + to_ball
    shifts = np.stack([footing.steadying(soles, side, balls[:, side]) for side in (0, 1)], axis=1)
    beyond = (shifts - footing.within_swing(shifts, leg)).mean(axis=1)  # the hips take this up
    swing = between(reach, reach + footing.within_swing(shifts - beyond[:, None], leg))
    rotations[:, thighs] = mul(inverse(trunk), swing, upper)
    rotations[:, feet] = mul(inverse(mul(swing, lower)), sole)

    ankles = (tops + rotate(swing, reach))[..., 1]
    heels = ankles - skeleton.rest[feet, 1]
    toes = ankles + to_ball[..., 1] - skeleton.rest[list(TOES), 1]
    hips[:, 1] += footing.lift(soles, np.stack([heels.T, toes.T], axis=1), leg)
    return np.asarray(hips + beyond)


def keep_hemisphere(rotations: Array) -> None:
    """Give each rotation the sign nearer to the one before, in place."""
    first = np.where(rotations[:1, :, 3] < 0, -1, 1).astype(np.int8)
    steps = np.where(np.vecdot(rotations[1:], rotations[:-1]) < 0, np.int8(-1), np.int8(1))
    rotations *= np.cumprod(np.concatenate([first, steps]), axis=0, dtype=np.int8)[..., None]
