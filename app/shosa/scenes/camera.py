"""A script's camera moves. The camera is not the stage's, so whoever has one follows them."""

import math
from typing import NamedTuple

from shosa.motion.smooth import ease
from shosa.scenes.files import Shot


class CameraMove(NamedTuple):
    """What is None stays as it was. Metres, radians, and the stage's clock."""

    start: float
    end: float
    target: tuple[float, ...]
    yaw: float | None
    pitch: float | None
    distance: float | None


class Dolly:
    def __init__(self) -> None:
        self._move: CameraMove | None = None
        self._origin: Shot | None = None  # None once the move is over

    def shot(self, move: CameraMove | None, time: float, present: Shot) -> Shot | None:
        """Where the camera should be, or None if no move is under way."""
        if move != self._move:
            self._move, self._origin = move, present
        if move is None or (origin := self._origin) is None:
            return None
        share = 1.0 if time >= move.end else ease(time, move.start, move.end)
        if share == 1:
            self.let_go()

        def toward(before: float, after: float | None) -> float:
            return before if after is None else before + share * (after - before)

        x, y, z = map(toward, origin.target, move.target)
        turn = 0.0 if move.yaw is None else math.remainder(move.yaw - origin.yaw, math.tau)
        pitch, distance = toward(origin.pitch, move.pitch), toward(origin.distance, move.distance)
        return Shot((x, y, z), origin.yaw + share * turn, pitch, distance)

    def let_go(self) -> None:
        """Leave the camera alone until the next move."""
        self._origin = None
