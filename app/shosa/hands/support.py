"""The body's support for hands that reach, lift and work: the same that a gesture gets."""

import math
from typing import NamedTuple

import numpy as np

from shosa.hands.aims import CATCHING_UP, Abandoned, Aim
from shosa.hands.fades import Fades
from shosa.hands.holding import Following
from shosa.hands.things import Bodies, Carried
from shosa.motion import channels, quat, vec
from shosa.motion.jit import Array
from shosa.motion.skeleton import HIPS, REFERENCE
from shosa.motion.smooth import ease
from shosa.motion.vec import Vec3
from shosa.verbs.key_poses import body_file
from shosa.verbs.support import couplings
from shosa.verbs.support.layer import add_to_one

FURTHEST = 0.5  # m of a wrist's travel that the support answers; the solver sees to the rest
GIVING_WAY = 0.7  # of a gesture's own support, that is given up while a hand is led
SOFT_KNEES = 0.006  # m that the hips stay down, so that rising from a stoop locks no knee
MOMENTS = ((couplings.LEAD, 1.0), (0.0, 0.0), (-couplings.LAG, -1.0))  # seconds, and haste


class Viewpoint(NamedTuple):
    """One wrist's place of rest, from which its travel is measured."""

    hips: Vec3
    heading: float
    stature: float
    side: int

    def travel(self, wrist: Vec3) -> Array:
        """Out, up and ahead, on the reference body."""
        x, y, z = quat.rotate(quat.about_y(-self.heading), vec.sub(wrist, self.hips))
        way = np.array([x * (1 - 2 * self.side), y, z]) / self.stature
        way += REFERENCE.rest[HIPS] - body_file().value.rest.wrist
        return np.asarray(way / (1 + (way @ way / FURTHEST**2) ** 2) ** 0.25)


def add_support(
    bodies: Bodies, row: int, aims: tuple[Fades[Aim | None], ...], gesture: Array, time: float
) -> None:
    """Add it to the agent's channels, before they are fitted to the character."""
    drive, load, free, soft = np.zeros((1, 4, 2, 3)), 0.0, 1.0, 0.0
    pose, stature = bodies.base_poses[row], float(bodies.builds["stature"][row])
    for side, fades in enumerate(aims):
        seen = Viewpoint(tuple(pose.hips.tolist()), float(pose.heading), stature, side)
        for when, (ahead, haste) in enumerate(MOMENTS):
            for share, aim in fades.shares(time, haste):
                if aim:
                    drive[0, when, side] += share * _travel(
                        aim, bodies, row, seen, time, ahead, haste
                    )
        led = [(share, aim) for share, aim in fades.shares(time) if aim]
        load += sum(share * aim.goal(pose, time).load for share, aim in led)
        free *= 1 - sum(share for share, _ in led)
        soft += sum(share for share, aim in fades.shares(time, -1.0) if aim)
    drive[0, couplings.SWUNG] = drive[0, couplings.LATE]
    own, answer = gesture.astype(float), np.zeros((1, channels.SUPPORT_COUNT))
    couplings.respond(drive, float(load), answer)
    answer[0, 1] -= SOFT_KNEES * math.tanh(2 * soft)
    own[channels.SUPPORT :] = answer[0] - GIVING_WAY * (1 - free) * gesture[channels.SUPPORT :]
    add_to_one(own, bodies.base_poses, row, bodies.channels[row])


def _travel(
    aim: Aim, bodies: Bodies, row: int, seen: Viewpoint, time: float, ahead: float, haste: float
) -> Array:
    """Where an aim wants its wrist so many seconds `ahead`. A carried thing asks for no travel."""
    if isinstance(aim, Abandoned):
        share = ease(time - aim.since, 0.0, CATCHING_UP)
        heading = seen.heading + share * math.remainder(aim.heading - seen.heading, math.tau)
        hips = vec.add(seen.hips, vec.scale(vec.sub(aim.hips, seen.hips), share))
        seen = seen._replace(hips=hips, heading=heading)
        return _travel(aim.aim, bodies, row, seen, time, ahead, haste)
    if not isinstance(aim, Following):
        return seen.travel(aim.goal(bodies.base_poses[row], time).wrist)
    hold, travel = aim.hold, np.zeros(3)
    for share, station in hold.thing.stations.shares(time, haste):
        if not isinstance(station, Carried):
            frame = station.placement(bodies, time + ahead).turned(hold.facing)
            travel += share * seen.travel(frame.moved(hold.grips[aim.side].wrist))
    return travel
