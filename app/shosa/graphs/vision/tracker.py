"""Finds one person in each picture, and keeps to them from one picture to the next."""

import copy
import itertools
from collections.abc import Iterator

import numpy as np

from shosa.graphs.vision import looks, pixels
from shosa.graphs.vision.blazepose import BlazePose, Circle, Estimate
from shosa.graphs.vision.flow import View
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import GONE, Person
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array

EARS, PAIRS = [7, 8], [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 31, 32]  # of BlazePose
PRESENT, DETECTED = 0.2, 0.3  # the least chances, by the two networks
KEPT, FOUND, SURE = 0.23, 0.37, 0.44  # merits: to stay with someone, to begin, to look no further
MOTION_MERIT = 0.09  # for being what moves, and against being elsewhere
SURPRISE = (0.15, 0.7), (0.0, 0.14)  # changes of angle or log size, and the merit that they cost
SETTLED, PASSES = 0.15, 3  # of a circle's radius, by which the last pass may move it
BEHIND = 0.05  # of merit, by which a guess may trail the best and get another pass
SMALLEST = 12  # pixels, of that radius
GROWTH = 1.12  # the most by which it changes between pictures
TRUSTED = 5  # pictures in which someone must be found, to be more than a glimpse
COASTING = 3  # pictures for which someone who is lost is taken to move on
CARRIED, HELD = 12, 40  # pictures for which their pixels stand in, if they travel and if they stay
NEAR = 2.0  # radii from a traveller, within which most of what moves must be
SLIPPED = (0.15, 0.5), (0.0, 0.14)  # radii from where those pixels went, and the merit that costs
LIVELY = 0.5  # the share of that cost that is left while something moves
STAYING = 0.07  # of the radius: the most by which someone who stays in place moves in a picture
TILT = 0.7  # rad to either side, at which a body that stays in place and is unclear is tried too
STRAY_MERIT = 0.1  # against being too far from the last place to be the same person
PRESENCE_MERIT = 0.08  # against a presence of 0
TILES = [complex(x, y) for y in (0.35, 0.65) for x in (0.5, 0.3, 0.7)]  # middles, as shares
NOTHING = np.zeros(0, complex)
ROOM = 0.1  # of the radius, from the trunk and the head to the picture's edge


