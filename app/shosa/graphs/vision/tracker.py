"""Keeps to one person from picture to picture, by what the pose model and the finder make of each.

The pose model gives the better joints, and sees someone who keeps still. The finder sees someone
who is small, faint or faceless, and knows a body that the picture's edge cuts.
"""

import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shosa.graphs.vision import looks, pixels
from shosa.graphs.vision.blazepose import BlazePose, Circle, Estimate
from shosa.graphs.vision.finder import BODY, Sighting, apart
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import GONE, Person
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array

EARS, PAIRS = [7, 8], [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 31, 32]  # of BlazePose
PRESENT, DETECTED = 0.2, 0.3  # the least chances, by its two networks
KEPT, FOUND, SURE = 0.23, 0.41, 0.43  # merits: to stay with someone, to begin, to look no further
SIGHTING_MERIT = 0.45  # of a certain sighting, with the finder's own joints
RUSTLE_MERIT = 0.17  # against a small one that goes nowhere, as those of leaves in the wind do
SMALL, TRAVEL = 0.085, 2.0  # its radius, of the picture's height; and radii a second
SIGHTED_MERIT, ELSEWHERE_MERIT = 0.23, 0.1  # for being where one is, and against being elsewhere
UNSIGHTED_MERIT = -0.08  # since the pose model often sees a body in clutter
AGREEING = (0.6, 1.2), (1.0, 0.0)  # how far `apart` from a sighting, and how much of it counts
SURPRISE = (0.15, 0.7), (0.0, 0.14)  # changes of angle or log size, and the merit that they cost
STRAY_MERIT = 0.1  # against being too far from the last place to be the same person
PRESENCE_MERIT = 0.08  # against a presence of 0
SETTLED = 0.15  # of a circle's radius, by which the pose model may move it and not look again
SMALLEST = 12  # pixels, of that radius
GROWTH = 1.12  # the most by which it changes between pictures
PAR, MOST_CREDIT = 0.31, 3.0  # merit above par is credit; whoever runs out of it is given up
TRUSTED = 0.4  # the credit of someone who is more than a glimpse
COASTING = 3  # pictures for which someone who is lost is taken to move on
CLEAR = 0.5  # the pose model's own merit, above which its joints are surely all there
LEARNING = 0.3  # the weight of the finder's latest vote on whether the body is cut off
STAYING = 0.07  # of the radius: the most by which someone who keeps still moves in a picture
TILES = [complex(x, y) for y in (0.35, 0.65) for x in (0.5, 0.3, 0.7)]  # middles, as shares
CIRCLE, RADIUS = 2.1, 0.47  # a circle's radius, in those of the body's core; and the core's, in m
ROOM = 0.1  # of a circle's radius, from the trunk and the head to the picture's edge


class View(NamedTuple):
    picture: Array  # (height, width, 3) bytes
    still: Still
    sightings: list[Sighting]


class _Guess(NamedTuple):
    merit: float
    circle: Circle
    joints: Array
    estimate: Estimate | None = None  # if the joints are the pose model's


