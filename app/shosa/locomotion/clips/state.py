"""What the player keeps for each body, and what it is given to play."""

from typing import NamedTuple

import numpy as np

from shosa.locomotion.clips.rows import CHANNELS
from shosa.locomotion.steps.state import KEPT_POSES
from shosa.motion.jit import Array, record_type

SPAN = 6  # frames of a graph that are played between two decisions
GRAPH, MATCHING, ARCADE = range(3)
REST = -1  # in place of a frame: the standing pose

_REAL, _FLOOR, _WHOLE = np.float64, np.complex128, np.int64

PLAYER = record_type(
    head=_REAL,  # the frame that is playing, with its fraction; or REST
    due=_REAL,  # the head at which it next decides
    rate=_REAL,  # seconds of clip in a second
    # The splice.
    offset=(_REAL, (3, CHANNELS)),  # with its velocity and acceleration
    age=_REAL,  # s
    seconds=_REAL,
    laps=_REAL,  # added to the clip's CYCLE, so that it runs on across jumps
    # What moves the root besides the clip.
    drive=_FLOOR,  # m/s
    spin=_REAL,  # rad/s
    pushes=(_FLOOR, 2),  # the first stage of the filter on each of those; the spin's is real
    # Its errand.
    aim=_FLOOR,  # the way still to go, in the direction to take, as seen from the root
    shuffling=np.bool_,  # it has given up the clips until it faces a clear way
    setbacks=_WHOLE,  # of the body's, that it has acted on
    halting=_REAL,  # s since it lost its goal
    dawdling=_REAL,  # s for which it has hardly moved
    busy=_REAL,  # 1 on an errand, and down to 0 once that is done
    calm=_WHOLE,  # ticks since then
    # Its pose. In these rows, the pelvis, the ankles and the feet's YAW are in the world.
    sag=_REAL,
    sag_rate=_REAL,
    newest=_WHOLE,
    poses=(_REAL, (KEPT_POSES, CHANNELS)),  # a ring; TURN is the heading, and each BALL an ankle
)

LOCK = record_type(
    ball=_FLOOR,  # where the clip and the splice last had the foot
    yaw=_REAL,
    shift=_FLOOR,  # from there to where it is held
    twist=_REAL,
    shift_rate=_FLOOR,  # at which those are given back while it is in the air
    twist_rate=_REAL,
    flight=_REAL,  # s left of a shuffling step
    grip=_REAL,  # 0 in the air to 1 on the floor
    ankle=_FLOOR,
    swing=_FLOOR,  # the ankle's velocity
    drop=_REAL,  # m by which it is lowered, if a splice would leave it above the floor
    drop_rate=_REAL,
    parting=_FLOOR,  # m/s at which it should get clear of the other
)

TUNING = record_type(
    method=_WHOLE,
    correction=_REAL,  # rad/s; for ARCADE, all of its turning
    blend=_REAL,  # s
    shuffle=_REAL,  # m
    cruise=_REAL,  # m/s
    jump_cost=_REAL,
    interval=_REAL,  # frames between searches; for ARCADE, in its loop
    loop_speed=_REAL,  # m/s, of ARCADE's loop
)


class ClipTables(NamedTuple):
    """A baked way of walking, as the kernel reads it. A method leaves the others' arrays empty."""

    tuning: Array  # (1,) TUNING
    rows: Array  # (frames + 1, CHANNELS); the last is the standing pose
    starts: Array  # as in `graph.Graph`
    targets: Array
    costs: Array  # s, of each jump
    stops: Array  # (frames,) s, of coming to rest from a frame; infinite where it is not live
    values: Array  # (frames, CELLS) s, of playing from a frame, and of the best that can follow
    features: Array  # (frames + 1, FEATURES) for matching; the last is the standing pose
    scales: Array  # (FEATURES,) by which they were multiplied
    boxes: Array  # (boxes, 2, FEATURES) the least and the most in each run of frames
    room: Array  # (frames,) how many can be played from each


def tables_of(rows: Array, tuning: dict[str, float], **arrays: Array) -> ClipTables:
    """Every book has the same types, so the kernel is compiled once for all methods."""
    settings = np.zeros(1, TUNING)
    for name, value in tuning.items():
        settings[name] = value
    whole, real = np.int64, np.float32
    forms = {"rows": (real, 2), "starts": (whole, 1), "targets": (whole, 1), "costs": (real, 1)}
    forms |= {"stops": (real, 1), "values": (real, 2), "features": (real, 2), "scales": (real, 1)}
    forms |= {"boxes": (real, 3), "room": (whole, 1)}
    fields = {}
    for name, (dtype, axes) in forms.items():
        given = (arrays | {"rows": rows}).get(name, np.zeros((0,) * axes))
        fields[name] = np.ascontiguousarray(given, dtype).view()
        fields[name].setflags(write=False)
    return ClipTables(settings, **fields)
