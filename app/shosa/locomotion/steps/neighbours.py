"""Finds who is near a body, at a cost that does not grow with the crowd."""

import math

from shosa.locomotion.steps.state import ABSENT
from shosa.motion.jit import Array, jitable

SIDE = 3.6  # m; as far as a body sees, and as another can move within a tick
NOBODY = -1
_ROW = 40_503_617  # a prime above the number of squares across the widest floor


@jitable
def square_of(place: complex) -> int:
    return math.floor(place.real / SIDE) * _ROW + math.floor(place.imag / SIDE)


@jitable
def beside(square: int, rows: int, columns: int) -> int:
    return square + rows * _ROW + columns


@jitable
def _bucket(steerings: Array, square: int) -> int:
    return (((square & 0x7FFFFFFF) * 0x61C88647 & 0xFFFFFFFF) * len(steerings)) >> 32


@jitable
def first_in(steerings: Array, square: int) -> int:
    """The head of a chain, by `next`, that holds all who are in a square, and maybe others."""
    return int(steerings[_bucket(steerings, square)].first)


@jitable
def file_all(bodies: Array, steerings: Array) -> None:
    """Each chain is in the order of the slots, whatever the size of the table."""
    for slot in range(len(steerings)):
        steerings[slot].first = NOBODY
    for slot in range(len(steerings) - 1, -1, -1):
        if bodies[slot].mode != ABSENT:
            steering = steerings[slot]
            steering.square = square_of(steering.place)
            head = steerings[_bucket(steerings, steering.square)]
            steering.next, head.first = head.first, slot
