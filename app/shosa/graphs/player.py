"""Carries one body along a route, with a splice over each jump and its planted feet held.

It works out one row a tick, and the rows are the control points of a cubic B-spline.
"""

import cmath
import copy
import functools
import math

import numpy as np

from shosa.anim.base_pose import PoseSource
from shosa.anim.splice import to_rest
from shosa.graphs import routes, tracks
from shosa.graphs.graph import Graph
from shosa.graphs.routes import Route
from shosa.graphs.tracks import PLAYED, RATE
from shosa.locomotion.clips.player import BRAKING, spline_shares
from shosa.motion import quat
from shosa.motion.angles import from_rotation
from shosa.motion.jit import Array, Record
from shosa.motion.skeleton import HIPS, REFERENCE, TOES, Skeleton

SHORTEST_SPLICE, LONGEST_SPLICE = 11, 30  # ticks
TICKS_A_METRE, TICKS_A_RADIAN = 50, 12  # that a splice lasts, for the points and the angles
IDLE_STRETCH = 60  # ticks that are laid at once, when the route runs out
RELEASE, RESPONSE = (
    0.3,
    0.5,
)  # shares a tick: of its shift that a lifted foot gives back, and how soon
MOST_SHIFT, MOST_TWIST = 0.2, 0.5  # m and rad, beyond which a held foot is let slide
BALL_HEIGHT = float(REFERENCE.rest[TOES[0], 1])
X, Y, Z = (slice(axis, tracks.POINTS.stop, 3) for axis in range(3))
QUATERNIONS = slice(tracks.PELVIS.start, tracks.FEET.stop)
HEADING = tracks.HEADING.start


def scale_of(skeleton: Skeleton) -> float:
    return skeleton.leg_length / REFERENCE.leg_length


def in_world(rows: Array, turn: float, shift: complex) -> Array:
    """The played channels of rows (..., channels), placed as by a tick of a route."""
    rows = rows[..., :PLAYED].astype(float)
    places = shift + (rows[..., Z] + 1j * rows[..., X]) * cmath.rect(1, turn)
    rows[..., X], rows[..., Z] = places.imag, places.real
    rows[..., HEADING] += turn
    return rows


class Fitting:
    """Turns rows into the base pose of one body, on a floor at some `level`."""

    def __init__(self, skeleton: Skeleton, level: float) -> None:
        self.scale, joints = scale_of(skeleton), [HIPS, *TOES]
        self._lifts = level + skeleton.rest[joints, 1] - self.scale * REFERENCE.rest[joints, 1]
        self._to_balls = skeleton.offsets[list(TOES)].tolist()

    def write(self, row: Array, base_pose: Record) -> None:
        points = row[tracks.POINTS].reshape(3, 3) * self.scale
        points[:, 1] += self._lifts
        turns = row[QUATERNIONS].reshape(3, 4)
        pelvis, *feet = (turns / np.sqrt(np.vecdot(turns, turns))[:, None]).tolist()
        base_pose.hips, base_pose.heading = points[0], row[HEADING]
        base_pose.angles, base_pose.toes = row[tracks.ANGLES].reshape(-1, 3), row[tracks.TOES]
        base_pose.angles[HIPS] = from_rotation(HIPS, pelvis)
        heading = quat.exp((0.0, float(row[HEADING]), 0.0))
        feet = [quat.mul(heading, foot) for foot in feet]
        base_pose.feet = feet
        base_pose.ankles = points[1:] - list(map(quat.rotate, feet, self._to_balls))
        base_pose.overrides = 1.0


