"""Starts an agent from a recording's stored pose, where its commands now lead elsewhere."""

import math

from shosa.actions.body import Body
from shosa.actions.walk import Walk
from shosa.anim.parts import LOWER_BODY
from shosa.motion.clip_angles import headings
from shosa.motion.jit import Array
from shosa.motion.skeleton import HIPS

NEAR, ALIGNED = 0.15, 0.5  # m and radians, within which it carries on with all that it was doing


def resume_from(body: Body, hips: Array, rotations: Array) -> None:
    """A body that was shown elsewhere is stood there, and keeps only its walk's goal."""
    cast, apart = body.cast, math.dist(body.positions[HIPS, ::2], hips[::2])
    shown, own = (
        float(headings(each[None, HIPS])[0]) for each in (rotations, cast.rotations[body.row])
    )
    if apart > NEAR or abs(math.remainder(shown - own, math.tau)) > ALIGNED:
        walk = body.find(Walk)
        body.clear(LOWER_BODY, walk)
        cast.stand_at(body.member, (hips[0], hips[2], shown))
        if walk:
            walk.wake(body)
    cast.ease_from(body.row, hips, rotations)
