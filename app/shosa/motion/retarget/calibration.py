"""How each bone lies in its joint: a rotation from the T-pose's axes to the joint's own.

A bone's orientation in any frame is then its joint's, times that rotation.
"""

import itertools

import numpy as np

from shosa.motion.capture import Still
from shosa.motion.jit import Array
from shosa.motion.quaternions import (
    X,
    Y,
    Z,
    about,
    aimed,
    aligning,
    angle,
    inverse,
    mul,
    rotate,
    twist,
    unit,
)
from shosa.motion.retarget.body import ARMS, LEGS, Body, Fits
from shosa.motion.retarget.limbs import hinge_axis
from shosa.motion.retarget.neutral import facing, squared
from shosa.motion.retarget.trunk import trunk_from_motion
from shosa.motion.skeleton import (
    BONE,
    FOOT,
    HAND,
    HIPS,
    JAW,
    PARENTS,
    REFERENCE,
    SHOULDER,
    SIDES,
    SPINE,
    TOES,
    UPPER_LEG,
    Skeleton,
)

IN_LINE = np.radians(30)  # within which a hand's tip shows where it points
SPLAYED = np.radians(15)  # a leg at rest so far out has taken its foot along
WRUNG = np.radians(110)  # no wrist stays twisted so far
QUARTER_TURN = np.pi / 2


def calibrate(body: Body, still: Still | None, up: Array, skeleton: Skeleton) -> Fits:
    """From a neutral pose, or with none from the motion."""
    fits = trunk_from_motion(body, up) if still is None else _trunk_at_rest(body, still)
    for side in range(2):
        for limb in (LEGS[side], ARMS[side]):
            _fit_limb(body, still, skeleton, fits, limb)
        _fit_foot(body, still, fits, side)
        _fit_hand(body, still, skeleton, fits, side)
    return fits


def _carried(body: Body, still: Still | None, fits: Fits, bone: int) -> Array:
    """The fit with which the bone is not turned against its parent, at rest."""
    parent = body.above(bone)
    if still is None and not body.capture.stills:
        return fits[parent]
    turns = (still or body.capture.stills[0]).turns
    return mul(inverse(turns[body.turners[bone]]), turns[body.turners[parent]], fits[parent])


def _trunk_at_rest(body: Body, still: Still) -> Fits:
    whole = facing(body, still)
    bones = (HIPS, *range(SPINE, JAW + 1), *SHOULDER, *FOOT)
    return {b: mul(inverse(still.turns[body.turners[b]]), whole) for b in bones if b in body.joints}


def _fit_limb(
    body: Body, still: Still | None, skeleton: Skeleton, fits: Fits, limb: tuple[int, int, int]
) -> None:
    upper, lower, end = limb
    axis, along = unit(skeleton.offsets[lower]), body.toward(upper, body.joints[lower])
    hinge = hinge_axis(upper)
    if still is None:
        across = squared(_likely_hinge(body, fits, limb), np.pi / 4)
        fits[upper] = aligning(axis, along, hinge, across)
    else:
        fits[upper] = aimed(_carried(body, still, fits, upper), axis, along)
    along = body.toward(lower, body.joints[end])
    fits[lower] = aimed(_carried(body, still, fits, lower), skeleton.offsets[end], along)


def _likely_hinge(body: Body, fits: Fits, limb: tuple[int, int, int]) -> Array:
    """In the upper joint's axes. Bends show it, and in a hanging limb it lies across the body."""
    trunk = mul(body.turn(HIPS), fits[HIPS])
    upper, lower = (unit(body.at(limb[k + 1]) - body.at(limb[k])) for k in (0, 1))
    hanging = np.maximum(np.vecdot(upper, rotate(trunk, -Y)), 0)[:, None] ** 4
    across = rotate(trunk, X if limb[0] in UPPER_LEG else -X) * hanging / 2
    evidence = body.local(limb[0], across + np.cross(upper, lower)).mean(axis=0)
    if np.linalg.norm(evidence) < 0.05:  # held out straight all the time
        evidence = rotate(body.usual(fits, limb[0]), hinge_axis(limb[0]))
    along = body.local(limb[0], upper).mean(axis=0)
    return unit(np.cross(np.cross(along, evidence), along))


def _fit_foot(body: Body, still: Still | None, fits: Fits, side: int) -> None:
    """A first guess, which `footing` then levels on the floor."""
    foot, toes, tip = FOOT[side], TOES[side], body.tip(FOOT[side])
    shin = body.usual(fits, foot)
    if still is not None:
        leg = still.positions[body.joints[foot]] - still.positions[body.joints[UPPER_LEG[side]]]
        x, y, _ = rotate(inverse(facing(body, still)), leg)
        if abs(splay := np.arctan2(x, -y)) > SPLAYED:
            fits[foot] = mul(fits[foot], about(Z, splay))
    elif tip is None:
        fits[foot] = shin
    else:
        along = body.toward(foot, tip)
        across = squared(rotate(aimed(shin, REFERENCE.offsets[toes], along), X), np.pi / 4)
        fits[foot] = aligning(REFERENCE.offsets[toes], along, X, across)


def fit_toes(body: Body, still: Still | None, fits: Fits, side: int, flat: Array) -> None:
    """`flat` says in which frames the foot is flat on the floor."""
    if (toes := TOES[side]) not in body.joints:
        return
    options = [_carried(body, still, fits, toes), body.usual(fits, toes)]
    if still is None and abs(options[0] @ options[1]) < np.cos(QUARTER_TURN / 4):
        del options[0]  # the joint has axes of its own
    level = body.usual(fits, toes, flat) if flat.any() else options[0]
    fits[toes] = level if abs(level @ options[0]) > np.cos(QUARTER_TURN / 2) else options[0]


def _fit_hand(body: Body, still: Still | None, skeleton: Skeleton, fits: Fits, side: int) -> None:
    hand, outward = HAND[side], X * (1 - 2 * side)
    names = (f"{SIDES[side]}{finger}Proximal" for finger in ("Index", "Middle", "Ring", "Little"))
    knuckles = [BONE[name] for name in names if BONE[name] in body.joints]
    places = np.array([body.toward(hand, body.joints[bone]) for bone in knuckles])
    fit = _carried(body, still, fits, hand)
    if len(knuckles) > 1 and angle(places[0], places[-1]) > 0.1:
        ours = skeleton.offsets[knuckles]
        fit = aligning(ours.sum(0), places.sum(0), ours[0] - ours[-1], places[0] - places[-1])
    else:
        tip = body.tip(hand)
        along = None if tip is None else body.toward(hand, tip)
        if along is not None and (still is None or angle(along, rotate(fit, outward)) < IN_LINE):
            fit = aimed(fit, outward, along)
        wrung = float(twist(mul(inverse(body.usual(fits, hand)), fit), X))
        if still is None and abs(wrung) > WRUNG:
            fit = mul(fit, about(X, -QUARTER_TURN * round(wrung / QUARTER_TURN)))
    fits[hand] = fit
    for bone in itertools.takewhile(lambda b: b not in SHOULDER, range(hand + 1, len(PARENTS))):
        if bone in body.joints:
            fits[bone] = _finger(body, still, skeleton, fits, bone)


def _finger(body: Body, still: Still | None, skeleton: Skeleton, fits: Fits, bone: int) -> Array:
    fit, tip = _carried(body, still, fits, bone), body.tip(bone)
    if tip is None:
        return fit
    is_last = bone + 1 == len(PARENTS) or PARENTS[bone + 1] != bone
    return aimed(fit, skeleton.offsets[bone if is_last else bone + 1], body.toward(bone, tip))
