"""Plays everyone's clips and routes through motion graphs, with one kernel call for a database.

A playback that has the root is its body's pose source. Any other is an overlay, which is blended
over the base pose on its own parts.
"""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shosa.anim import masks
from shosa.anim.base_pose import BASE_POSE
from shosa.anim.clips import HEADING, POINTS, Span
from shosa.anim.foot_lock import LOCK
from shosa.anim.parts import LOWER_BODY, NAMED, Part
from shosa.anim.playback import CUES, FADE, FIRST_TICK, PERIODS, PLAYBACK, ROOM, play
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, records
from shosa.motion.skeleton import HIPS, REFERENCE, TOES, UPPER_LEG, Skeleton
from shosa.motion.surface import patches_of

LATE, GATHERING = 0.4, 0.3  # s: while the body goes to a clip's first pose, it gets up to speed
PEEK = 1e-3  # s, the most by which a peek is ahead of the present
CLIP_PARTS = NAMED | {"legs": LOWER_BODY}  # legs that left the root behind would slide
_NO_POSES = records(0, BASE_POSE)


@dataclass(frozen=True, eq=False)
class Playback:
    """One body's playing of some rows. Its state is at `index` in the player's arrays."""

    index: int
    row: int
    rows: Array

    def __deepcopy__(self, _: object) -> "Playback":
        return self


Batches = list[tuple[Playback, Array]]  # one playback of each array of rows, and each one's pair


def _batches(playbacks: Iterable[Playback]) -> Batches:
    groups: dict[int, list[Playback]] = {}
    for playback in playbacks:
        groups.setdefault(id(playback.rows), []).append(playback)
    return [(each[0], np.array([(p.index, p.row) for p in each])) for each in groups.values()]


def _copy(rows: Array) -> Array:
    """As bytes, since numpy copies records field by field."""
    return rows.view(np.uint8).copy().view(rows.dtype)


def scale_of(skeleton: Skeleton) -> float:
    return skeleton.leg_length / REFERENCE.leg_length