class Tracker:
    def __init__(self) -> None:
        self._networks, self._tiles = BlazePose(), itertools.cycle(TILES)
        self._circle: Circle | None = None
        self._step, self._missed = 0j, 0  # how far it last moved; and pictures since it was seen
        self._seen = 0  # pictures in which this person has been found
        self._unmarked = 0  # pictures in a row in which only their pixels were followed
        self._merit = 0.0  # the best so far in this picture
        self._last: tuple[Still, Person] | None = None

    @property
    def is_sure(self) -> bool:
        """Whether it follows someone who is more than a glimpse."""
        return self._circle is not None and self._seen >= TRUSTED

    def turned_back(self) -> "Tracker":
        """One that follows the same person through the pictures before."""
        other = copy.copy(self)
        other._step = -self._step
        return other

    def find(self, view: View) -> Person | None:
        carried = self._carried(view.still, view.moving)
        if best := self._best(view.picture, view.moving, carried):
            is_new = self._follow(best.circle)
            self._seen = 1 if is_new else self._seen + 1
            person, self._unmarked = _person(best, view.still, is_new), 0
        elif carried and self._circle and self._last:
            person, self._unmarked = carried, self._unmarked + 1
            hips = (carried.joints - self._last[1].joints)[looks.THIGHS].mean()
            self._circle = Circle(self._circle.middle + hips, self._circle.up)
        else:
            self._missed += 1
            if self._missed >= GONE:
                self._circle = None
            return None
        self._last = view.still, person
        return person

    def _best(self, picture: Array, moving: Array, carried: Person | None) -> Estimate | None:
        best, self._merit = None, 0.0
        for circle, least in self._guesses(picture, moving):
            estimate = self._settled(picture, circle)
            merit = _merit(estimate, moving) - self._surprise(estimate.circle)
            if carried and self._is_staying():
                merit -= _slip(estimate, carried) * (LIVELY if len(moving) else 1)
            if merit > max(least, self._merit):
                best, self._merit = estimate, merit
            if self._merit > (FOUND if self._is_staying() and not len(moving) else SURE):
                break
        return best

    def _is_staying(self) -> bool:
        known = self._circle if self.is_sure else None
        return bool(known and abs(self._step.real) < STAYING * abs(known.up))

    def _carried(self, still: Still, moving: Array) -> Person | None:
        """The last person, moved as their pixels have, for when the network loses them."""
        stays = self._is_staying()
        if not (self._circle and self._last) or self._missed or not self._last[1].is_whole:
            return None
        if self._unmarked >= (HELD if stays else CARRIED):
            return None
        before, known = self._last
        guess = 0j if stays else self._step.real / still.zoom
        person = pixels.carried(known, before, still, guess, stays=stays)
        core = person.joints[looks.CORE]
        near = abs(moving - core.mean()) < NEAR * core.std()
        goes_on = abs((person.steadied - known.steadied).mean().real) > STAYING * core.std()
        if not (stays or (self._seen > 1 and goes_on and 2 * near.sum() > len(near))):
            return None
        return person._replace(is_whole=_is_whole(person.joints, abs(self._circle.up), still))

    def _surprise(self, circle: Circle) -> float:
        """People are mostly upright, and neither turn over nor change size in a moment."""
        if known := self._circle:
            grown = np.log(circle.up / known.up + 1e-9)
            change = np.hypot(grown.real, grown.imag / 2)
        else:
            change = abs(np.angle(1j * circle.up)) / 2
        strays = known is not None and self._seen >= TRUSTED and self._is_far(known, circle)
        return float(np.interp(change, *SURPRISE) + STRAY_MERIT * strays)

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

    def _guesses(self, picture: Array, moving: Array) -> Iterator[tuple[Circle, float]]:
        """Where to look, the likeliest first, and the merit that a person there must have."""
        height, width = picture.shape[:2]
        side = max(width, height)
        if known := self._circle:
            coasted = self._step * min(self._missed + 1, COASTING)
            yield Circle(known.middle + coasted, known.up), KEPT
            if self._is_staying() and self._merit < FOUND:  # a trunk that bends turns the circle
                tilted = (Circle(known.middle, known.up * np.exp(1j * a)) for a in (-TILT, TILT))
                yield from ((each, KEPT) for each in tilted)
        yield from self._detected(picture, complex(width, height) / 2, side, FOUND)
        if len(moving):  # the detector goes by the face, which may not show
            tall = np.ptp(moving.imag)
            middle = complex(moving.real.mean(), moving.imag.min() + tall / 2)
            if tall > SMALLEST:
                yield Circle(middle, -0.6j * tall), FOUND
            yield from self._detected(picture, middle, max(2 * tall, side / 3), FOUND)
        elif not known:  # each part has its turn, for someone who keeps still
            tile = next(self._tiles)
            middle = complex(tile.real * width, tile.imag * height)
            yield Circle(complex(middle.real, height / 2), -0.42j * height), FOUND
            yield from self._detected(picture, middle, side / 2, SURE)

    def _detected(
        self, picture: Array, middle: complex, side: float, least: float
    ) -> Iterator[tuple[Circle, float]]:
        chance, circle = self._networks.detect(picture, middle, side)
        if chance > DETECTED:
            yield circle, least + max(0.5 - chance, 0) / 2

    def _settled(self, picture: Array, circle: Circle) -> Estimate:
        """The network says where it should have looked, and looks again while that helps."""
        best = self._networks.estimate(picture, circle)
        for _ in range(PASSES - 1):
            moved = np.abs(np.subtract(best.circle, circle)).max()
            hopeless = best.sharpness[PAIRS].mean() < max(KEPT / 2, self._merit - BEHIND)
            if moved < SETTLED * abs(circle.up) or hopeless:
                break
            again = self._networks.estimate(picture, circle := best.circle)
            if _merit(again) < _merit(best):
                break
            best = again
        return best


def _merit(estimate: Estimate, moving: Array = NOTHING) -> float:
    """Mainly how sharp the joints are, since the network often finds a presence in a bare wall."""
    middle, up = estimate.circle
    if estimate.presence < PRESENT or abs(up) < SMALLEST:
        return 0.0
    moves = 2 * (abs(moving - middle) < 1.2 * abs(up)).mean() - 1 if len(moving) else 0
    doubt = PRESENCE_MERIT * (1 - estimate.presence)
    return float(estimate.sharpness[PAIRS].mean() + MOTION_MERIT * moves - doubt)


def _slip(estimate: Estimate, carried: Person) -> float:
    """Where the pixels have hardly changed, the body cannot have moved. Another may have come."""
    joints, (middle, up) = _joints(estimate.places), estimate.circle
    if abs(middle - carried.joints[looks.THIGHS].mean()) > abs(up):
        return 0.0
    parts = [looks.SKULL], looks.SHOULDERS, looks.THIGHS, looks.ANKLES
    apart = np.mean([abs((joints - carried.joints)[part].mean()) for part in parts])
    return float(np.interp(apart / carried.joints[looks.CORE].std(), *SLIPPED))


def _joints(landmarks: Array) -> Array:
    return np.concatenate([landmarks[EARS].mean(axis=0)[None], landmarks[PAIRS]])


def _is_whole(joints: Array, radius: float, still: Still) -> bool:
    trunk, room = joints[looks.TRUNK].mean(), ROOM * radius
    ends = joints[looks.SKULL] - 0.5j * room, joints[looks.SHINS].mean(), trunk - room, trunk + room
    return bool(still.has(np.array(ends)).all())


def _person(estimate: Estimate, still: Still, is_new: bool) -> Person:
    joints = _joints(estimate.places)
    body = cv2.warpAffine(estimate.mask, estimate.to_picture, still.grey.shape[::-1]) > 0
    return Person(
        joints,
        still.steadied(joints),
        _joints(estimate.metres),
        body.astype(np.uint8) * 255,
        _is_whole(joints, abs(estimate.circle.up), still),
        is_new,
    )