class Tracker:
    def __init__(self) -> None:
        self._networks, self._tiles = BlazePose(), itertools.cycle(TILES)
        self._circle: Circle | None = None
        self._step, self._missed = 0j, 0  # how far it last moved; and pictures since it was seen
        self._credit = 0.0
        self._cut = 0.0  # the finder's recent share of votes that the head or the legs are cut off
        self._last: Person | None = None
        self._trail: deque[tuple[complex, float]] = deque(maxlen=4)  # of the likeliest sightings

    def find(self, view: View) -> Person | None:
        best = self._best(view)
        self._credit = min(self._credit + (best.merit if best else KEPT) - PAR, MOST_CREDIT)
        if best and (best.merit > FOUND or self._credit > 0):
            if is_new := self._follow(best.circle):
                self._credit, self._cut = best.merit - PAR, 0.0
            if (vote := _is_cut(best.joints, view)) is not None:
                self._cut += (vote - self._cut) * (1 if is_new else LEARNING)
            self._last = _person(best, view.still, is_new)
            if self._cut > 0.5 and not (best.estimate and _merit(best.estimate) > CLEAR):
                self._last = self._last._replace(is_whole=False)
            return self._last
        self._missed += 1
        if self._last and self._is_staying():
            joints = view.still.placed(self._last.steadied)
            if view.still.has(joints.mean(), pixels.radius_of(joints)):  # or they may have left
                return self._last._replace(joints=joints, is_new=False, is_marked=False)
        if self._missed >= GONE or self._credit <= 0:
            self._circle, self._credit = None, 0.0
        return None

    def _best(self, view: View) -> _Guess | None:
        best = max(self._sighted(view), key=lambda each: each.merit, default=None)
        for turn, circle in enumerate(self._places(view.picture, best and best.circle)):
            estimate = self._settled(view.picture, circle)
            joints = _joints(estimate.places)
            merit = _merit(estimate) + _support(joints, view.sightings)
            guess = self._weighed(_Guess(merit, estimate.circle, joints, estimate))
            best = best if best and best.merit > guess.merit else guess
            if best.merit > SURE and (best.estimate or turn):
                break
        is_known = best and self._circle and not self._is_far(self._circle, best.circle)
        return best if best and best.merit > (KEPT if is_known else FOUND) else None

    def _sighted(self, view: View) -> Iterator[_Guess]:
        for rank, (chance, joints) in enumerate(view.sightings):
            travels = not rank and self._travels(joints, view.still)
            rustles = pixels.radius_of(joints) < SMALL * len(view.picture) and not travels
            merit = SIGHTING_MERIT * chance - RUSTLE_MERIT * rustles
            yield self._weighed(_Guess(merit, _circle_round(joints), joints))

    def _travels(self, joints: Array, still: Still) -> bool:
        """Whether the likeliest sighting, which has these joints now, goes evenly along."""
        self._trail.append((still.steadied(joints)[looks.CORE].mean(), still.time))
        if len(self._trail) != self._trail.maxlen:
            return False
        steps, seconds = np.diff(self._trail, axis=0).T
        least = TRAVEL * pixels.radius_of(joints) * seconds.real.mean()
        return bool(abs(steps.mean()) > max(least, 1.5 * steps.std()))

    def _is_staying(self) -> bool:
        known = self._circle if self._credit > TRUSTED else None
        return bool(known and abs(self._step.real) < STAYING * abs(known.up))

    def _weighed(self, guess: _Guess) -> _Guess:
        """People are mostly upright, and neither turn over nor change size in a moment."""
        circle = guess.circle
        if known := self._circle:
            grown = np.log(circle.up / known.up + 1e-9)
            change = np.hypot(grown.real, grown.imag / 2)
        else:
            change = abs(np.angle(1j * circle.up)) / 2
        strays = known is not None and self._credit > TRUSTED and self._is_far(known, circle)
        surprise = float(np.interp(change, *SURPRISE) + STRAY_MERIT * strays)
        return guess._replace(merit=guess.merit - surprise)

    def _is_far(self, known: Circle, circle: Circle) -> bool:
        pictures = min(self._missed, COASTING) + 1
        return bool(abs(circle.middle - known.middle) > abs(known.up) * pictures**0.5)

    def _follow(self, circle: Circle) -> bool:
        """Returns whether it is too far from the last to hold the same person."""
        known, pictures = self._circle, self._missed + 1
        is_far, self._missed = known is not None and self._is_far(known, circle), 0
        if known is None or is_far:
            self._circle, self._step = circle, 0j
            return True
        growth = abs(circle.up / known.up)
        up = circle.up * np.clip(growth, 1 / GROWTH, GROWTH) / growth
        self._step = (self._step + 2 * (circle.middle - known.middle) / pictures) / 3
        self._circle = Circle(circle.middle, up)
        return False

    def _places(self, picture: Array, sighted: Circle | None) -> Iterator[Circle]:
        """Where the pose model is to look, the likeliest first."""
        height, width = picture.shape[:2]
        side = max(width, height)
        if known := self._circle:
            yield Circle(known.middle + self._step * min(self._missed + 1, COASTING), known.up)
        if sighted:
            yield sighted
        yield from self._detected(picture, complex(width, height) / 2, side)
        if not known:  # each part has its turn, for someone who keeps still
            tile = next(self._tiles)
            middle = complex(tile.real * width, tile.imag * height)
            yield Circle(complex(middle.real, height / 2), -0.42j * height)
            yield from self._detected(picture, middle, side / 2)

    def _detected(self, picture: Array, middle: complex, side: float) -> Iterator[Circle]:
        chance, circle = self._networks.detect(picture, middle, side)
        if chance > DETECTED:
            yield circle

    def _settled(self, picture: Array, circle: Circle) -> Estimate:
        """The network says where it should have looked, and looks again if that may help."""
        first = self._networks.estimate(picture, circle)
        moved = np.abs(np.subtract(first.circle, circle)).max()
        if moved < SETTLED * abs(circle.up) or first.sharpness[PAIRS].mean() < KEPT / 2:
            return first
        return max(first, self._networks.estimate(picture, first.circle), key=_merit)