class ClipPlayer:
    def __init__(self, ground: Ground) -> None:
        self._patches, self._is_uneven = patches_of(ground), bool(ground.slabs)
        self._states, self._locks = records(0, PLAYBACK), np.zeros((0, 2), LOCK)
        self._room, self._free = np.zeros(ROOM), list[int]()
        self._sources: dict[int, Playback] = {}  # by row
        self._overlays: dict[Playback, float] = {}  # when each will have faded out
        self._batches: tuple[Batches, Batches] | None = None  # of those two

    def play(
        self,
        row: int,
        skeleton: Skeleton,
        rows: Array,
        span: Span,
        time: float,
        *,
        parts: Part,
        loop: bool,
        place: tuple[float, float, float] = (0.0, 0.0, 0.0),
    ) -> Playback:
        """Play these parts of a loaded clip, with its first frame at an x, z and facing."""
        playback, (x, z, facing) = self._add(row, skeleton, rows, span, 0.0), place
        state, first = self._states[playback.index], rows[span.first].tolist()
        state.turn, hips = facing - first[HEADING], complex(first[POINTS + 2], first[POINTS])
        state.shift = complex(z, x) / state.scale - hips * cmath.rect(1, state.turn)
        state.began, state.gathering, state.drapes = time + LATE, GATHERING, self._is_uneven
        state.overrides = state.unlimited = masks.weights_of(parts)
        if loop:
            state.loops, state.last = True, span.first + span.lead_in + span.lap_frames
            state.lap_frames, state.lap_turn = span.lap_frames, span.lap_turn
            state.lap_shift = span.lap_shift
        if parts & Part.ROOT:
            self._sources[row] = playback
        else:
            state.fades, self._overlays[playback] = (time, math.inf), math.inf
        return playback

    def follow(
        self,
        row: int,
        skeleton: Skeleton,
        rows: Array,
        span: Span,
        time: float,
        *,
        level: float,
        turn: float,
        shift: complex,
    ) -> Playback:
        """Begin a route that will be cued, with its first frame so placed, on a level floor."""
        playback = self._sources[row] = self._add(row, skeleton, rows, span, level)
        state = self._states[playback.index]
        state.began, state.turn, state.shift, state.overrides = time, turn, shift, 1.0
        return playback

    def cue(
        self, playback: Playback, tick: int, frames: Array, turns: Array, shifts: Array
    ) -> None:
        """Give the frames and the placements of at most CUES ticks, from this one on."""
        state, ticks = self._states[playback.index], np.arange(tick, tick + len(frames))
        ring = ticks % CUES
        state.cue_ticks[ring], state.cue_frames[ring] = ticks, frames
        state.cue_turns[ring], state.cue_shifts[ring] = turns, shifts

    def run_ticks(self, playback: Playback, time: float) -> int:
        """Work out the ticks that `time` needs, and return the number of the last."""
        self._run(_batches([playback]), time, _NO_POSES, _NO_POSES)
        return int(self._states[playback.index].tick)

    def is_playing(self, playback: Playback) -> bool:
        return self._sources.get(playback.row) is playback

    def fade_out(self, overlay: Playback, time: float) -> None:
        self.run_ticks(overlay, time)
        state = self._states[overlay.index]
        state.fades[1], self._overlays[overlay] = time, time + FADE
        if time >= state.fades[0] + FADE:  # an arm that has circled must not unwind
            laps = PERIODS * np.round(state.poses[state.newest] / math.tau)
            state.wraps, state.poses = state.wraps - laps, state.poses - laps

    def remove(self, slot: int) -> None:
        self._drop(self._sources.pop(slot))

    def remove_overlays(self, row: int) -> None:
        for overlay in [each for each in self._overlays if each.row == row]:
            self._drop(overlay)

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        self._run(self._batched()[0], time, base_poses, base_poses)
        return []

    def peek(self, slot: int, time: float, base_poses: Array) -> None:
        """Any tick that is not yet due is run on a copy."""
        playback = self._sources[slot]
        self.run_ticks(playback, time - PEEK)
        own = slice(playback.index, playback.index + 1)
        states, pairs = (_copy(self._states[own]), _copy(self._locks[own])), np.array([(0, slot)])
        play(playback.rows, self._patches, *states, pairs, time, self._room, base_poses, base_poses)

    def lay_over(self, time: float, base_poses: Array, row: int | None = None) -> bool:
        """Blend the overlays into all the base poses, or into one. Return whether there are any."""
        if not self._overlays:
            return False
        for overlay in [each for each, gone in self._overlays.items() if gone <= time]:
            self._drop(overlay)
        if row is None:
            self._run(self._batched()[1], time, _copy(base_poses), base_poses)
        elif own := [replace(each, row=0) for each in self._overlays if each.row == row]:
            pose = base_poses[row : row + 1]
            self._run(_batches(own), time, _copy(pose), pose)
        return True

    def _batched(self) -> tuple[Batches, Batches]:
        if self._batches is None:
            self._batches = _batches(self._sources.values()), _batches(self._overlays)
        return self._batches

    def _run(self, batches: Batches, time: float, under: Array, out: Array) -> None:
        for first, pairs in batches:
            states = self._states, self._locks
            play(first.rows, self._patches, *states, pairs, time, self._room, under, out)

    def _drop(self, playback: Playback) -> None:
        self._overlays.pop(playback, None)
        self._free.append(playback.index)
        self._batches = None

    def _add(self, row: int, skeleton: Skeleton, rows: Array, span: Span, level: float) -> Playback:
        if not self._free:
            count, more = len(self._states), max(len(self._states), 1)
            self._states = np.concatenate([self._states, records(more, PLAYBACK)], dtype=PLAYBACK)
            self._locks = np.concatenate([self._locks, np.zeros((more, 2), LOCK)], dtype=LOCK)
            self._free = list(range(count, count + more))
        index, joints = self._free.pop(), [HIPS, *TOES]
        self._states[index], self._locks[index] = np.zeros((), PLAYBACK), np.zeros((), LOCK)
        state, self._batches = self._states[index], None
        state.first, state.last = span.first, span.first + span.frames
        state.frame_time, state.stride, state.signs = span.frame_time, 1, 1.0
        state.tick, state.frame = FIRST_TICK - 1, span.first + FIRST_TICK - 1
        state.scale, state.to_balls = scale_of(skeleton), skeleton.offsets[list(TOES)]
        state.leg, state.to_thighs = skeleton.leg_length, skeleton.offsets[list(UPPER_LEG)]
        state.rises = level + skeleton.rest[joints, 1] - state.scale * REFERENCE.rest[joints, 1]
        state.floors = level + skeleton.rest[list(TOES), 1]
        return Playback(index, row, rows)
