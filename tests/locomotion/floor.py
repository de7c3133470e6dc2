"""A walker with its base poses, for tests that need no stage."""

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.locomotion.spec import choose, prepare
from shosa.motion.gait import Gait
from shosa.motion.ground import Bounds, Ground, Obstacle
from shosa.motion.jit import records
from shosa.motion.skeleton import REFERENCE

OPEN, USUAL = Ground(), Gait()
ROOM = Ground(
    Bounds(-3.5, -3.5, 3.5, 3.5),
    (Obstacle(1.5, 1, 0.6, 0.4, 0.3), Obstacle(-2, -2, 1, 0.05, 0.7), Obstacle(-1, 1.5, 0.3, 0.3)),
)


def clearance(points, obstacle):
    """The distance of each (x, z) from a rectangle."""
    x, z = (np.asarray(points) - obstacle[:2]).T
    cos, sin = np.cos(obstacle.facing), np.sin(obstacle.facing)
    local = np.abs([x * cos - z * sin, x * sin + z * cos]).T
    return np.linalg.norm(np.maximum(local - obstacle[2:4], 0), axis=-1)


class Floor:
    def __init__(self, *bodies, ground=OPEN, gait=USUAL, skeleton=REFERENCE, walker="steps"):
        """Each body is (x, z, facing). With none, one stands at the origin.

        `walker` is a name or a baked way.
        """
        bodies = bodies or [(0.0, 0.0, 0.0)]
        way = prepare(choose(walker)) if isinstance(walker, str) else walker
        self.walker, self.base_poses = way.walker(ground), records(len(bodies), BASE_POSE)
        for slot, (x, z, facing) in enumerate(bodies):
            self.walker.add(slot, skeleton, (x, z), facing, gait)
        self.time = 0.0
        self.step(0.0)

    @property
    def places(self):
        return self.base_poses["hips"][:, ::2].copy()

    def step(self, dt):
        """Returns each arrival's slot, and its seconds into this step."""
        before, self.time = self.time, self.time + dt
        return [(slot, at - before) for slot, at in self.walker.advance(self.time, self.base_poses)]

    def film(self, seconds, rate=60):
        """The first body's base poses."""
        frames = records(round(seconds * rate), BASE_POSE)
        for frame in range(len(frames)):
            self.step(1 / rate)
            frames[frame] = self.base_poses[0]
        return frames

    def until_arrivals(self, count=1, most_seconds=60):
        """Everyone's places (frames, bodies, 2), until so many have arrived."""
        track = [self.places]
        while count:
            assert len(track) < most_seconds * 20, "someone never arrived"
            count -= len(self.step(1 / 20))
            track.append(self.places)
        return np.array(track)
