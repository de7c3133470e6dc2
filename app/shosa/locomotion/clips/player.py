"""Plays the rows of a book, and splices over each jump between them."""

import math

from shosa.anim.splice import UNLOADING, to_rest
from shosa.locomotion.clips.rows import CHANNELS, CYCLE, RATE
from shosa.locomotion.clips.state import REST
from shosa.motion.jit import Array, Record, jitable

INSTANT = 1e-3  # s between the three samples that give a jump's derivatives
BRAKING = 0.25  # s in which the old velocity is lost


@jitable
def spline_shares(share: float) -> tuple[float, float, float]:
    """A cubic B-spline's weights for the points before, after and twice after its second."""
    after = (1.0 + 3.0 * share * (1.0 + share * (1.0 - share))) / 6.0
    return (1.0 - share) ** 3 / 6.0, after, share**3 / 6.0


@jitable
def _sample_clip(rows: Array, head: float, ahead: float, out: Array) -> None:
    if head == REST:
        for channel in range(CHANNELS):
            out[channel] = rows[len(rows) - 1, channel]
        return
    frame = int(head)
    before, after, later = spline_shares(head - frame + ahead)
    own = 1.0 - before - after - later
    for channel in range(CHANNELS):
        near = own * rows[frame, channel] + after * rows[frame + 1, channel]
        out[channel] = near + before * rows[frame - 1, channel] + later * rows[frame + 2, channel]


@jitable
def sample(rows: Array, player: Record, seconds: float, out: Array) -> None:
    """Fill `out` with the clip and the splice together, a very few `seconds` from now."""
    _sample_clip(rows, player.head, seconds * player.rate * RATE, out)
    out[CYCLE] += player.laps
    if player.age < player.seconds:
        age, offset = player.age + seconds, player.offset
        x = to_rest(1.0, 0.0, 0.0, player.seconds, age)
        v = to_rest(0.0, 1.0, 0.0, min(BRAKING, player.seconds), age)
        a = to_rest(0.0, 0.0, 1.0, min(UNLOADING, player.seconds), age)
        for channel in range(CHANNELS):
            out[channel] += x * offset[0, channel] + v * offset[1, channel] + a * offset[2, channel]


@jitable
def jump(rows: Array, player: Record, head: float, seconds: float, room: Array) -> None:
    """Go on from another frame. What was playing, with its own splice, becomes the new offset."""
    for index in range(3):
        sample(rows, player, (index - 1) * INSTANT, room[index])
        _sample_clip(rows, head, (index - 1) * INSTANT * player.rate * RATE, room[3])
        for channel in range(CHANNELS):
            room[index, channel] -= room[3, channel]
    for channel in range(CHANNELS):
        before, now, after = room[0, channel], room[1, channel], room[2, channel]
        player.offset[0, channel] = now
        player.offset[1, channel] = (after - before) / (2.0 * INSTANT)
        player.offset[2, channel] = ((after - now) - (now - before)) / (INSTANT * INSTANT)
    behind = player.offset[0, CYCLE]
    player.laps = behind if head == REST else math.floor(behind + 0.5)
    player.offset[0, CYCLE] -= player.laps
    player.head, player.age, player.seconds = head, 0.0, seconds
