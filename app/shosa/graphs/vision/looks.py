"""Describes a body as a camera sees it, in the same few numbers for a person and for a clip.

A body is 15 joints: the skull, and then the pairs of `tracks`. A place in a picture is x + iy.
"""

from typing import NamedTuple

import numpy as np

from shosa.motion.jit import Array

SKULL = 0
SHOULDERS, ELBOWS, WRISTS, THIGHS, KNEES, ANKLES, BALLS = ([n, n + 1] for n in range(1, 15, 2))
TRUNK, SHINS = SHOULDERS + THIGHS, KNEES + ANKLES
CORE = [SKULL, *TRUNK, *SHINS]  # which give a body's size

GONE = 5  # looks after which someone who is lost is given up

ARM_PAIRS, LEG_PAIRS, OTHER_PAIRS = [1, 2], [4, 5], [0, 3, 4, 5, 6]
ACROSS, DOWN, GROWING, LEGS = range(4)  # the rates of a motion

# The weights of the features. A length is in radii of gyration of the core, which is about 0.5 m.
SKULL_WEIGHT, FACING_WEIGHT, SIZE_WEIGHT = 2.0, 0.7, 3.0
PAIR_WEIGHTS = np.array(
    [
        (2.0, 0.4, 1.8, 2.0, 2.5, 1.8, 1.0),  # the middles, from the shoulders to the balls
        (2.0, 0.2, 1.1, 0.5, 1.8, 2.2, 0.5),  # the spans
    ]
)
STEP_WEIGHTS = np.array([0.3, 0.4])
TREND_WEIGHTS = np.array([2.5, 0.6, 3.0, 0.5])
STRIDING_WEIGHT, JITTER = 0.3, 0.3  # of the legs' rate; and that which a statue seems to have
LOWER_HIPS, HIGHER_SHOULDERS = 0.15, 0.06  # of the thigh's length, and of the trunk's
PART_WEIGHTS = 0.7, 0.5, 1.0
BRISK = 2.0  # radii a second, beyond which a difference in speed counts for less


class Change(NamedTuple):
    """What `changes` finds round a person."""

    maps: Array  # (rows, columns, maps) from -1 to 1
    rates: Array  # across, down and of growing, of the whole person
    course: complex  # where the upper body has got to, steadied, by the flow of its pixels


class Person(NamedTuple):
    joints: Array  # (15,) in pixels
    steadied: Array  # the same, with the camera's shake and zoom taken out
    metres: Array  # (15, 3) across, down and further, as the network guesses them
    silhouette: Array  # 255 on the body if the pose model marked it, of the picture's size
    is_whole: bool  # the picture has them from the head to the shins
    is_new: bool  # they were not there a moment before
    is_marked: bool = True  # by the pose model; else the joints are the finder's, or are old
    change: Change | None = None  # once the looks before it are known


class Shape(NamedTuple):
    """Each field may have leading axes."""

    place: Array  # of the upper body
    radius: Array
    pairs: Array  # (2, 7): each pair's middle and span, from the core's middle and in radii
    body: Array  # features
    arms: Array


class Look(NamedTuple):
    """What is known of a person at one moment."""

    features: list[Array]  # `features_of` them
    trusts: tuple[float, ...]  # in each part of those, from 0 to 1


def as_marked(joints: Array) -> Array:
    """A clip's joints, moved to where the network marks them on a person."""
    marked = joints.copy()
    marked[..., THIGHS, :] += LOWER_HIPS * (joints[..., KNEES, :] - joints[..., THIGHS, :])
    marked[..., SHOULDERS, :] += HIGHER_SHOULDERS * (
        joints[..., SHOULDERS, :] - joints[..., THIGHS, :]
    )
    return marked


def projected(points: Array, yaw: float, pitch: float) -> Array:
    """(..., 3) metres across, down and further, for a camera that stands toward `yaw`."""
    x, y, z = np.moveaxis(points, -1, 0)
    nearer = x * np.sin(yaw) + z * np.cos(yaw)
    down = nearer * np.sin(pitch) - y * np.cos(pitch)
    return np.stack([x * np.cos(yaw) - z * np.sin(yaw), down, -nearer], axis=-1)


def upper_body(joints: Array) -> Array:
    """Points on the head, the neck and the sides of the trunk."""
    skull, shoulders, hips = joints[..., :1], joints[..., SHOULDERS], joints[..., THIGHS]
    neck = shoulders.mean(axis=-1, keepdims=True)
    sides = [shoulders + share * (hips - shoulders) for share in (0, 0.3, 0.6)]
    return np.concatenate([skull, (skull + neck) / 2, neck, *sides], axis=-1)


def shape_of(joints: Array, metres: Array) -> Shape:
    """A span is the same if left and right are exchanged, as a network's often are in profile."""
    radius = joints[..., CORE].std(axis=-1)
    scaled = (joints - joints[..., CORE].mean(axis=-1, keepdims=True)) / radius[..., None]
    left, right = scaled[..., 1::2], scaled[..., 2::2]
    middles, spans = (left + right) / 2, (left - right) ** 2 / (2 * abs(left - right) + 1e-9)
    across = (metres[..., TRUNK[::2], ::2] - metres[..., TRUNK[1::2], ::2]).sum(axis=-2) @ (1, 1j)
    pairs = np.stack([middles, spans], axis=-2)
    weighted, leading = pairs * PAIR_WEIGHTS, (*radius.shape, -1)
    size = np.log((metres[..., CORE, :2] @ (1, 1j)).std(axis=-1, keepdims=True))
    body = [
        *(SKULL_WEIGHT * scaled[..., :1], weighted[..., OTHER_PAIRS].reshape(leading)),
        *(FACING_WEIGHT * np.exp(1j * np.angle(across))[..., None], SIZE_WEIGHT * size),
    ]
    arms = weighted[..., ARM_PAIRS].reshape(leading)
    place = upper_body(joints).mean(axis=-1)
    return Shape(place, radius, pairs, _real(np.concatenate(body, axis=-1)), _real(arms))


def _real(places: Array) -> Array:
    return np.concatenate([places.real, places.imag], axis=-1)


def motion_of(now: Shape, before: Shape, seconds: Array | float) -> Array:
    """(..., 4) rates: across, down, of growing, and of the legs' changing."""
    moved = (now.place - before.place) * 2 / (now.radius + before.radius)
    legs = abs(now.pairs - before.pairs).sum(axis=-2)[..., LEG_PAIRS].mean(axis=-1)
    rates = np.stack([moved.real, moved.imag, np.log(now.radius / before.radius), legs])
    return np.moveaxis(BRISK * np.arcsinh(rates / seconds / BRISK), 0, -1)


def features_of(now: Shape, steps: Array, trend: Array, *, is_clip: bool = False) -> list[Array]:
    """Features of the body, the arms and the travel, to compare apart.

    Else arms that no clip has would drown the difference between standing and walking. `steps`
    (n, ..., 4) are the motions between the next few pictures, and `trend` is that over them all.
    """
    trend = np.concatenate([np.median(steps[..., :DOWN], axis=0), trend[..., DOWN:]], axis=-1)
    striding = STRIDING_WEIGHT * np.hypot(steps[..., LEGS:].mean(axis=0), JITTER * is_clip)
    travel = [STEP_WEIGHTS * steps[0, ..., :GROWING], TREND_WEIGHTS * trend, striding]
    parts = now.body, now.arms, np.concatenate(travel, axis=-1)
    return [(w * each).astype(np.float32) for w, each in zip(PART_WEIGHTS, parts, strict=True)]
