"""Writes what commands ask of an agent's plays. numpy's own fields would take longer."""

from shosa.motion.jit import Array, frame_kernel
from shosa.verbs.state import GESTURE_SLOTS, GOES_ON, NO_VERB, REQUEST_SLOT

NO_SLOT = -1


@frame_kernel
def request(plays: Array, row: int, verb: int, action: int, holds: bool, laps: int) -> None:
    """Ask for a gesture with no target, jitter or knots."""
    play = plays[row, REQUEST_SLOT]
    play.verb, play.action, play.holds, play.laps = verb, action, holds, laps
    play.phase = play.began = play.wait = 0.0
    play.held, play.fate, play.knot_count = False, GOES_ON, 0
    for k in range(len(play.target)):
        play.target[k] = 0.0
    for k in range(len(play.jitter)):
        play.jitter[k] = 0.0


@frame_kernel
def find(plays: Array, row: int, action: int, fate: int) -> int:
    """The slot in which an action runs, or NO_SLOT. Any `fate` but GOES_ON is given to it."""
    for slot in range(GESTURE_SLOTS):
        play = plays[row, slot]
        if play.action == action and play.verb != NO_VERB:
            if fate != GOES_ON:
                play.fate = fate
            return slot
    return NO_SLOT
