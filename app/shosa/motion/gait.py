"""The numbers by which a walk verb tells a walker how to walk."""

from typing import NamedTuple


class Gait(NamedTuple):
    """For the reference body; a walker scales it to each character's legs."""

    stride: float = 1.36  # m covered in two steps
    cadence: float = 110.0  # steps per minute
    bounce: float = 1.0  # times the usual rise and fall of the pelvis
    lift: float = 1.0  # times the usual height of a swinging foot
    width: float = 0.12  # m between the two feet's tracks
    briskness: float = 1.0  # times the usual acceleration and rate of turn
    sway: float = 1.0  # times the usual twist, roll and lean of the trunk
    unevenness: float = 1.0  # times the usual difference between one step and the next
