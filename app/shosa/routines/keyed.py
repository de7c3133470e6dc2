"""A thing that its keys lead."""

import math
from typing import NamedTuple

from shosa.figures.props import Prop
from shosa.hands.things import Bodies, Placement, yawed
from shosa.motion import quat, vec
from shosa.routines.tracks import RoutineCurve


class Keyed(NamedTuple):
    """Keys are in the thing's own axes as the scene has it, and turn it about its pivot."""

    prop: Prop
    track: RoutineCurve
    began: float = math.inf
    facing: float = 0.0  # by which a thing that looks the same either way is turned in the hands

    def placement(self, bodies: Bodies, time: float) -> Placement:
        return self.at(time - self.began)

    def at(self, seconds: float) -> Placement:
        x, y, z, pitch, yaw, roll = self.track.at(seconds).tolist()
        home, pivot = Placement(self.prop.place, yawed(self.prop.facing)), self.prop.pivot
        turn = quat.mul(home.turn, quat.exp((pitch, yaw, roll)))
        place = vec.sub(home.moved(vec.add(pivot, (x, y, z))), quat.rotate(turn, pivot))
        return Placement(place, turn).turned(self.facing)
