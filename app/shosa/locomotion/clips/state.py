"""The state that a clip walker keeps for each body, and the tables that it plays from."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shosa.anim.player import player_fields
from shosa.locomotion.clips.rows import CHANNELS
from shosa.motion.jit import Array, record_type

SPAN = 6  # frames of a graph that are played between two decisions
GRAPH, MATCHING, ARCADE = range(3)
REST = -1  # in place of a frame: the standing pose

_REAL, _FLOOR, _WHOLE = np.float64, np.complex128, np.int64

PLAYER = record_type(
    head=_REAL,  # the frame that is playing, with its fraction; or REST
    due=_REAL,  # the head at which it next decides
    rate=_REAL,  # seconds of clip in a second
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
    # Its pose. The pelvis, the ankles and the feet's YAW are kept in the world.
    sag=_REAL,
    sag_rate=_REAL,
    **player_fields(CHANNELS),  # in its `poses`, TURN is the heading and each BALL an ankle
)

TUNING = record_type(
    method=_WHOLE,
    correction=_REAL,  # rad/s; for ARCADE, all of its turning
    blend=_REAL,  # s
    shuffle=_REAL,  # m
    cruise=_REAL,  # m/s
    jog_cruise=_REAL,  # m/s, of the slowest steady run
    run_cruise=_REAL,  # m/s; no more than `cruise` if no clip runs
    jump_cost=_REAL,
    interval=_REAL,  # frames between searches
    # ARCADE's two loops: the walk and the run.
    loop_starts=(_REAL, 2),
    loop_frames=(_REAL, 2),
    loop_speeds=(_REAL, 2),  # m/s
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
    run_values: Array  # the same for a body that runs; empty if no clip does
    run_speeds: Array  # (frames,) m/s a little after each, or 0 where it does not run then
    features: Array  # (frames + 1, FEATURES) for matching; the last is the standing pose
    scales: Array  # (FEATURES,) by which they were multiplied
    boxes: Array  # (boxes, 2, FEATURES) the least and the most in each run of frames
    room: Array  # (frames,) how many can be played from each


def tables_of(rows: Array, tuning: Mapping[str, ArrayLike], **arrays: Array) -> ClipTables:
    """All tables have the same types, so the kernel is compiled once for all methods."""
    settings = np.zeros(1, TUNING)
    for name, value in tuning.items():
        settings[name] = value
    whole, real = np.int64, np.float32
    forms = {"rows": (real, 2), "starts": (whole, 1), "targets": (whole, 1), "costs": (real, 1)}
    forms |= {"stops": (real, 1), "values": (real, 2), "features": (real, 2), "scales": (real, 1)}
    forms |= {
        "boxes": (real, 3),
        "room": (whole, 1),
        "run_values": (real, 2),
        "run_speeds": (real, 1),
    }
    fields = {}
    for name, (dtype, axes) in forms.items():
        given = (arrays | {"rows": rows}).get(name, np.zeros((0,) * axes))
        fields[name] = np.ascontiguousarray(given, dtype).view()
        fields[name].setflags(write=False)
    return ClipTables(settings, **fields)
