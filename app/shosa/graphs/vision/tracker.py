"""Finds one person in each picture, and keeps to them from one picture to the next."""

import itertools
from collections.abc import Iterator

import numpy as np

from shosa.graphs.vision import looks
from shosa.graphs.vision.blazepose import BlazePose, Circle, Estimate
from shosa.graphs.vision.flow import Flow, carried, flow_between
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import GONE, HIDDEN, Person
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
STAYING = 0.07  # of the radius: the most by which someone who stays in place moves in a picture
TILT = 0.7  # rad to either side, at which a body that stays in place and is unclear is tried too
STRAY_MERIT = 0.1  # against being too far from the last place to be the same person
PRESENCE_MERIT = 0.08  # against a presence of 0
TILES = [complex(x, y) for y in (0.35, 0.65) for x in (0.5, 0.3, 0.7)]  # middles, as shares
ROOM = 0.1  # of the radius, from the trunk and the head to the picture's edge


class Tracker:
    def __init__(self) -> None:
        self._networks, self._tiles = BlazePose(), itertools.cycle(TILES)
        self._circle: Circle | None = None
        self._step, self._missed = 0j, 0  # how far it last moved; and pictures since it was seen
        self._seen = 0  # pictures in which this person has been found
        self._merit = 0.0  # the best so far in this picture
        self._before: Array | None = None
        self._zoom, self._shift = 1 + 0j, 0j  # of the camera, since nobody was in view
        self._last: tuple[Array, Person, complex, complex] | None = None  # with the camera's then

    def find(self, picture: Array) -> Person | None:
        """In (height, width, 3) bytes."""
        flow = Flow() if self._before is None else flow_between(self._before, picture)
        self._before = picture
        self._zoom *= flow.zoom
        self._shift = self._shift * flow.zoom + flow.shift
        best, self._merit = None, 0.0
        for circle, least in self._guesses(picture, flow):
            estimate = self._settled(picture, circle)
            merit = _merit(estimate, flow) - self._surprise(estimate.circle)
            if merit > max(least, self._merit):
                best, self._merit = estimate, merit
            if self._merit > (FOUND if self._is_staying() and not len(flow.moving) else SURE):
                break
        if best is None:
            self._missed += 1
            if self._missed >= (HIDDEN if self._last and self._last[1].stays else GONE):
                self._circle, self._zoom, self._shift = None, 1, 0
            return None
        is_new = self._follow(best.circle)
        person = _person(best, picture.shape[1::-1], is_new, self._zoom, self._shift)
        self._seen = 1 if is_new else self._seen + 1
        stays = person.is_whole and self._is_staying()
        person = person._replace(course=self._course(picture, person), stays=stays)
        self._last = picture, person, self._zoom, self._shift
        return person

    def _is_staying(self) -> bool:
        known = self._circle if self._seen >= TRUSTED else None
        return bool(known and abs(self._step.real) < STAYING * abs(known.up))

    def _course(self, picture: Array, person: Person) -> complex:
        """The network's joints jitter as much as a hop moves them, and their pixels do not."""
        if person.is_new or self._last is None:
            return 0j
        before, known, zoom, shift = self._last
        points, radius = looks.upper_body(known.joints), known.joints[looks.CORE].std()
        start = points.mean()
        guess = looks.upper_body(person.joints).mean() - start
        end = start + carried(before, picture, points, guess, max(radius, 1.0))
        return complex(known.course + (end - self._shift) / self._zoom - (start - shift) / zoom)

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

    def _guesses(self, picture: Array, flow: Flow) -> Iterator[tuple[Circle, float]]:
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
        if len(moving := flow.moving):  # the detector goes by the face, which may not show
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
            if _merit(again, Flow()) < _merit(best, Flow()):
                break
            best = again
        return best


def _merit(estimate: Estimate, flow: Flow) -> float:
    """Mainly how sharp the joints are, since the network often finds a presence in a bare wall."""
    middle, up = estimate.circle
    if estimate.presence < PRESENT or abs(up) < SMALLEST:
        return 0.0
    moves = 2 * (abs(flow.moving - middle) < 1.2 * abs(up)).mean() - 1 if len(flow.moving) else 0
    doubt = PRESENCE_MERIT * (1 - estimate.presence)
    return float(estimate.sharpness[PAIRS].mean() + MOTION_MERIT * moves - doubt)


def _person(
    estimate: Estimate, size: tuple[int, ...], is_new: bool, zoom: complex, shift: complex
) -> Person:
    joints, metres = (
        np.concatenate([each[EARS].mean(axis=0)[None], each[PAIRS]])
        for each in (estimate.places, estimate.metres)
    )
    trunk, room = joints[looks.TRUNK].mean(), ROOM * abs(estimate.circle.up)
    ends = np.array(
        [joints[looks.SKULL] - 0.5j * room, joints[looks.SHINS].mean(), trunk - room, trunk + room]
    )
    is_whole = (ends.real > 0) & (ends.real < size[0]) & (ends.imag > 0) & (ends.imag < size[1])
    body = cv2.warpAffine(estimate.mask, estimate.to_picture, size) > 0
    return Person(
        joints,
        (joints - shift) / zoom,
        0j,
        metres,
        body.astype(np.uint8) * 255,
        bool(is_whole.all()),
        is_new,
    )