def _merit(estimate: Estimate) -> float:
    """Mainly how sharp the joints are, since the network often finds a presence in a bare wall."""
    if estimate.presence < PRESENT or abs(estimate.circle.up) < SMALLEST:
        return -1.0
    return float(estimate.sharpness[PAIRS].mean() - PRESENCE_MERIT * (1 - estimate.presence))


def _support(joints: Array, sightings: list[Sighting]) -> float:
    """The merit that the finder gives to the pose model's joints, or takes from them."""
    shares = (chance * np.interp(apart(joints, rough), *AGREEING) for chance, rough in sightings)
    own, most = (
        max(shares, default=0) ** 2,
        max((each.chance for each in sightings), default=0) ** 2,
    )
    return float(UNSIGHTED_MERIT + SIGHTED_MERIT * own - ELSEWHERE_MERIT * (most - own))


def _is_cut(joints: Array, view: View) -> bool | None:
    """By the finder, if it sees someone there. The pose model may fit a body to half of one."""
    for _, rough in view.sightings:
        if abs((joints - rough)[looks.CORE].mean()) < BODY * pixels.radius_of(rough):
            top, shins = rough[looks.SKULL].imag, rough[looks.SHINS].mean().imag
            return bool(top < 0 or shins > len(view.picture))
    return None


def _joints(landmarks: Array) -> Array:
    return np.concatenate([landmarks[EARS].mean(axis=0)[None], landmarks[PAIRS]])


def _circle_round(joints: Array) -> Circle:
    hips = joints[looks.THIGHS].mean()
    upward = np.exp(1j * np.angle(joints[looks.SHOULDERS].mean() - hips))
    return Circle(hips, CIRCLE * pixels.radius_of(joints) * upward)


def _is_whole(joints: Array, radius: float, still: Still) -> bool:
    trunk, room = joints[looks.TRUNK].mean(), ROOM * radius
    ends = joints[looks.SKULL] - 0.5j * room, joints[looks.SHINS].mean(), trunk - room, trunk + room
    return bool(still.has(np.array(ends)).all())


def _person(guess: _Guess, still: Still, is_new: bool) -> Person:
    _, circle, joints, estimate = guess
    if estimate:
        metres = _joints(estimate.metres)
        body = cv2.warpAffine(estimate.mask, estimate.to_picture, still.grey.shape[::-1]) > 0
    else:
        flat = (joints - circle.middle) * RADIUS / pixels.radius_of(joints)
        metres, body = np.c_[flat.real, flat.imag, 0 * flat.real], np.zeros_like(still.grey)
    return Person(
        joints,
        still.steadied(joints),
        metres,
        body.astype(np.uint8) * 255,
        _is_whole(joints, abs(circle.up), still),
        is_new,
        is_marked=estimate is not None,
    )
