"""Takes that the `steps` walker performs, for a walker that was given no clips.

They keep the phase of the stride in place of arms, so the walk and run verbs play on them.
"""

import math
from collections.abc import Sequence

import numpy as np

from shosa.anim import masks
from shosa.anim.base_pose import BASE_POSE
from shosa.cache import Arrays, baked
from shosa.locomotion.clips.pace import JOG
from shosa.locomotion.clips.rows import RATE
from shosa.locomotion.clips.tracks import rows_of
from shosa.locomotion.steps.walker import StepsWalker
from shosa.locomotion.takes import Take
from shosa.motion import quaternions
from shosa.motion.clip_angles import clip_rotations, in_one_hemisphere
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, records
from shosa.motion.skeleton import HIPS, REFERENCE

LEAD = 0.2  # s of standing before each take
FAR = 30.0  # m

EVEN = Gait(unevenness=0.0)  # or no stride would loop

# A take is a list of legs: degrees to turn left, metres to the goal, seconds until the next, and
# the adverb `run` if it is not 0. Turns come at several phases of the stride. Mirroring gives those
# to the right.
Script = Sequence[tuple[float, ...]]
STRAIGHT: Script = [(0, FAR, 8.0)]
WALKS: list[Script] = [
    STRAIGHT,
    *([(0, metres, 2.2 + metres / 1.2)] for metres in (0.7, 1.2, 1.9, 2.6, 2.95)),
    *([(degrees, FAR, 3.2)] for degrees in (45, 90, 135, 179)),
    *([(degrees, 0.8, 3.6)] for degrees in (90, 170)),
    *(
        [(0, FAR, 1.9), *((degrees, FAR, seconds + degrees / 130) for _ in range(3))]
        for degrees, seconds in ((25, 1.25), (55, 1.4), (90, 1.3), (135, 1.4), (175, 1.4))
    ),
    [(0, FAR, 1.9), (100, FAR, 0.8), (-120, FAR, 0.9), (170, FAR, 1.1), (-150, FAR, 2.8)],
]
RUNS: list[Script] = [
    [(0, FAR, 3.8, 1)],
    *([(0, metres, 2.4 + metres / 3.2, 1)] for metres in (3.2, 5.6, 6.2)),
    *([(degrees, FAR, 2.2 + degrees / 180, 1)] for degrees in (90, 179)),
    [(0, FAR, 1.5, 1), (22, FAR, 0.9, 1), (45, FAR, 1.2, 1), (-45, FAR, 1.1, 1), (90, FAR, 2.2, 1)],
    [(0, FAR, 1.5, 1), (130, FAR, 2.3, 1), (175, FAR, 3.1, 1)],
    [(0, FAR, 1.5), (0, FAR, 1.6, 1), (0, FAR, 2.0), (0, FAR, 1.5, JOG), (0, FAR, 1.9)],
    [
        (0, FAR, 2.4, JOG),
        (50, FAR, 1.3, JOG),
        (0, FAR, 1.1, 1),
        (0, FAR, 1.3, JOG),
        (0, 2.2, 2.8, JOG),
    ],
]


def synthetic_tracks() -> list[Array]:
    """Those of WALKS, and then of RUNS. The first of each is a start, and then goes straight."""

    def perform() -> Arrays:
        return {f"take{index}": _perform(each) for index, each in enumerate(WALKS + RUNS)}

    return list(baked("synthetic-takes", b"", __name__, perform).values())


def _perform(script: Script) -> Array:
    walker, now = StepsWalker(Ground()), records(1, BASE_POSE)
    walker.add(0, REFERENCE, (0.0, 0.0), 0.0, EVEN)
    frames: list[Array] = []

    def film(seconds: float) -> None:
        for _ in range(round(seconds * RATE)):
            walker.advance(len(frames) / RATE, now)
            frames.append(now.copy())

    film(LEAD)
    for degrees, metres, seconds, *run in script:
        walker.set_gait(0, EVEN._replace(run=sum(run)))
        (x, _, z), heading = now[0].hips, now[0].heading + math.radians(degrees)
        walker.go_to(0, x + metres * math.sin(heading), z + metres * math.cos(heading))
        film(seconds)

    shot = np.concatenate(frames)
    tilts = clip_rotations(shot["angles"][:, : HIPS + 1])[:, HIPS]
    take = Take(
        frame_time=1 / RATE,
        pelvis=in_one_hemisphere(
            quaternions.mul(quaternions.about(quaternions.Y, shot["heading"]), tilts)
        ),
        **{
            name: shot[name]
            for name in ("hips", "heading", "angles", "ankles", "feet", "toes", "planted")
        },
    )
    weights = [shot[name] for name in ("moving", "cycle", "swing", "running")]
    return rows_of(take, np.column_stack([*weights, shot["overrides"][:, masks.PELVIS]]))
