"""What is kept for each agent that performs verbs, as rows of record arrays."""

from typing import NamedTuple

import numpy as np

from shosa.motion import channels
from shosa.motion.intrinsics import padded
from shosa.motion.jit import Array, record_type
from shosa.verbs.adverbs import ADVERBS, PARAMETER_COUNT
from shosa.verbs.weights import MOST_EXAMPLES

LOOP_KINDS = ("stance", "breath", "sway", "walk", "run")
GAIT_KINDS = LOOP_KINDS[3:]

# An agent's plays. A gesture runs in the slot of the first part that it owns.
GESTURE_SLOTS = channels.PART_COUNT
BREATH_SLOT, SWAY_SLOT = GESTURE_SLOTS, GESTURE_SLOTS + 1
RUNNING_SLOTS = SWAY_SLOT + 1
REQUEST_SLOT = RUNNING_SLOTS  # what a command asks for
FADING_SLOT = REQUEST_SLOT + 1  # the first of one for each part: what a crossfade fades out
FORMER_SLOT = FADING_SLOT + channels.PART_COUNT  # likewise: what it would, after this change
SLOTS = FORMER_SLOT + channels.PART_COUNT

MOST_WIDTH = padded(channels.COUNT)  # of a row of control points
NO_VERB = -1
MOST_KNOTS = 8
GOES_ON, RELAXES, DROPPED = range(3)

PLAY = record_type(
    verb=np.int64,  # in the library, or NO_VERB
    action=np.int64,
    phase=np.float64,  # at the performer's clock
    began=np.float64,  # stage time
    wait=np.float64,  # s over which it gathers speed, while a splice brings the limbs to it
    holds=np.bool_,  # asked to stay on its stroke
    held=np.bool_,  # and now standing still there
    fate=np.int8,  # what the next order does with it
    knot_count=np.int16,  # 0 unless its time warp is dictated
    laps=np.int32,  # times that it has yet to go back from its hold to its stroke
    target=(np.float64, 4),  # homogeneous; zeros for none
    jitter=(np.float64, len(ADVERBS)),  # added to the adverbs, so no two performances are alike
    knots=(np.float64, (MOST_KNOTS, 2)),  # s after it began, and the phase then
)
"""One performance of one verb."""

NO_ORDER, PLAY_REQUEST, MEET_FATES, SET_GOALS, SAMPLE = range(5)

PERFORMER = record_type(
    present=np.bool_,
    seed=np.int64,
    clock=np.float64,  # stage time at which the plays' phases hold
    played=np.int64,
    style=np.int64,  # of `splice.TRANSITIONS`
    fixed_seconds=np.float64,  # that each transition takes; 0 to suit the offset
    parameters_set=np.float64,  # stage time
    # Once the adverbs have settled a verb's weights hold, so they are kept, after its log rate.
    weighed=(np.uint8, GESTURE_SLOTS + len(LOOP_KINDS)),
    weights=(np.float64, (GESTURE_SLOTS + len(LOOP_KINDS), 1 + MOST_EXAMPLES)),
    parameters=(np.float64, (PARAMETER_COUNT, 4)),
    goals=(np.float64, PARAMETER_COUNT),
    # So are a gesture's four control points, blended; a frame then needs one new one at the most.
    kept_points=(np.int64, (GESTURE_SLOTS, 4)),  # which they are, or -1; each is at its index % 4
    blended=(np.float64, (GESTURE_SLOTS, 4 * MOST_WIDTH)),
)

ENDING = record_type(row=np.int64, action=np.int64, time=np.float64)
"""A gesture that has played to its end."""

# Rows of the scratch array. The last three are triples: a value and two derivatives.
QUERY, PACKED, GAPS, SPARE, SHOWN, OLD, NEW = 0, 1, 2, 3, 4, 7, 10
SCRATCH_ROWS = NEW + 3


class VerbTable(NamedTuple):
    """A library's arrays, and room to work in."""

    verbs: Array
    spaces: Array
    controls: Array
    scratch: Array  # (SCRATCH_ROWS, channels)