class GraphPlayer(PoseSource):
    """`route` begins with the latest tick that has been worked out, which is number `ticks`."""

    def __init__(
        self, graph: Graph, fitting: Fitting, slot: int, route: Route, time: float
    ) -> None:
        self.graph, self.fitting, self.route, self.began = graph, fitting, route, time
        self.ticks, self._slot = 0, slot
        frame = int(route.frames[0])
        rows = in_world(graph.database.rows[frame - 1 : frame + 1], route.turns[0], route.shifts[0])
        self._rows = rows[[0, 0, 0, 1]]
        self._planted = graph.database.planted[[frame] * 4]
        self._splices = np.zeros((LONGEST_SPLICE, PLAYED))  # to be added to the coming ticks
        self._balls = (rows[1, Z] + 1j * rows[1, X])[1:]  # where clip and splice last had them
        self._shifts, self._rates = np.zeros(2, complex), np.zeros(2, complex)
        self._twists = np.zeros(2)

    def catch_up(self, time: float) -> float:
        """Work out the ticks that `time` needs. Return how far it is through its own."""
        whole, share = divmod(max(time - self.began, 0.0) * RATE, 1.0)
        while self.ticks < whole + 2:
            self._tick()
        return share

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        share = self.catch_up(time)
        before, after, later = spline_shares(share)
        shares = before, 1.0 - before - after - later, after, later
        base_pose = base_poses[self._slot]
        self.fitting.write(np.dot(shares, self._rows), base_pose)
        base_pose.planted = self._planted[1 + (share > 0.5)]
        return []

    def until(self, tick: int) -> Route:
        """The route from now up to that tick, with it."""
        while len(self.route.frames) <= tick - self.ticks:
            idle = self.graph.idle(int(self.route.frames[-1]), IDLE_STRETCH)
            self.route = self.route.then(routes.lay(self.graph.database, self.route, idle))
        return self.route.part(0, tick - self.ticks + 1)

    def take(self, tick: int, route: Route) -> None:
        """Go this way after that tick."""
        self.route = self.until(tick).then(route)

    def _tick(self) -> None:
        database = self.graph.database
        (old, frame), (old_turn, turn), (old_shift, shift) = (
            each.tolist() for each in self.until(self.ticks + 1)
        )
        self.route, self.ticks = self.route.part(1), self.ticks + 1
        rows = in_world(
            database.rows[max(frame - 2, database.first[frame]) : frame + 1], turn, shift
        )
        bent = turn - old_turn
        if frame != old + 1:
            self._splice(in_world(database.rows[old - 1 : old + 2], old_turn, old_shift), rows)
            bent = 0.0
        row = rows[-1].copy()
        turns = row[QUATERNIONS].reshape(3, 4)
        turns *= np.copysign(1, np.vecdot(turns, self._rows[-1, QUATERNIONS].reshape(3, 4)))[
            :, None
        ]
        lowest = np.minimum(row[Y][1:], BALL_HEIGHT)
        row += self._splices[0]
        self._splices = np.concatenate([self._splices[1:], np.zeros((1, PLAYED))])
        row[Y][1:] = np.maximum(row[Y][1:], lowest)
        self._hold_feet(row, rows[-1] - rows[-2], database.rows[frame, tracks.CONTACTS], bent)
        self._rows = np.concatenate([self._rows[1:], row[None]])
        self._planted = np.concatenate([self._planted[1:], database.planted[frame, None]])

    def _splice(self, old: Array, new: Array) -> None:
        """Each is three rows about the tick before the jump. A splice under way is left to run."""
        latest = self._rows[-1, QUATERNIONS].reshape(3, 4)
        both = np.array([old, new[[0, -2, -1]]])
        turns = both[..., QUATERNIONS].reshape(2, 3, 3, 4)
        turns = turns * np.copysign(1, np.vecdot(turns[:, 1], latest))[:, None, :, None]
        both[..., QUATERNIONS] = turns.reshape(2, 3, 12)
        before, offset, after = both[0] - both[1]
        size = TICKS_A_METRE * abs(offset[tracks.POINTS]).max()
        size = max(size, TICKS_A_RADIAN * abs(offset[HEADING:]).max())
        ticks = min(max(round(size), SHORTEST_SPLICE), LONGEST_SPLICE)
        self._splices = self._splices + _curves(ticks) @ (offset, (after - before) / 2)

    def _hold_feet(self, row: Array, step: Array, contacts: Array, bent: float) -> None:
        """A planted ball moves only as it does in its clip. In the air it gives the shift back."""
        grip = np.clip(1.5 * contacts - 0.25, 0.0, 1.0).astype(float)
        balls, own = ((each[Z] + 1j * each[X])[1:] for each in (row, step))
        self._rates = (1 - grip) * (self._rates - RESPONSE * (RELEASE * self._shifts + self._rates))
        shifts = self._shifts + self._rates - grip * (balls - self._balls - own)
        self._shifts = shifts / np.maximum(abs(shifts) / MOST_SHIFT, 1.0)
        twists = self._twists * (1 - RELEASE * (1 - grip)) - grip * bent
        self._balls, self._twists = balls, twists.clip(-MOST_TWIST, MOST_TWIST)
        held = balls + self._shifts
        row[X][1:], row[Z][1:] = held.imag, held.real
        for foot, twist in zip(row[tracks.FEET].reshape(2, 4), self._twists.tolist(), strict=True):
            foot[:] = quat.mul(quat.exp((0.0, twist, 0.0)), foot.tolist())

    def __deepcopy__(self, memo: dict[int, object]) -> "GraphPlayer":
        return copy.copy(self)  # its arrays are replaced, and never changed


@functools.cache
def _curves(ticks: int) -> Array:
    """(LONGEST_SPLICE, 2) what is left of an offset, and of a change in it for each tick."""
    braking = min(math.ceil(BRAKING * RATE), ticks)
    return np.array(
        [
            (to_rest(1.0, 0.0, 0.0, ticks, t), to_rest(0.0, 1.0, 0.0, braking, t))
            for t in range(1, LONGEST_SPLICE + 1)
        ]
    )
