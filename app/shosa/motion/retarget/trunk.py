"""How the trunk, head and shoulders lie in their joints, where no pose shows it."""

from itertools import pairwise

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.quaternions import X, Y, aimed, aligning, angle, inverse, mean, mul, rotate
from shosa.motion.retarget.body import Body, Fits
from shosa.motion.retarget.neutral import squared
from shosa.motion.skeleton import EYE, FOOT, HEAD, HIPS, JAW, SHOULDER, SPINE, UPPER_ARM, UPPER_LEG

TIDY = np.radians(7)  # within which a bone lies along an axis of its joint
LEANING = np.radians(30)  # up to which a head is usually held level
HANGING = np.radians(35)  # of an upper arm, from straight down
NEAREST = np.radians(55)  # every direction is so near to some axis


def trunk_from_motion(body: Body, up: Array) -> Fits:
    """Most riggers put one axis of a joint along its bone and one across the body.

    Taking those axes keeps a stoop a stoop. On other rigs, the straightest frames are neutral.
    """
    bones = [HIPS, *(bone for bone in range(SPINE, HEAD + 1) if bone in body.joints)]
    links = pairwise(bones[1:])
    alongs = {bone: body.toward(bone, body.joints[child]) for bone, child in links}
    fits = _from_straightest(body, bones, up)
    if alongs and all(angle(along, squared(along, NEAREST)) < TIDY for along in alongs.values()):
        for bone in bones:
            usual = fits[HIPS] if bone == HIPS else body.usual(fits, bone)
            rise = squared(alongs.get(bone, rotate(usual, Y)), NEAREST)
            fits[bone] = aligning(Y, rise, X, squared(rotate(aimed(usual, Y, rise), X), NEAREST))
    for bone in (*EYE, JAW):
        if bone in body.joints:
            fits[bone] = body.usual(fits, bone)
    for shoulder, arm in zip(SHOULDER, UPPER_ARM, strict=True):
        if shoulder in body.joints:  # collar bones lie every way; neutral is when the arm hangs
            down = rotate(mul(body.turn(body.above(shoulder)), fits[body.above(shoulder)]), -Y)
            raised = angle(body.at(arm + 1) - body.at(arm), down)
            fits[shoulder] = body.usual(fits, shoulder, raised <= max(raised.min() + 0.1, HANGING))
    return fits


def _from_straightest(body: Body, bones: list[int], up: Array) -> Fits:
    hips, shoulders = ([body.at(bone) for bone in pair] for pair in (UPPER_LEG, UPPER_ARM))
    rise = shoulders[0] + shoulders[1] - hips[0] - hips[1]
    across = shoulders[0] - shoulders[1] + hips[0] - hips[1]
    stretch = np.linalg.norm(2 * body.at(HEAD) - body.at(FOOT[0]) - body.at(FOOT[1]), axis=1)
    frames = stretch >= stretch.max() - 0.1 * body.leg_length
    fits = {}
    for bone in bones:
        is_level = (bone == HEAD) & (angle(rise, up) < LEANING)
        whole = aligning(Y, np.where(is_level[:, None], up, rise), X, across)
        fits[bone] = mean(mul(inverse(body.turn(bone)), whole)[frames])
    hip_line = body.local(HIPS, hips[0] - hips[1]).mean(axis=0)
    fits[HIPS] = aimed(fits[HIPS], X, hip_line)
    return fits
