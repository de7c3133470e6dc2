"""Tells where and when each foot will land, for rough ground."""

from shosa.locomotion.steps.state import TICK
from shosa.motion.jit import Array, kernel


@kernel
def foresee(bodies: Array, feet: Array, treads: Array) -> None:
    for slot in range(len(bodies)):
        for index in range(2):
            body, foot, tread = bodies[slot], feet[slot, index], treads[slot, index]
            tread.down, tread.landing = not foot.airborne, foot.ball
            tread.landing_yaw, tread.seconds = foot.print_yaw, foot.land_time - body.elapsed + TICK
